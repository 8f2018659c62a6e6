"""A response that a thread computes as it is sent, and that stops when the client leaves."""

import asyncio
import logging
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import closing

import anyio
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from kgfusion.errors import AbandonedError, KgfusionError

log = logging.getLogger(__name__)

STALL_SECONDS = 60.0
"""How long a client may leave a chunk unread. It holds a thread and a snapshot meanwhile."""

Produce = Callable[[Callable[[], None]], Generator[bytes]]
"""Takes a check to call often, which raises once the client has gone, and yields at least one chunk."""


class ComputedResponse(Response):
    """A failure before the first chunk gets its own status. A later one breaks the connection."""

    def __init__(self, produce: Produce, media_type: str, headers: Mapping[str, str]) -> None:
        self._produce, self.media_type = produce, media_type
        self.init_headers(headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gone = threading.Event()

        async def watch() -> None:
            try:
                while (await receive())["type"] != "http.disconnect":
                    pass
            finally:
                gone.set()

        watching = asyncio.create_task(watch())
        try:
            await anyio.to_thread.run_sync(self._respond, send, gone)
        except asyncio.CancelledError:
            raise AbandonedError("The server is shutting down.") from None
        finally:
            gone.set()
            watching.cancel()

    def _respond(self, send: Send, gone: threading.Event) -> None:
        def check() -> None:
            if gone.is_set():
                raise AbandonedError("The client has gone.")

        async def deliver(message: Message) -> None:
            with anyio.move_on_after(STALL_SECONDS):
                await send(message)
                return
            raise AbandonedError("The client stopped reading.")

        started = False
        try:
            with closing(self._produce(check)) as chunks:
                for chunk in chunks:
                    check()
                    if not started:
                        start = {"type": "http.response.start", "status": 200, "headers": self.raw_headers}
                        anyio.from_thread.run(deliver, start)
                        started = True
                    anyio.from_thread.run(
                        deliver, {"type": "http.response.body", "body": chunk, "more_body": True}
                    )
            anyio.from_thread.run(deliver, {"type": "http.response.body"})
        except KgfusionError as error:
            if not started:
                raise
            if not isinstance(error, AbandonedError):
                log.warning("A response was cut off.", exc_info=error)
