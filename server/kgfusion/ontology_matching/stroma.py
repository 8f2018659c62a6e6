"""STROMA's five strategies (Arnold and Rahm 2014), which need no training.

Each gives a column of evidence. A positive value says that the subject is the narrower concept, a negative
one that it is the broader, except in the columns named `same_...`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np

from kgfusion.builders.ontologies.model import Ontology
from kgfusion.ontology_matching import terms
from kgfusion.ontology_matching.arrays import Floats
from kgfusion.ontology_matching.hierarchy import Hierarchy
from kgfusion.ontology_matching.profiles import Profile
from kgfusion.ontology_matching.similarities import Pair

MIN_HEAD_LETTERS, MIN_MODIFIER_LETTERS = 4, 3
"""In a compound written as one word: an armchair is a chair, but a stable is no table."""

ANCESTORS_READ = 4
"""Those further up are too general to say anything."""

_SEPARATOR = re.compile(r"[,;/&+]|\b(?:and|or)\b", re.IGNORECASE)
_QUALIFIER = re.compile(r"\(.*|\b(?:of|for|in|with|except)\b.*", re.IGNORECASE)

Item = tuple[frozenset[str], str]
"""Its words, and the one of them that is its head."""


class Thesaurus:
    """Background knowledge: any ontology, in which concepts are looked up by name."""

    def __init__(self, ontology: Ontology) -> None:
        self._hierarchy = Hierarchy(ontology.concepts)
        self._senses: dict[str, set[int]] = defaultdict(set)
        for position, concept in enumerate(ontology.concepts):
            for name in (concept.label, *concept.synonyms):
                self._senses[terms.key(name)].add(position)

    def same(self, a: frozenset[str], b: frozenset[str]) -> bool:
        return not self._meanings(a).isdisjoint(self._meanings(b))

    def narrower(self, a: Item, b: Item) -> bool:
        """An unknown compound is looked up by its head."""
        senses = self._meanings(a[0]) or self._meanings(frozenset([a[1]]))
        above = {each for sense in senses for each in (sense, *self._hierarchy.ancestors(sense))}
        return not self.same(a[0], b[0]) and not above.isdisjoint(self._meanings(b[0]))

    def _meanings(self, words: frozenset[str]) -> set[int]:
        return self._senses.get(" ".join(sorted(words)), set())


def evidence(
    source: Profile,
    target: Profile,
    pairs: Sequence[Pair],
    linked: Collection[Pair],
    thesaurus: Thesaurus | None,
) -> dict[str, Floats]:
    """`linked` is the whole mapping, which `pairs` are part of."""
    subjects, objects = Counter(s for s, _ in linked), Counter(t for _, t in linked)
    columns = defaultdict(list)
    for s, t in pairs:
        ours, theirs = source.concepts[s].label, target.concepts[t].label
        a, b = _items(ours), _items(theirs)
        same = {words for words, _ in a} == {words for words, _ in b}
        same |= "".join(terms.words(ours)) == "".join(terms.words(theirs))
        whole, other = frozenset(terms.words(ours)), frozenset(terms.words(theirs))
        row = {
            "same_name": same or whole == other,
            "same_synonym": _lists(source, s, target, t) + _lists(target, t, source, s),
            "compound": _any(_is_kind_of, a, b) - _any(_is_kind_of, b, a),
            "more_words": (whole > other) - (whole < other),
            "itemisation": (_covered(a, b) and len(b) > len(a)) - (_covered(b, a) and len(a) > len(b)),
            "more_items": np.sign(len(b) - len(a)),
            "structure": _lies_under(source, s, target, t) - _lies_under(target, t, source, s),
            "multiple_linkage": np.log(objects[t]) - np.log(subjects[s]),
            "background": 0,
            "same_sense": 0,
        }
        if thesaurus:
            row["background"] = _any(thesaurus.narrower, a, b) - _any(thesaurus.narrower, b, a)
            row["same_sense"] = thesaurus.same(whole, other)
        for name, value in row.items():
            columns[name].append(value)
    return {name: np.array(values, np.float32) for name, values in columns.items()}


@lru_cache(2**14)
def _items(label: str) -> tuple[Item, ...]:
    """`Chefs and Head Cooks` is two items. The head of `Bone of the Foot` is `bone`."""
    parts = [part for part in _SEPARATOR.split(label) if part.strip()] or [label]
    return tuple(
        (frozenset(terms.words(part)), terms.words(_QUALIFIER.sub("", part).strip() or part)[-1])
        for part in parts
    )


def _is_kind_of(a: Item, b: Item) -> bool:
    (words, head), (other_words, other_head) = a, b
    if head == other_head:
        return words > other_words
    return (
        head.endswith(other_head)
        and len(other_head) >= MIN_HEAD_LETTERS
        and len(head) - len(other_head) >= MIN_MODIFIER_LETTERS
        and words >= other_words - {other_head}
    )


def _any(holds: Callable[[Item, Item], bool], ours: Sequence[Item], theirs: Sequence[Item]) -> bool:
    return any(holds(a, b) for a in ours for b in theirs)


def _covered(ours: Sequence[Item], theirs: Sequence[Item]) -> bool:
    """Whether each of our items is one of theirs, or a kind of one."""
    return all(any(a[0] == b[0] or _is_kind_of(a, b) for b in theirs) for a in ours)


def _lists(ours: Profile, concept: int, theirs: Profile, other: int) -> float:
    """Whether the other's label is a synonym of the concept. Long lists hold narrower names too."""
    synonyms = ours.keys[ours.starts[concept] + 1 : ours.starts[concept + 1]]
    return 1 / len(synonyms) if theirs.keys[theirs.starts[other]] in synonyms else 0


def _lies_under(ours: Profile, concept: int, theirs: Profile, other: int) -> bool:
    """Whether the other is named like an ancestor of the concept, or has a child named like the concept."""
    own, named = ours.keys[ours.starts[concept]], theirs.keys[theirs.starts[other]]
    above = (ours.keys[ours.starts[each]] for each in ours.hierarchy.ancestors(concept)[:ANCESTORS_READ])
    below = (theirs.keys[theirs.starts[each]] for each in theirs.hierarchy.children[other])
    return own != named and (named in above or own in below)
