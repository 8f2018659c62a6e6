"""Which embedding model a store may be used with."""

from itertools import islice
from pathlib import Path

from kgfusion.encoding.encoder import Encoder
from kgfusion.errors import StoreError
from kgfusion.matching.relations import embedded_relation
from kgfusion.store.reader import Reader
from kgfusion.store.vectors import unpack

# An int8 export, or another batch, gives a cosine of about 0.99. Another model gives far less.
SAME_MODEL_COSINE = 0.97
PROBES = 16


def recorded_name(model: str) -> str:
    """A folder goes by its full path, so that the store opens from any directory."""
    return str(Path(model).absolute()) if model and Path(model).is_dir() else model


def require_model(reader: Reader, model: str, encoder: Encoder) -> None:
    """Refuses a model other than the one that made the store's vectors.

    A folder's name says nothing of what it holds, so it is judged by the vectors that it gives.
    """
    stored = reader.meta().get("model", model)
    if stored == model or not (probes := dict(islice(reader.field_vectors().items(), PROBES))):
        return
    if Path(model).is_absolute() or Path(stored).is_absolute():
        kept = unpack(list(probes.values()))
        made = encoder.encode([embedded_relation(name) for name in probes])
        if kept.shape == made.shape and (kept * made).sum(axis=1).mean() >= SAME_MODEL_COSINE:
            return
    raise StoreError(
        f"the store's vectors were made by '{stored}', not '{model}': "
        "leave the model out, or start a new store"
    )
