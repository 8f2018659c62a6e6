"""One chat completion over HTTP, within bounds of time, tries and size.

The openai package is not used, because it adds what it finds in OPENAI_* variables to its requests.
"""

import ipaddress
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import httpx2
import tenacity
from pydantic import BaseModel, Field, ValidationError

from kgfusion.errors import LlmError, LlmReplyError
from kgfusion.llm.settings import Settings

TRIES = 3
"""Enough to ride out a restart or a rate limit. More only delays the news that the endpoint is down."""

FIRST_PAUSE = 0.5
"""Seconds before the second try, doubled for each later one."""

MAX_REPLY_BYTES = 2**20
"""Far above any reply that keeps to its token limit."""

QUOTED_CHARS = 300
"""Of an endpoint's own error message: its first sentence, and not a proxy's whole page."""

_PASSING = (408, 429, 500, 502, 503, 504, 529)
_MALFORMED = (400, 422, 501)
_ADVICE = {
    401: "; check KGFUSION_LLM_KEY",
    403: "; check KGFUSION_LLM_KEY",
    404: "; check KGFUSION_LLM_MODEL, and KGFUSION_LLM_URL, which usually ends in /v1",
}


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class _Said(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _PassingError(LlmError):
    """A failure that another try may not meet."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.pause = pause


class _MalformedError(LlmError):
    """The endpoint does not take something in the request."""


class Endpoint:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        try:
            base = httpx2.URL(settings.url)
        except httpx2.InvalidURL as error:
            raise LlmError("KGFUSION_LLM_URL is not a valid address") from error
        path = base.path.rstrip("/").removesuffix("/chat/completions")
        self._url = base.copy_with(path=f"{path}/chat/completions")
        self._name = f"the LLM at {base.netloc.decode()}"
        self._http = httpx2.Client(
            headers={"Authorization": f"Bearer {settings.key}"} if settings.key else {},
            trust_env=not _is_this_machine(base.host),  # Text meant for a local model must not go to a proxy.
        )
        self._options_dropped = 0

    def complete(self, messages: Sequence[Message], schema: Mapping[str, Any], max_tokens: int) -> str:
        """The model's reply. Endpoints differ in the options that they take, so it gives up those refused."""
        deadline = time.monotonic() + self._settings.timeout
        request = {"model": self._settings.model, "messages": [message._asdict() for message in messages]}
        sampling = {"temperature": 0, "max_tokens": max_tokens}
        shape = {
            "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        }
        fallbacks: tuple[Mapping[str, Any], ...] = (sampling | shape, sampling, {})
        dropped = self._options_dropped
        while True:
            try:
                body = self._post_with_retries({**request, **fallbacks[dropped]}, deadline)
            except _MalformedError:
                dropped += 1
                if dropped == len(fallbacks):
                    raise
            else:
                self._options_dropped = dropped
                return self._content(body)

    def _post_with_retries(self, request: Mapping[str, Any], deadline: float) -> bytes:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            wait=_pause,
            stop=tenacity.stop_after_attempt(TRIES) | tenacity.stop_before_delay(deadline - time.monotonic()),
            reraise=True,
        )
        return retrying(self._post, request, deadline)

    def _post(self, request: Mapping[str, Any], deadline: float) -> bytes:
        body = b""
        try:
            with self._http.stream("POST", self._url, json=request, timeout=self._left(deadline)) as response:
                for piece in response.iter_bytes():
                    self._left(deadline)
                    body += piece
                    if len(body) > MAX_REPLY_BYTES:
                        raise LlmError(f"{self._name} sent more than the limit of {MAX_REPLY_BYTES:,} bytes")
        except httpx2.TimeoutException as error:
            raise self._too_slow() from error
        except httpx2.RequestError as error:
            raise _PassingError(
                f"{self._name} does not answer ({error}); check that it runs, and KGFUSION_LLM_URL"
            ) from error
        if not response.is_success:
            raise self._refusal(response, body)
        return body

    def _left(self, deadline: float) -> float:
        if (seconds := deadline - time.monotonic()) <= 0:
            raise self._too_slow()
        return seconds

    def _too_slow(self) -> LlmError:
        return LlmError(
            f"{self._name} gave no reply in {self._settings.timeout:g} s; see KGFUSION_LLM_TIMEOUT"
        )

    def _refusal(self, response: httpx2.Response, body: bytes) -> LlmError:
        status, said = response.status_code, " ".join(body.decode(errors="replace").split())
        if self._settings.key:
            said = said.replace(self._settings.key, "***")
        message = f"{self._name} answered HTTP {status} {said[:QUOTED_CHARS]!r}{_ADVICE.get(status, '')}"
        if status in _PASSING:
            asked = response.headers.get("Retry-After", "")
            return _PassingError(message, float(asked) if asked.isdecimal() else 0)
        return _MalformedError(message) if status in _MALFORMED else LlmError(message)

    def _content(self, body: bytes) -> str:
        try:
            choice = _Completion.model_validate_json(body).choices[0]
        except ValidationError as error:
            raise LlmError(f"{self._name} did not send a chat completion; check KGFUSION_LLM_URL") from error
        if choice.finish_reason == "length":
            raise LlmReplyError("the LLM's reply was cut off at its token limit")
        return choice.message.content or ""


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.pause if isinstance(error, _PassingError) else 0
    return max(asked, tenacity.wait_exponential(FIRST_PAUSE)(state))


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
