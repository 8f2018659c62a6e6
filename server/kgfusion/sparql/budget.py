"""The limits of one query, which keep a runaway from taking the server with it."""

import time
from collections.abc import Callable

from kgfusion import limits
from kgfusion.errors import InvalidRequestError, LimitExceededError

VALUES_IN_ALL = 200
"""A query may compute as much text as this many values of the greatest length."""

# A thread that computes keeps Python's lock for 5 ms whenever another lets go of it, as each row read from
# SQLite does. So a query that has run this long offers the lock this often.
COURTESY_AFTER_SECONDS, COURTESY_SECONDS = 0.25, 0.0005


class Budget:
    def __init__(self, abandoned: Callable[[], None], seconds: float = 0.0) -> None:
        """`abandoned` raises once the caller has gone. `seconds` may shorten the time limit."""
        if not seconds >= 0:
            raise InvalidRequestError("a timeout is a positive number of seconds")
        self._abandoned = abandoned
        self._seconds = min(seconds or limits.QUERY_SECONDS.value, limits.QUERY_SECONDS.value)
        self._started = time.monotonic()
        self._next_look = self._started + min(COURTESY_AFTER_SECONDS, self._seconds)
        self._text = 0

    def check(self) -> None:
        self._abandoned()
        if time.monotonic() < self._next_look:
            return
        if time.monotonic() - self._started >= self._seconds:
            raise LimitExceededError(
                f"the query ran past its limit of {self._seconds:g} seconds "
                f"(its timeout, or {limits.QUERY_SECONDS.variable}): "
                "name an entity or a value in it, add LIMIT, or export the store"
            )
        time.sleep(0)
        self._next_look = time.monotonic() + COURTESY_SECONDS

    def hold(self, rows: int) -> None:
        if rows > limits.HELD_ROWS.value:
            raise LimitExceededError(
                f"the query must hold more than {limits.HELD_ROWS} to sort, group, join or remove "
                "duplicates: narrow it"
            )

    def fit(self, length: int) -> None:
        """For a value that is being computed."""
        longest = limits.COMPUTED_CHARS.value
        if length > longest or self._text + length > VALUES_IN_ALL * longest:
            raise LimitExceededError(
                f"a query may compute {limits.COMPUTED_CHARS} in one value, "
                f"and {VALUES_IN_ALL} times that in all"
            )

    def compute(self, length: int) -> None:
        self.fit(length)
        self._text += length
