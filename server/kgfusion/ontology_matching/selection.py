"""From scored candidates to none, one or several matches each, and none against the hierarchies."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from kgfusion.builders.ontologies.model import Predicate
from kgfusion.ontology_matching.arrays import Floats
from kgfusion.ontology_matching.hierarchy import Hierarchy
from kgfusion.ontology_matching.refinement import TYPES
from kgfusion.ontology_matching.similarities import Pair, Pairs

THRESHOLD = 0.27
"""F1 is best when a match is kept at about half the F1 that can be reached; cross-validation agrees."""

SECOND_EQUIVALENT = 0.9
"""An ontology seldom holds one concept twice, so a second equivalent must be this sure."""

_WITHIN = (Predicate.EXACT, Predicate.BROAD)


def select(pairs: Pairs, chances: Floats, known: Collection[Pair], one_to_one: bool) -> dict[Pair, float]:
    rows = np.flatnonzero(chances >= THRESHOLD)
    rows = rows[np.argsort(-chances[rows], kind="stable")]
    subjects, objects = {s for s, _ in known}, {t for _, t in known}
    chosen = {}
    for (s, t), chance in zip(pairs.take(rows).tuples(), chances[rows].tolist(), strict=True):
        if not (one_to_one and chance < SECOND_EQUIVALENT and (s in subjects or t in objects)):
            chosen[s, t] = chance
            subjects.add(s)
            objects.add(t)
    return chosen


def contradicted(
    source: Hierarchy, target: Hierarchy, types: Mapping[Pair, Predicate], strengths: Mapping[Pair, float]
) -> set[Pair]:
    """The weaker of any two matches that cannot both hold. One with no strength is known, and stays."""
    mirrored = {(t, s): predicate.inverse for (s, t), predicate in types.items()}
    conflicts = [
        *_conflicts(source, target, types),
        *((a[::-1], b[::-1]) for a, b in _conflicts(target, source, mirrored)),
    ]

    def strength(pair: Pair) -> tuple[float, Pair]:
        return strengths.get(pair, np.inf), pair

    dropped: set[Pair] = set()
    for conflict in sorted(conflicts, key=lambda both: max(map(strength, both)), reverse=True):
        if dropped.isdisjoint(conflict) and (weaker := min(conflict, key=strength)) in strengths:
            dropped.add(weaker)
    return dropped


def _conflicts(
    ours: Hierarchy, theirs: Hierarchy, types: Mapping[Pair, Predicate]
) -> Iterator[tuple[Pair, Pair]]:
    """A concept lies within whatever its ancestor does, which must not be below or apart from its match."""
    within = defaultdict(list)
    for (s, t), predicate in types.items():
        if predicate in _WITHIN:
            within[s].append(t)
    for (s, t), predicate in types.items():
        for ancestor in ours.ancestors(s) if predicate in TYPES else ():
            for other in within.get(ancestor, ()):
                is_above = t in theirs.ancestors(other) and other not in theirs.ancestors(t)
                if (is_above and predicate.inverse in _WITHIN) or _disjoint(theirs, t, other):
                    yield (s, t), (ancestor, other)


def _disjoint(hierarchy: Hierarchy, a: int, b: int) -> bool:
    return any(
        (excluded := hierarchy.excluded(one))
        and not excluded.isdisjoint((other, *hierarchy.ancestors(other)))
        for one, other in ((a, b), (b, a))
    )
