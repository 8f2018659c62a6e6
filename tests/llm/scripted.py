"""An OpenAI-compatible server on loopback that says what a test tells it to.

    with scripted(monkeypatch, {"choice": 2}) as server:    # Sets KGFUSION_LLM_URL and KGFUSION_LLM_MODEL.
        assert configured().choose("Which?", ["a", "b"]) == 1
        assert server.requests[0].data["options"] == {"1": "a", "2": "b"}

A step of the script is a dict, said as JSON; a string, said as it is; a `Raw` HTTP response; or a function
from the `Request` to one of those. The last step repeats. A `choice` counts from 1, and 0 is none.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

_MODELS = (f"scripted-{number}" for number in count())
"""A new name for each server, so that none is answered from the cache of another that had its port."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    body: dict

    @property
    def data(self) -> dict:
        """What the adapter was given to work on."""
        said = [message["content"] for message in self.body["messages"] if message["role"] == "user"]
        return json.loads(next(content for content in reversed(said) if content.startswith("{")))


@dataclass(frozen=True)
class Raw:
    """A response as it goes over the wire. Status 0 hangs up instead."""

    status: int = 200
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    stall: float = 0
    """Seconds of silence before the response."""
    drip: float = 0
    """Seconds between its bytes."""


def completion(content: str | None, finish_reason: str = "stop") -> Raw:
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content},
        "finish_reason": finish_reason,
    }
    return Raw(body=json.dumps({"object": "chat.completion", "choices": [choice]}))


def claim(subject: str, relation: str, value: object, quote: str, negated: bool = False) -> dict:
    """One item of the `{"claims": [...]}` that extraction asks for."""
    return {"subject": subject, "relation": relation, "value": value, "negated": negated, "quote": quote}


class Scripted(ThreadingHTTPServer):
    def __init__(self, script: tuple[object, ...]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = list(script)
        self.requests: list[Request] = []
        self.stopping = threading.Event()

    def respond(self, request: Request) -> Raw:
        self.requests.append(request)
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        if callable(step):
            step = step(request)
        if isinstance(step, Raw):
            return step
        return completion(step if isinstance(step, str) else json.dumps(step))


class _Handler(BaseHTTPRequestHandler):
    server: Scripted

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        raw = self.server.respond(Request(self.path, self.headers, body))
        if self.server.stopping.wait(raw.stall) or not raw.status:
            return
        content = raw.body.encode()
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in {"Content-Length": str(len(content)), **raw.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in (bytes([byte]) for byte in content) if raw.drip else [content]:
                self.wfile.write(piece)
                self.server.stopping.wait(raw.drip)

    def log_message(self, *_: object) -> None:
        """Keeps the tests' standard error clean."""


@contextmanager
def scripted(monkeypatch: pytest.MonkeyPatch, *script: object) -> Iterator[Scripted]:
    """Runs the server, and makes it the LLM of this process and of those that it starts."""
    with Scripted(script) as server, monkeypatch.context() as settings:
        settings.setenv("KGFUSION_LLM_URL", server.url)
        settings.setenv("KGFUSION_LLM_MODEL", next(_MODELS))
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
            thread.join()
