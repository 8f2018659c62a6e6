"""Cuts a document into pieces of a size to send."""

from collections.abc import Iterable, Iterator

from kgfusion.service.message_size import PAGE_BYTES


def chunks(texts: Iterable[str]) -> Iterator[bytes]:
    """In UTF-8. All but the last are full, so a short document is sent only once all of it is known."""
    held = bytearray()
    for text in texts:
        held += text.encode()
        while len(held) >= PAGE_BYTES:
            yield bytes(held[:PAGE_BYTES])
            del held[:PAGE_BYTES]
    yield bytes(held)
