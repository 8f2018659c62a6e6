"""How much one file may ask of a reader. Each limit lies well above real data, and its refusal names it."""

from kgfusion.builders.graph import ReadError
from kgfusion.builders.limit import Limit

DECOMPRESSED_BYTES = Limit("decompressed_bytes", 16 * 2**30, "bytes")
"""Of a .gz file or a workbook: about a hundred million triples, more than one store is meant for."""

COMPRESSION_RATIO = Limit("compression_ratio", 500, "times its own size")
"""Repetitive N-Triples shrink about 50 times. A run of one byte shrinks 1,000 times."""

RATIO_FREE_BYTES = 64 * 2**20
"""Up to this size, any compression ratio is harmless."""

NESTING = Limit("nesting", 100, "levels", most=200)
"""Real documents nest a dozen levels. The ceiling keeps the readers inside Python's recursion limit."""

VALUE_CHARS = Limit("value_chars", 8_000_000, "characters", most=2**31 - 1)
"""One cell, string or literal: the text of a long book, or the outline of a country."""

RECORD_CHARS = Limit("record_chars", 64_000_000, "characters")
"""One line of a table or one JSON record, which is held in memory whole."""

ENTITY_EXPANSION = Limit("entity_expansion", 5, "times the file's size", most=5)
"""How far XML may grow through entities. libxml2 enforces the ceiling itself, and lxml cannot raise it."""

DOCUMENT_CHARS = Limit("document_chars", 1_000_000, "characters")
"""A long book, which takes about a thousand calls of an LLM."""

SCHEMA_COLUMNS = Limit("schema_columns", 5000, "columns")
"""Four times the industry schema in the paper. Matching holds a figure for each two columns of a schema."""

ONTOLOGY_CONCEPTS = Limit("ontology_concepts", 1_000_000, "concepts")
"""In one file: over twice SNOMED CT."""

EXPANSION_FREE_CHARS = 1_000_000
"""Up to this size libxml2 allows any expansion."""


def check_decompressed(size: int, compressed: int) -> None:
    if size > DECOMPRESSED_BYTES.value:
        raise ReadError(f"it unpacks past the decompressed size limit of {DECOMPRESSED_BYTES}")
    if size > max(RATIO_FREE_BYTES, compressed * COMPRESSION_RATIO.value):
        raise ReadError(
            f"it unpacks past the decompressed size limit of {COMPRESSION_RATIO}; add it uncompressed"
        )


def too_deep(place: str) -> ReadError:
    return ReadError(f"it goes past the nesting limit of {NESTING}", place)


def value_too_long(place: str) -> ReadError:
    return ReadError(f"a value is longer than the cell size limit of {VALUE_CHARS}", place)


def record_too_long(place: str) -> ReadError:
    return ReadError(f"a record is longer than the size limit of {RECORD_CHARS}", place)


def entities_too_large(place: str) -> ReadError:
    return ReadError(f"its entities go past the entity expansion limit of {ENTITY_EXPANSION}", place)
