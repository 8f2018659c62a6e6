"""The words of both ontologies, weighted by rarity."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from kgfusion.ontology_matching import terms
from kgfusion.ontology_matching.arrays import Sparse
from kgfusion.ontology_matching.profiles import Profile

MAX_NAMESAKES = 20
"""A name that more concepts of one side share, such as "other", identifies none of them."""


@dataclass(frozen=True)
class Words:
    """One side's unit TF-IDF rows."""

    names: Sparse
    documents: Sparse
    """For each concept: its names and its definition."""


def weigh(source: Profile, target: Profile) -> tuple[Words, Words]:
    sides = source, target
    documents = [_document(side, n) for side in sides for n in range(len(side.concepts))]
    vectorizer = TfidfVectorizer(analyzer=str.split, sublinear_tf=True, dtype=np.float32)
    rows = vectorizer.fit_transform(documents)
    cut = len(source.concepts)
    return (
        Words(normalize(vectorizer.transform(source.keys)), rows[:cut]),
        Words(normalize(vectorizer.transform(target.keys)), rows[cut:]),
    )


def shared_names(source: Profile, target: Profile) -> dict[tuple[int, int], float]:
    """The pairs that have names in common. A name counts for less the more pairs it joins."""
    holders: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for n, side in enumerate((source, target)):
        for key, owner in zip(side.keys, side.owners.tolist(), strict=True):
            holders[key][n].append(owner)
    shared: dict[tuple[int, int], float] = defaultdict(float)
    for subjects, objects in holders.values():
        if max(len(subjects), len(objects)) <= MAX_NAMESAKES:
            for pair in ((subject, object_) for subject in subjects for object_ in objects):
                shared[pair] += 1 / (len(subjects) * len(objects))
    return dict(shared)


def _document(side: Profile, concept: int) -> str:
    names = side.keys[side.starts[concept] : side.starts[concept + 1]]
    definition = side.concepts[concept].definition
    return " ".join([*names, *(terms.words(definition) if definition else ())])
