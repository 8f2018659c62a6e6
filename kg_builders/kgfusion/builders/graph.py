"""What every reader produces: a stream of entities and triples, and a report of how the file was read."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple


class Role(IntEnum):
    """What a triple says about its subject."""

    FACT = 0
    """A field of the subject, or of an unnamed object nested in it (`address.city`)."""
    NAME = 1
    """The field that names the subject."""
    PATH = 2
    """A field of a named entity nested in the subject (`director.born`): only the whole path asks for it."""


class Entity(NamedTuple):
    """A record, a nested object or an RDF resource. It comes once, before any triple that refers to it."""

    id: int
    """Counts up from 0 within the file."""
    name: str
    """Empty for something that has no name of its own, such as an address or a bare blank node."""
    iri: str = ""
    """The IRI, or `_:label` for a blank node. Empty outside RDF."""
    aliases: tuple[str, ...] = ()


class Triple(NamedTuple):
    """One value of one field."""

    subject: int
    relation: str
    """The field's name as written, a dotted path, or a predicate's local name."""
    value: str
    """The text as written. For a link, the linked entity's name, or a summary if it has none."""
    place: str
    """Where a person finds the record: `line 12`, `Sheet1 row 4`, `record 7`."""
    role: Role = Role.FACT
    link: int | None = None
    """The entity that the value stands for."""
    source: str = ""
    """Who makes the claim, in a file of many sources. Empty for the file itself."""
    predicate: str = ""
    """The predicate's IRI. Empty outside RDF."""
    datatype: str = ""
    """An RDF literal's datatype IRI or `@language`. Empty for a plain string, and outside RDF."""


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about a file. Empty means inferred."""

    key: str = ""
    source_column: str = ""
    encoding: str = ""


@dataclass
class ReadReport:
    """How a file was understood. Complete once its stream has ended."""

    format: str = ""
    encoding: str = ""
    naming_field: str = ""
    records: int = 0
    triples: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """How many things were left out, by the reason why."""
    fraction_read: float = 0.0
    """Moves from 0 to 1 while the stream is read."""


class ReadError(Exception):
    """A file that cannot be read."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.place = place
