"""How much work is in progress, and the refusal of more."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from kgfusion import limits
from kgfusion.errors import OverloadedError

PATIENCE_SECONDS = 1.0
"""How long a heavy job waits for a slot: a burst of short ones gets through, and a refusal is still quick."""

P = ParamSpec("P")
T = TypeVar("T")


class Slots:
    """The heavy jobs of gRPC and HTTP together. A semaphore would let newcomers pass those that wait."""

    def __init__(self) -> None:
        self.running = 0
        self.waiting: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def take_if_free(self) -> bool:
        with self._lock:
            return self._take()

    def take(self) -> None:
        turn = threading.Event()
        with self._lock:
            if self._take():
                return
            self.waiting.append(turn)
        turn.wait(PATIENCE_SECONDS)
        with self._lock:
            if not turn.is_set():
                self.waiting.remove(turn)
                raise OverloadedError(f"The server is at its limit of {limits.HEAVY_JOBS}. Try again later.")

    def release(self) -> None:
        with self._lock:
            if self.waiting:
                self.waiting.popleft().set()
            else:
                self.running -= 1

    def _take(self) -> bool:
        free = self.running < limits.HEAVY_JOBS.value
        self.running += free
        return free


class Workers(ThreadPoolExecutor):
    """Threads that count their calls, running or queued: the queue of a plain pool has no end."""

    def __init__(self, threads: int, name: str) -> None:
        super().__init__(threads, thread_name_prefix=f"kgfusion-{name}")
        self.calls: set[object] = set()

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        call = super().submit(work, *args, **kwargs)
        self.calls.add(call)
        call.add_done_callback(self.calls.discard)
        return call


def require_room(open_calls: int) -> None:
    if open_calls >= limits.OPEN_CALLS.value:
        raise OverloadedError(f"The server is at its limit of {limits.OPEN_CALLS} at once. Try again later.")
