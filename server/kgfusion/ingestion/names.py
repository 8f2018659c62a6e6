"""Gives new names their keys and vectors. A name that the store already has is not embedded again."""

from collections.abc import Callable

from kgfusion.encoding.encoder import Encoder
from kgfusion.matching.names import embedded_text, index_keys
from kgfusion.matching.relations import embedded_relation
from kgfusion.store.writer import Writer

# Enough for the encoder to form full batches of equal length, and few enough to show progress each second.
BATCH = 4096


def index_names(
    writer: Writer, file: int, after: int, encoder: Encoder, progress: Callable[[float], None]
) -> None:
    """Indexes the names whose ids are above `after`, and the names of the file's fields."""
    if fields := writer.unembedded_fields(file):
        writer.add_field_vectors(fields, encoder.encode([embedded_relation(name) for name in fields]))
    first, last = after, writer.last_name()
    while names := writer.names_after(after, BATCH):
        texts = {}
        keys = []
        for id, name in names:
            keys.append((id, index_keys(name)))
            if text := embedded_text(name):
                texts[id] = text
        writer.add_name_keys(keys)
        if texts:
            writer.add_name_vectors(list(texts), encoder.encode(list(texts.values())))
        after = names[-1][0]
        progress((after - first) / (last - first))
