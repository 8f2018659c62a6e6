"""Finds the concepts that a mapping speaks of, however it spells them and whichever way round it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from kgfusion.builders.ontologies.model import Concept, Correspondence, Predicate
from kgfusion.builders.rdf_graph import local_name

MIN_STEPS = 20
"""Fewer broad and narrow rows say too little about a crosswalk's direction to overrule its column order."""

_FULL_IRI = re.compile(r"\w+://")


class Directory:
    """Looks a concept up by its IRI, or by a CURIE, a code or a label that only it has."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        self._concepts = concepts
        self._by_iri = {unquote(concept.iri): n for n, concept in enumerate(concepts)}
        self._by_code: dict[str, list[int]] = defaultdict(list)
        self._by_label: dict[str, list[int]] = defaultdict(list)
        for n, concept in enumerate(concepts):
            self._by_code[local_name(concept.iri)].append(n)
            self._by_label[concept.label.casefold()].append(n)

    def has_iri(self, name: str) -> bool:
        return unquote(name) in self._by_iri

    def find(self, name: str) -> int | None:
        if (position := self._by_iri.get(unquote(name))) is not None:
            return position
        codes = (name, name.replace(":", "_"), local_name(name))
        found = next(filter(None, map(self._by_code.get, codes)), self._by_label.get(name.casefold(), []))
        if len(found) != 1:
            return None
        # Two web addresses that only end alike are different things. A table's codes have no address.
        is_other = _FULL_IRI.match(name) and _FULL_IRI.match(self._concepts[found[0]].iri)
        return None if is_other else found[0]


@dataclass
class Resolved:
    matches: dict[tuple[int, int], Predicate] = field(default_factory=dict)
    rejected: set[tuple[int, int]] = field(default_factory=set)
    missing: list[str] = field(default_factory=list)
    """For each pair left out, a name in it that was not found."""
    swapped: bool = False
    backwards: bool = False
    """Its types were taken to start from the object."""


def resolve(
    mapping: Sequence[Correspondence], source: Directory, target: Directory, directed: bool
) -> Resolved:
    def fit(first: Directory, second: Directory) -> tuple[int, int]:
        """Whole IRIs count first: two tables may well use the same codes."""
        return (
            sum(first.has_iri(c.subject) + second.has_iri(c.object) for c in mapping),
            sum(first.find(c.subject) is not None and second.find(c.object) is not None for c in mapping),
        )

    resolved = Resolved(
        swapped=fit(target, source) > fit(source, target),
        backwards=not directed and _reads_backwards(mapping),
    )
    inverted = resolved.swapped != resolved.backwards
    for each in mapping:
        names = (each.object, each.subject) if resolved.swapped else (each.subject, each.object)
        s, t = source.find(names[0]), target.find(names[1])
        if s is None or t is None:
            resolved.missing.append(names[s is not None])
        elif each.negated:
            resolved.rejected.add((s, t))
        else:
            resolved.matches[s, t] = each.predicate.inverse if inverted else each.predicate
    resolved.rejected -= resolved.matches.keys()
    return resolved


def _reads_backwards(mapping: Iterable[Correspondence]) -> bool:
    """Many narrow concepts share one broad one. Otherwise the types start from the second column."""
    steps = [
        (c.subject, c.object) if c.predicate is Predicate.BROAD else (c.object, c.subject)
        for c in mapping
        if c.predicate in (Predicate.BROAD, Predicate.NARROW)
    ]
    return len(steps) >= MIN_STEPS and len({n for n, _ in steps}) < len({b for _, b in steps})
