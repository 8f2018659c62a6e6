"""The plain values that the store hands out. Nothing here knows SQL."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from kgfusion.builders.graph import ReadOptions, ReadReport, Role
from kgfusion.values.style import Style

# A record's id is its file's id above its number within the file, so a file is one range of every table.
RECORD_BITS = 32


def file_of(record: int) -> int:
    return record >> RECORD_BITS


def records_of(file: int) -> tuple[int, int]:
    """The first and the last id that a record of the file can have."""
    return file << RECORD_BITS, ((file + 1) << RECORD_BITS) - 1


def digest(key: str) -> int:
    """A key as the indexes hold it. Digests are evenly spread, so the first ones are a fair sample."""
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)


class Claim(NamedTuple):
    """One stored triple, without its subject."""

    field: int
    source: int
    text: str
    place: str
    link: int | None
    datatype: str


class Record(NamedTuple):
    """An entity as one file has it."""

    id: int
    name: str
    iri: str
    claims: list[Claim]


class SimilarName(NamedTuple):
    """A stored name and its cosine to the one looked up: 0 if either has no vector."""

    text: str
    cosine: float


@dataclass(frozen=True, slots=True)
class Field:
    """A column, key, element or predicate of one file."""

    id: int
    file: int
    name: str
    predicate: str
    role: Role
    style: Style
    source_styles: Mapping[int, Style]
    """The sources, in a file of many, that write their values in another style."""
    counts_rows: bool
    """It holds small whole numbers, as a file's own numbering of its rows would."""
    claims: int
    answers: int
    """How many (record, source) pairs give it a value."""
    lists: int
    """How many of those give it several."""
    distinct: int

    def style_of(self, source: int) -> Style:
        return self.source_styles.get(source, self.style)


@dataclass(frozen=True, slots=True)
class File:
    """An added file."""

    id: int
    name: str
    filename: str
    origin: str
    options: ReadOptions
    report: ReadReport


@dataclass(frozen=True, slots=True)
class Source:
    """Someone who makes claims: a file, or one of the many that a file reports."""

    id: int
    name: str
    files: tuple[int, ...]
    claims: int
    completeness: float
    """The share of its records' fields that are filled."""
    prior: float | None


@dataclass(frozen=True, slots=True)
class Catalog:
    """What a store holds, short of the triples. Each mapping is by id."""

    files: Mapping[int, File]
    sources: Mapping[int, Source]
    fields: Mapping[int, Field]

    def file_named(self, name: str) -> File | None:
        """By its name, or else by its file name if only one has that."""
        named = [file for file in self.files.values() if file.name == name]
        named = named or [file for file in self.files.values() if file.filename == name]
        return named[0] if len(named) == 1 else None

    def sources_named(self, name: str) -> list[int]:
        """The source of that name, or else all those in the file of that name."""
        named = [id for id, source in self.sources.items() if source.name == name]
        if not named and (file := self.file_named(name)):
            return [id for id, source in self.sources.items() if file.id in source.files]
        return named
