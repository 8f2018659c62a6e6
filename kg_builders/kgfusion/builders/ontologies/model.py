"""What an ontology and a mapping are, whatever file they came from."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from kgfusion.builders.graph import ReadError
from kgfusion.builders.limits import ONTOLOGY_CONCEPTS

SKOS = "http://www.w3.org/2004/02/skos/core#"
OBO = "http://purl.obolibrary.org/obo/"

MAX_NAME_CHARS, MAX_DEFINITION_CHARS = 500, 2000
"""Longer texts are cut. An encoder reads less than this, and a reviewer needs no more."""


class Concept(NamedTuple):
    """A class, a SKOS concept or a property. Links are positions in `Ontology.concepts`."""

    iri: str
    label: str
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    parents: tuple[int, ...] = ()
    related: tuple[int, ...] = ()
    """What its properties point to, such as the whole that it is part of, or a property's domain."""
    disjoint: tuple[int, ...] = ()
    is_property: bool = False


@dataclass(frozen=True)
class Ontology:
    concepts: tuple[Concept, ...]
    """In the order of their IRIs, so that the order of a file's statements changes no result."""
    format: str = ""
    imports: tuple[str, ...] = ()
    """Named by the file, and not fetched."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """How many things were left out, by the reason why."""


@dataclass
class Draft:
    """A concept as a reader gathers it. Links are IRIs."""

    names: list[str] = field(default_factory=list)
    """The label first."""
    definition: str = ""
    parents: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    disjoint: list[str] = field(default_factory=list)
    is_property: bool = False


class Predicate(Enum):
    """A SKOS mapping property. `A BROAD B` says that B is the broader one."""

    EXACT = "exactMatch"
    BROAD = "broadMatch"
    NARROW = "narrowMatch"
    CLOSE = "closeMatch"
    RELATED = "relatedMatch"
    UNTYPED = "mappingRelation"

    @property
    def inverse(self) -> "Predicate":
        return {Predicate.BROAD: Predicate.NARROW, Predicate.NARROW: Predicate.BROAD}.get(self, self)


class Correspondence(NamedTuple):
    subject: str
    object: str
    predicate: Predicate = Predicate.UNTYPED
    confidence: float | None = None
    subject_label: str = ""
    object_label: str = ""
    negated: bool = False
    """The pair is known not to match."""


def check_size(concepts: int) -> None:
    if concepts > ONTOLOGY_CONCEPTS.value:
        raise ReadError(f"it goes past the limit of {ONTOLOGY_CONCEPTS}")


def assemble(
    drafts: Mapping[str, Draft], format_: str, imports: Iterable[str], skipped: Counter[str]
) -> Ontology:
    """Numbers the concepts, and drops links to those that the file does not hold."""
    if not drafts:
        raise ReadError("it holds no classes, SKOS concepts or properties")
    check_size(len(drafts))
    positions = {iri: position for position, iri in enumerate(sorted(drafts))}

    def linked(iris: list[str], own: str) -> tuple[int, ...]:
        return tuple(sorted({positions[iri] for iri in iris if iri in positions and iri != own}))

    concepts = []
    for iri in positions:
        draft = drafts[iri]
        names = (_tidy(name)[:MAX_NAME_CHARS] for name in draft.names)
        label, *synonyms = list(dict.fromkeys(filter(None, names))) or [iri]
        definition = _tidy(draft.definition)[:MAX_DEFINITION_CHARS]
        links = (linked(each, iri) for each in (draft.parents, draft.related, draft.disjoint))
        parents, related, disjoint = links
        concepts.append(
            Concept(
                iri, label, tuple(sorted(synonyms)), definition, parents, related, disjoint, draft.is_property
            )
        )
    return Ontology(tuple(concepts), format_, tuple(sorted(set(imports))), dict(+skipped))


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
