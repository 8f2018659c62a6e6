"""What can be asked for, and what comes back. Nothing here is slow to import."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from kgfusion.builders.ontologies.model import Correspondence, Predicate


class File(NamedTuple):
    """An uploaded file."""

    filename: str
    digest: str
    """The SHA-256 of its bytes, in hexadecimal."""


class Matcher(Enum):
    RANKER = auto()
    EMBEDDING = auto()
    MATCH_BERT = auto()


class Refiner(Enum):
    CLASSIFIER = auto()
    STROMA = auto()
    TASER = auto()
    LLM = auto()


class Scope(Enum):
    EQUIVALENT = auto()
    """A concept has an equal or nothing."""
    CLOSEST = auto()
    """A concept gets its closest counterpart, which may be broader or narrower."""


@dataclass(frozen=True)
class Inputs:
    source: File
    target: File
    known: File | None = None
    reference: File | None = None
    thesaurus: File | None = None
    decisions: tuple[Correspondence, ...] = ()
    """A reviewer's, which override the known mapping. A rejected pair is negated."""
    language: str = "en"
    refiner: Refiner = Refiner.CLASSIFIER


@dataclass(frozen=True)
class Matching:
    inputs: Inputs
    only: File | None = None
    matcher: Matcher = Matcher.RANKER
    scope: Scope | None = None
    """None means inferred."""
    llm_picks: bool = False
    runners_up: int = 0
    keep_known: bool = False


@dataclass(frozen=True)
class Refining:
    inputs: Inputs
    pairs: File


@dataclass(frozen=True)
class Linking:
    """Finding the concepts that an accepted mapping joins, in order to apply it."""

    inputs: Inputs


class Shown(NamedTuple):
    """A concept as a reviewer sees it."""

    iri: str
    label: str
    synonyms: tuple[str, ...]
    definition: str
    parents: tuple[str, ...]
    """Their labels."""


class Candidate(NamedTuple):
    object: Shown
    confidence: float | None
    """That the pair is a match. None for one that was given."""
    predicate: Predicate = Predicate.UNTYPED
    predicate_confidence: float | None = None


class Suggestion(NamedTuple):
    subject: Shown
    matches: list[Candidate]
    runners_up: list[Candidate]


class Summary(NamedTuple):
    """How an ontology was read."""

    filename: str
    format: str
    concepts: int
    synonyms: int
    definitions: int
    links: int
    imports: tuple[str, ...]
    skipped: dict[str, int]


class Evaluation(NamedTuple):
    precision: float
    recall: float
    f1: float


@dataclass
class Outcome:
    ontologies: list[Summary]
    suggestions: list[Suggestion] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scope: Scope | None = None
    evaluation: Evaluation | None = None
