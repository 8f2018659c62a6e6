"""Turns work that reports through a callback into a stream of responses."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from queue import SimpleQueue
from typing import TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)


def relay(work: Callable[[Callable[[M], None]], None]) -> Iterator[M]:
    """Runs `work` on a thread, yields what it sends, and then raises what it raised.

    Closing the stream waits for the work, which must therefore watch for abandonment itself.
    """
    sent: SimpleQueue[M | None] = SimpleQueue()
    with ThreadPoolExecutor(1, thread_name_prefix="kgfusion-relay") as thread:
        running = thread.submit(copy_context().run, work, sent.put)
        running.add_done_callback(lambda _: sent.put(None))
        while (message := sent.get()) is not None:
            yield message
        running.result()
