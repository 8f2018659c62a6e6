"""Accepted schema and ontology mappings, which override what matching would work out for itself."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kgfusion.matching.names import parse
from kgfusion.store.rows import Field
from kgfusion.values.grouping import Grouping, Value

# Synonyms looked up for one name. Each costs a look-up of its own.
MAX_SYNONYMS = 32


class Concept(NamedTuple):
    iri: str
    labels: tuple[str, ...]
    """The preferred one first."""


class ConceptLink(NamedTuple):
    subject: Concept
    object: Concept
    exact: bool
    """Otherwise the object is the broader one."""


class Mappings:
    """Concepts that match exactly form a class, which goes by its least IRI."""

    def __init__(self, links: Sequence[ConceptLink], fields: Mapping[tuple[int, str], Sequence[str]]) -> None:
        """`fields` holds the target schema's names for a (file, field name)."""
        self._fields = fields
        members = {c.iri: {c.iri: c} for link in links for c in (link.subject, link.object)}
        for subject, object_, exact in links:
            large, small = sorted((members[subject.iri], members[object_.iri]), key=len, reverse=True)
            if exact and large is not small:
                large.update(small)
                members.update(dict.fromkeys(small, large))
        classes = {id(same): sorted(same.values()) for same in members.values()}
        self._concepts = {same[0].iri: same for same in classes.values()}
        self._by_iri = {concept.iri: first for first, same in self._concepts.items() for concept in same}
        self._by_label = _unambiguous(self._concepts)
        self._parents: defaultdict[str, set[str]] = defaultdict(set)
        for subject, object_, exact in links:
            if not exact:
                self._parents[self._by_iri[subject.iri]].add(self._by_iri[object_.iri])

    def __bool__(self) -> bool:
        """Whether any concepts are mapped."""
        return bool(self._concepts)

    def class_of(self, text: str) -> str | None:
        """The class that has this IRI or label."""
        return (self._by_iri.get(text) or self._by_label.get(parse(text).key)) if self else None

    def equates(self, one: str, other: str) -> bool:
        return bool(concepts := self._exact(one)) and concepts is self._exact(other)

    def same_iris(self, text: str) -> list[str]:
        return [concept.iri for concept in self._exact(text)]

    def same_names(self, text: str) -> list[str]:
        own = self.class_of(text)
        labels = ((rank, label) for concept in self._exact(text) for rank, label in enumerate(concept.labels))
        return [label for _, label in sorted(labels) if self.class_of(label) == own][:MAX_SYNONYMS]

    def names_of(self, field: Field) -> Sequence[str]:
        """The other names that a field has been given. Fields with the same first one are one relation."""
        return self._fields.get((field.file, field.name)) or self.same_names(
            field.predicate if field.predicate in self._by_iri else field.name
        )

    def merged(self, grouping: Grouping) -> Grouping:
        """The grouping with each class's labels as one value, in the spelling that came first."""
        values: list[Value] = []
        places: dict[object, int] = {}
        moved = []
        for number, value in enumerate(grouping.values):
            moved.append(places.setdefault(self.class_of(value.text) or number, len(values)))
            if moved[-1] == len(values):
                values.append(value)
        return Grouping(
            tuple(values),
            tuple(tuple(dict.fromkeys(moved[value] for value in cell)) for cell in grouping.members),
            {
                (moved[a], moved[b]): degree
                for (a, b), degree in grouping.support.items()
                if moved[a] != moved[b]
            },
        )

    def nested(self, values: Sequence[Value]) -> Iterable[tuple[int, int]]:
        """(narrower, broader) among the values, over any number of links."""
        places = {own: number for number, value in enumerate(values) if (own := self.class_of(value.text))}
        for own, number in places.items():
            reached, frontier = {own}, {own}
            while frontier := {parent for c in frontier for parent in self._parents.get(c, ())} - reached:
                reached |= frontier
                yield from ((number, places[broader]) for broader in sorted(frontier) if broader in places)

    def _exact(self, text: str) -> Sequence[Concept]:
        same = self._concepts.get(self.class_of(text) or "", ())
        return same if len(same) > 1 else ()


def _unambiguous(classes: Mapping[str, Sequence[Concept]]) -> dict[str, str]:
    """The class of each label's key. One that several have stands for none, unless only one prefers it."""
    holders: defaultdict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for own, concepts in classes.items():
        for concept in concepts:
            for rank, label in enumerate(concept.labels):
                holders[parse(label).key][rank > 0].add(own)
    best = {key: preferring or others for key, (preferring, others) in holders.items()}
    return {key: min(owners) for key, owners in best.items() if len(owners) == 1}
