"""Which LLM to use. Only these variables say so: there is no default host."""

import math
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kgfusion.errors import LlmError

HOW_TO_CONFIGURE = (
    "set KGFUSION_LLM_URL to an OpenAI-compatible endpoint, such as http://127.0.0.1:8000/v1, "
    "KGFUSION_LLM_MODEL to a model's name, and KGFUSION_LLM_KEY if it needs a key "
    "(with --server, set them where the server runs)"
)

DEFAULT_TIMEOUT = 120.0
"""Seconds. A local model on a CPU writes about ten tokens a second, and a reply may need a thousand."""


@dataclass(frozen=True)
class Settings:
    url: str
    """What comes before `/chat/completions`."""
    model: str
    key: str = field(default="", repr=False)
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for one reply, with its retries."""


def from_environment() -> Settings | None:
    """None unless KGFUSION_LLM_URL is set. A message never quotes a setting, which may hold a secret."""
    url, model, key, timeout = (
        os.environ.get(f"KGFUSION_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY", "TIMEOUT")
    )
    if not url:
        return None
    if not _is_web_address(url):
        raise LlmError("KGFUSION_LLM_URL must be an http or https address, such as http://127.0.0.1:8000/v1")
    if not model:
        raise LlmError("KGFUSION_LLM_URL is set, so KGFUSION_LLM_MODEL must name the model to use")
    if not (key.isascii() and key.isprintable()):
        raise LlmError("KGFUSION_LLM_KEY must be one line of ASCII")
    return Settings(url, model, key, _seconds(timeout) if timeout else DEFAULT_TIMEOUT)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise LlmError("KGFUSION_LLM_TIMEOUT must be a number of seconds above 0")
    return seconds
