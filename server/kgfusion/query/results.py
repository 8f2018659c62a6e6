"""What the engine answers with."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from kgfusion.builders.graph import ReadReport


class Status(Enum):
    """How far an answer can be relied on."""

    ANSWERED = auto()
    CONTESTED = auto()
    """No value is clearly ahead: the answer is a best guess."""
    AMBIGUOUS = auto()
    """Several entities have the name: the answer is about the best attested."""
    UNKNOWN = auto()


class Missing(Enum):
    """Why a question has no answer."""

    ENTITY = auto()
    RELATION = auto()
    VALUE = auto()
    """The entity and the relation are known, but no source gives this entity a value for it."""
    CONDITION = auto()
    """No entity of the name meets the conditions."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One claim as its source made it, and how much it counted."""

    source: str
    file: str
    place: str
    entity: str
    relation: str
    text: str
    match_score: float
    trustworthiness: float
    independence: float
    """1 for a source that speaks for itself, less for one that shares its vote with its copiers."""


@dataclass(frozen=True, slots=True)
class Answer:
    """A value, the probability that it is true, and the claims that give it."""

    value: str
    veracity: float
    evidence: tuple[Evidence, ...]
    supported_by: tuple[str, ...] = ()
    """Other claimed values that lend it support: near numbers and times, places that contain it."""


@dataclass(frozen=True, slots=True)
class EntityRef:
    """An entity of the fused graph."""

    id: str
    name: str
    iri: str = ""


@dataclass(frozen=True, slots=True)
class Namesake:
    """One of several entities that share a name."""

    entity: EntityRef
    facts: tuple[tuple[str, str], ...]
    """The (relation, value) pairs that tell it from the others."""
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome of one question."""

    status: Status
    version: int
    entity: EntityRef | None = None
    relation: str = ""
    multi_valued: bool = False
    answers: tuple[Answer, ...] = ()
    rejected: tuple[Answer, ...] = ()
    namesakes: tuple[Namesake, ...] = ()
    """When ambiguous, the other entities of the name."""
    distinguishing: tuple[tuple[str, str], ...] = ()
    """When ambiguous, the facts that tell the answered entity from its namesakes."""
    missing: Missing | None = None
    hints: tuple[str, ...] = ()
    """When unknown, the nearest entity names, or the nearest relations that there are."""
    confirmed: bool = False
    """A user confirmed or corrected this answer."""


@dataclass(frozen=True, slots=True)
class Description:
    """All that is known of an entity: one result per relation."""

    status: Status
    version: int
    entity: EntityRef | None = None
    facts: tuple[Result, ...] = ()
    namesakes: tuple[Namesake, ...] = ()
    hints: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Solution:
    """One way to satisfy a graph pattern."""

    bindings: Mapping[str, str]
    """By variable name: the IRI if a source gave one, otherwise the name or value."""
    veracity: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class NameHit:
    """A name found by a search."""

    name: str
    similarity: float
    matches: bool
    """A question in the searched words would take this name for the same entity."""
    sources: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RelationInfo:
    """A relation of the fused graph."""

    name: str
    fields: tuple[tuple[str, str], ...]
    """The (file, field) pairs aligned under it."""
    claims: int
    multi_valued: bool


@dataclass(frozen=True, slots=True)
class SourceInfo:
    """A source and what has been learned of it."""

    name: str
    files: tuple[str, ...]
    """The names of the added files that hold its claims."""
    claims: int
    trustworthiness: float
    threshold: float
    prior: float | None
    """The trustworthiness that a user set for it."""
    trust_by_relation: Mapping[str, float]
    copying: Mapping[str, float]
    """The sources whose errors it shares, and the share of them."""


@dataclass(frozen=True, slots=True)
class FileInfo:
    """An added file."""

    name: str
    """What `remove` takes, and the name of its source unless it holds several."""
    filename: str
    report: ReadReport
    sources: int
    replaced: bool = False
