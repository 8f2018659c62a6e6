"""How much one file may ask of a reader. Each limit lies well above real data, and its refusal names it."""

from kgfusion.builders.graph import ReadError

MAX_DECOMPRESSED_BYTES = 16 * 2**30
"""Of a .gz file or a workbook: about a hundred million triples, more than one store is meant for."""

MAX_COMPRESSION_RATIO = 500
"""Repetitive N-Triples shrink about 50 times. A run of one byte shrinks 1,000 times."""

RATIO_FREE_BYTES = 64 * 2**20
"""Up to this size, any compression ratio is harmless."""

MAX_DEPTH = 100
"""Real documents nest a dozen levels. This also keeps the readers inside Python's recursion limit."""

MAX_VALUE_CHARS = 8_000_000
"""One cell, string or literal: the text of a long book, or the outline of a country."""

MAX_RECORD_CHARS = 64_000_000
"""One line of a table or one JSON record, which is held in memory whole."""

MAX_ENTITY_EXPANSION = 5
"""Times its own size that XML may grow through entities, beyond 1 MB. libxml2 sets and enforces it."""


def check_decompressed(size: int, compressed: int) -> None:
    if size > MAX_DECOMPRESSED_BYTES:
        raise ReadError(f"it unpacks past the decompressed size limit of {MAX_DECOMPRESSED_BYTES:,} bytes")
    if size > max(RATIO_FREE_BYTES, compressed * MAX_COMPRESSION_RATIO):
        raise ReadError(
            f"it unpacks past the decompressed size limit of {MAX_COMPRESSION_RATIO} times its own size; "
            "add it uncompressed"
        )


def too_deep(place: str) -> ReadError:
    return ReadError(f"it goes past the nesting limit of {MAX_DEPTH} levels", place)


def value_too_long(place: str) -> ReadError:
    return ReadError(f"a value is longer than the cell size limit of {MAX_VALUE_CHARS:,} characters", place)


def record_too_long(place: str) -> ReadError:
    return ReadError(f"a record is longer than the size limit of {MAX_RECORD_CHARS:,} characters", place)


def entities_too_large(place: str) -> ReadError:
    return ReadError(
        f"its entities go past the entity expansion limit of {MAX_ENTITY_EXPANSION} times the file's size",
        place,
    )
