"""Keeps responses within what a gRPC client accepts by default."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from google.protobuf.message import Message

from kgfusion import limits

PAGE_BYTES = 256_000
"""Large enough that the cost of a message does not show, and far below the limit."""

M = TypeVar("M", bound=Message)


class Cuttable(Protocol):
    """A repeated field."""

    def __len__(self) -> int: ...

    def __delitem__(self, key: slice, /) -> None: ...


def cut_to_fit(message: Message, details: Iterable[Cuttable]) -> bool:
    """Halves the longest of the message's lists of details until it fits, and tells whether any was cut."""
    if message.ByteSize() <= limits.RESPONSE_BYTES.value:
        return False
    lists = list(details)
    longest = kept = max(map(len, lists), default=0)
    while kept and message.ByteSize() > limits.RESPONSE_BYTES.value:
        kept //= 2
        for each in lists:
            del each[kept:]
    return kept < longest


def pages(items: Iterable[M]) -> Iterator[list[M]]:
    """Groups the items of a listing, so that each group makes one small message."""
    page: list[M] = []
    size = 0
    for item in items:
        page.append(item)
        size += item.ByteSize()
        if size >= PAGE_BYTES:
            yield page
            page, size = [], 0
    if page:
        yield page
