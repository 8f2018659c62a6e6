"""Any sentence-transformers model, on a GPU if there is one."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

# Labels are a few tokens long, so larger batches than the library's 32 pay off.
_BATCH_SIZE = 128


class SbertEncoder:
    """A model by its hub name or folder."""

    def __init__(self, model: str) -> None:
        try:
            self._model = SentenceTransformer(model, local_files_only=True)
        except OSError:
            self._model = SentenceTransformer(model)
        self._encoding = threading.Lock()  # The tokenizer is reconfigured on every call.

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._encoding:
            # An empty list would come back without the vectors' width.
            vectors = self._model.encode(
                list(texts) or [""],
                batch_size=_BATCH_SIZE,
                normalize_embeddings=True,
                show_progress_bar=False,
            )
        return np.asarray(vectors, dtype=np.float32)[: len(texts)]
