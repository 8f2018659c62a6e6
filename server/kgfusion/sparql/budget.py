"""The limits of one query, which keep a runaway from taking the server with it."""

import threading
import time
from collections.abc import Callable

from kgfusion.errors import InvalidRequestError, LimitExceededError

MAX_SECONDS = 300.0
"""Enough to fuse every entity of a store of half a million claims."""
MAX_HELD_ROWS = 500_000
"""For one sort, grouping, DISTINCT, join or CONSTRUCT. A row takes a kilobyte or so."""
MAX_TEXT_LENGTH = 1_000_000
MAX_TEXT_IN_ALL = 200_000_000
"""Characters that expressions may compute: in one value, and in one query."""
LONG_SECONDS, MAX_LONG_QUERIES = 5.0, 24
"""Queries that run longer leave a quarter of the server's workers to the others."""

# A thread that computes keeps Python's lock for 5 ms whenever another lets go of it, as each row read from
# SQLite does. So a query that has run this long offers the lock this often.
COURTESY_AFTER_SECONDS, COURTESY_SECONDS = 0.25, 0.0005

_long_queries = threading.BoundedSemaphore(MAX_LONG_QUERIES)


class Budget:
    def __init__(self, abandoned: Callable[[], None], seconds: float = 0.0) -> None:
        """`abandoned` raises once the caller has gone. `seconds` may shorten the time limit."""
        if not seconds >= 0:
            raise InvalidRequestError("a timeout is a positive number of seconds")
        self._abandoned = abandoned
        self._seconds = min(seconds or MAX_SECONDS, MAX_SECONDS)
        self._started = time.monotonic()
        self._next_look = self._started + min(COURTESY_AFTER_SECONDS, self._seconds)
        self._long = False
        self._text = 0

    def close(self) -> None:
        if self._long:
            self._long = False
            _long_queries.release()

    def check(self) -> None:
        self._abandoned()
        if time.monotonic() < self._next_look:
            return
        elapsed = time.monotonic() - self._started
        if elapsed >= self._seconds:
            raise LimitExceededError(
                f"the query ran past its limit of {self._seconds:g} seconds: "
                "name an entity or a value in it, add LIMIT, or export the store"
            )
        if elapsed > LONG_SECONDS and not self._long:
            self._long = _long_queries.acquire(blocking=False)
            if not self._long:
                raise LimitExceededError(f"{MAX_LONG_QUERIES} long queries are running: try again later")
        time.sleep(0)
        self._next_look = time.monotonic() + COURTESY_SECONDS

    def hold(self, rows: int) -> None:
        if rows > MAX_HELD_ROWS:
            raise LimitExceededError(
                f"the query must hold more than {MAX_HELD_ROWS:,} rows to sort, group, join or remove "
                "duplicates: narrow it"
            )

    def fit(self, length: int) -> None:
        """For a value that is being computed."""
        if length > MAX_TEXT_LENGTH or self._text + length > MAX_TEXT_IN_ALL:
            raise LimitExceededError(
                f"a query may compute {MAX_TEXT_LENGTH:,} characters in one value, "
                f"and {MAX_TEXT_IN_ALL:,} in all"
            )

    def compute(self, length: int) -> None:
        self.fit(length)
        self._text += length
