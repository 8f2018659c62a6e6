"""Stands between the stubs and gRPC, so that every RPC has the token, its retries and its cancellation.

gRPC's interceptors cannot do this: they run a unary call to its end before anything can cancel it.
"""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import grpc

from kgfusion.client.access import Metadata
from kgfusion.client.cancellation import CANCELLATION
from kgfusion.client.retries import READS, Attempts


@dataclass(frozen=True)
class Rpc:
    """What a stub's attribute becomes. Streamed responses come from a generator: close it to cancel."""

    start: Any
    metadata: Metadata
    retries: int
    streams_requests: bool
    streams_responses: bool

    def __call__(self, request: Any, timeout: float | None = None) -> Any:
        if self.streams_requests and self.retries:
            request = list(request)
        attempts = Attempts(self.retries, timeout)
        return (self._responses if self.streams_responses else self._response)(request, attempts)

    def _response(self, request: Any, attempts: Attempts) -> Any:
        while True:
            try:
                if CANCELLATION.get():  # A future can be cancelled, but costs a thread.
                    return self._attempt(self.start.future, request, attempts).result()
                return self._attempt(self.start, request, attempts)
            except grpc.RpcError as error:
                if not attempts.wait_to_retry(error):
                    raise

    def _responses(self, request: Any, attempts: Attempts) -> Generator[Any]:
        delivered = False
        while True:
            call = self._attempt(self.start, request, attempts)
            try:
                for response in call:
                    delivered = True
                    yield response
                return
            except grpc.RpcError as error:
                if delivered or not attempts.wait_to_retry(error):
                    raise
            finally:
                call.cancel()  # Stops the server's work when the caller leaves early.

    def _attempt(self, start: Any, request: Any, attempts: Attempts) -> Any:
        cancellation = CANCELLATION.get()
        if cancellation and cancellation.requested.is_set():
            raise grpc.FutureCancelledError
        sent = iter(request) if self.streams_requests else request
        call = start(sent, timeout=attempts.seconds_left(), metadata=self.metadata)
        if cancellation:
            cancellation.cover(call)
        return call


class Channel:
    """As much of `grpc.Channel` as the stubs use."""

    def __init__(self, channel: grpc.Channel, metadata: Metadata, retries: int) -> None:
        self._channel = channel
        self._metadata = metadata
        self._retries = retries

    def _rpc(self, kind: str, method: str, **codecs: Any) -> Rpc:
        return Rpc(
            getattr(self._channel, kind)(method, **codecs),
            self._metadata,
            self._retries if method in READS else 0,
            streams_requests=kind.startswith("stream"),
            streams_responses=kind.endswith("stream"),
        )

    unary_unary = partialmethod(_rpc, "unary_unary")
    unary_stream = partialmethod(_rpc, "unary_stream")
    stream_unary = partialmethod(_rpc, "stream_unary")
    stream_stream = partialmethod(_rpc, "stream_stream")

    def close(self) -> None:
        self._channel.close()
