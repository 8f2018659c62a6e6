"""The encoder that the rest of the system sees, and the choice of what serves it."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from kgfusion.encoding.model_files import download_onnx_model, find_onnx_model
from kgfusion.errors import ModelError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class Encoder(Protocol):
    """A sentence embedding model."""

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row per text. Safe to call from several threads."""


def load_encoder(model: str) -> Encoder:
    """The encoder for a model's name or folder. The weights load on first use, which may raise ModelError."""
    return LazyEncoder(model)


class LazyEncoder:
    def __init__(self, model: str) -> None:
        self.model = model
        self._loaded: Encoder | None = None
        self._loading = threading.Lock()

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._loading:
            if self._loaded is None:
                self._loaded = self._load()
        # Tokenizers refuse the lone surrogates that JSON escapes and undecodable arguments can produce.
        return self._loaded.encode([text.encode(errors="replace").decode() for text in texts])

    def _load(self) -> Encoder:
        try:
            return _open(self.model)
        except Exception as error:  # The hub client and both runtimes share no narrower base class.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ModelError(
                f"The embedding model '{self.model}' could not be loaded: {cause}\n"
                "Check its name, and that huggingface.co (or the mirror in HF_ENDPOINT) can be reached: "
                "a model is downloaded once and then cached. Without a network, copy the Hugging Face cache "
                "(HF_HOME) from another machine, or give a folder that holds the model in place of its name."
            ) from error


def _open(model: str) -> Encoder:
    """Import only the runtime that the model needs: sentence-transformers alone takes seconds."""
    files = find_onnx_model(Path(model))
    if files is None and model == DEFAULT_MODEL:
        files = download_onnx_model(model)
    if files is None:
        from kgfusion.encoding.sbert import SbertEncoder

        return SbertEncoder(model)
    from kgfusion.encoding.onnx import OnnxEncoder

    return OnnxEncoder(files)
