"""Where the files of an ONNX model are: in a folder, in the Hugging Face cache, or still on the hub."""

import os
from pathlib import Path
from typing import NamedTuple

_TOKENIZER = "tokenizer.json"
_INT8_WEIGHTS = "onnx/model_quantized.onnx"
_WEIGHTS = (_INT8_WEIGHTS, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# Marks a sentence-transformers model, whose own pooling layers an ONNX export beside it leaves out.
_SBERT_MODULES = "modules.json"
# For a first reply from the hub, which a firewall may swallow.
_HUB_SECONDS = 20


class OnnxFiles(NamedTuple):
    """All that it takes to run a model."""

    weights: Path
    tokenizer: Path


def find_onnx_model(folder: Path) -> OnnxFiles | None:
    """The ONNX model that a folder holds, int8 for preference."""
    if not (folder / _TOKENIZER).is_file() or (folder / _SBERT_MODULES).exists():
        return None
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return OnnxFiles(weights, folder / _TOKENIZER) if weights else None


def download_onnx_model(name: str) -> OnnxFiles:
    """A hub model's int8 export. The network is used only if it is not cached."""
    if cached := _find_cached(name):
        return cached
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # A download is retried for over 20 s. This says at once that there is no hub to download from.
    get_hf_file_metadata(hf_hub_url(name, _TOKENIZER), timeout=_HUB_SECONDS)
    return OnnxFiles(*(Path(hf_hub_download(name, file)) for file in (_INT8_WEIGHTS, _TOKENIZER)))


def _find_cached(name: str) -> OnnxFiles | None:
    """Read the cache's documented layout directly, since importing its client doubles the cold start."""
    home = os.getenv("HF_HOME") or Path(os.getenv("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.getenv("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    repository = cache / f"models--{name.replace('/', '--')}"
    try:
        revision = (repository / "refs" / "main").read_text().strip()
    except OSError:
        return None
    return find_onnx_model(repository / "snapshots" / revision)
