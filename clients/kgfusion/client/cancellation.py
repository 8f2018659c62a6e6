"""Lets one thread cancel the RPCs that another makes."""

import threading
from contextvars import ContextVar
from typing import Protocol


class Cancellable(Protocol):
    def cancel(self) -> object: ...


class Cancellation:
    """Covers one call of a client's method, which may make several RPCs in turn."""

    def __init__(self) -> None:
        self.requested = threading.Event()
        self._rpcs: list[Cancellable] = []

    def cover(self, rpc: Cancellable) -> None:
        # This and `cancel` write and read in opposite orders, so one of them always sees the other.
        self._rpcs.append(rpc)
        if self.requested.is_set():
            rpc.cancel()

    def cancel(self) -> None:
        self.requested.set()
        for rpc in self._rpcs:
            rpc.cancel()


CANCELLATION: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)
"""Set while a method runs for the async client."""
