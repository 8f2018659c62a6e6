"""Which small changes of wording keep a name's meaning, learned from the ontologies' own synonyms.

If `spleen capsule` and `splenic capsule` name one concept, swapping those two words is likely harmless
elsewhere. If adding `left` turns a parent's name into its child's, that change is not.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import numpy as np

from kgfusion.ontology_matching.arrays import Floats
from kgfusion.ontology_matching.profiles import Profile
from kgfusion.ontology_matching.similarities import Comparison, Pair

NAMES_COMPARED = 6
"""Of one concept, which bounds the work for one with hundreds."""

SIBLINGS_COMPARED = 12
"""Likewise, of one parent's children."""

MAX_CHANGED_WORDS = 3
"""On both sides together. Larger changes hardly ever recur."""

Change = frozenset[frozenset[str]]


def evidence(comparison: Comparison, matched: Iterable[Pair], pairs: Iterable[Pair]) -> dict[str, Floats]:
    """For each pair, how often the change between its names was seen to keep and to alter a meaning."""
    source, target = _names(comparison.source), _names(comparison.target)
    keeps: Counter[Change] = Counter()
    alters: Counter[Change] = Counter()
    for side, names in ((comparison.source, source), (comparison.target, target)):
        for concept, children in enumerate(side.hierarchy.children):
            keeps.update(set(_changes(combinations(names[concept], 2))))
            family = [names[each][0] for each in (concept, *children[:SIBLINGS_COMPARED])]
            alters.update(set(_changes(combinations(family, 2))))
    taught = {(s, t): set(_changes(product(source[s], target[t]))) for s, t in matched}
    for changes in taught.values():
        keeps.update(changes)
    counts = []
    for s, t in pairs:
        changes = set(_changes(product(source[s], target[t])))
        kept = max((keeps[change] for change in changes), default=0) - ((s, t) in taught)
        altered = sum(alters[change] for change in _changes([(source[s][0], target[t][0])]))
        counts.append((max(kept, 0), altered))
    logs = np.log1p(np.array(counts, np.float32).reshape(-1, 2))
    return {"harmless_change": logs[:, 0], "telling_change": logs[:, 1]}


def _names(side: Profile) -> list[list[frozenset[str]]]:
    return [
        [frozenset(key.split()) for key in side.keys[start:end][:NAMES_COMPARED]]
        for start, end in zip(side.starts, side.starts[1:], strict=False)
    ]


def _changes(names: Iterable[tuple[frozenset[str], frozenset[str]]]) -> Iterator[Change]:
    for a, b in names:
        if 0 < len(a ^ b) <= MAX_CHANGED_WORDS and not a.isdisjoint(b):
            yield frozenset((a - b, b - a))
