"""Scores candidates when two ontologies describe the same things, so that a concept has one equal or none."""

from collections.abc import Collection

import numpy as np
from scipy import special

from kgfusion.ontology_matching import rewordings
from kgfusion.ontology_matching.arrays import Floats, best_rival, group_ranks
from kgfusion.ontology_matching.context import belief_matrix, structure
from kgfusion.ontology_matching.similarities import Comparison, Pair, Pairs

LIKENESS = {
    "cosine_best": 2.0,
    "spelling_best": 1.0,
    "words_best": 1.0,
    "learned_meanings": 3.0,
    "shared_names": 1.0,
    "parents": 0.5,
}
"""A first score, from the two concepts alone. It is about 8 for identical ones."""

ANCHOR_LIKENESS = 4.0
"""Above this, two concepts that are each other's best are taken as matched, to judge their neighbours by."""

CONTENDERS = 4
"""The best of a subject's candidates by the first score, which get the second."""

WEIGHTS = {
    "likeness": 0.6,
    "lead_for_subject": 1.8,
    "lead_for_object": 2.2,
    "spelling_best": 2.3,
    "parents": 2.5,
    "parents_match": 0.3,
    "children_match": 0.9,
    "parent_has_it": -1.9,
    "harmless_change": 0.3,
    "telling_change": -1.3,
}
BIAS = -8.7
"""The log-odds of a match. Rounded from a fit to the OAEI anatomy track."""

NO_CONTEXT = 0.7
"""Where a concept has no parents, this share of its own likeness stands in for theirs."""


def probabilities(comparison: Comparison, pairs: Pairs, known: Collection[Pair]) -> Floats:
    likeness = np.sum([weight * pairs[name] for name, weight in LIKENESS.items()], axis=0)
    rows = np.flatnonzero(group_ranks(likeness, pairs.subjects) < CONTENDERS)
    result = np.zeros(len(likeness))
    pairs, likeness = pairs.take(rows), likeness[rows]
    leads = [
        np.clip(likeness - best_rival(likeness, ends, 0), -1, 1) for ends in (pairs.subjects, pairs.objects)
    ]
    subjects, objects = {s for s, _ in known}, {t for _, t in known}
    mutual = pairs.take((leads[0] > 0) & (leads[1] > 0) & (likeness > ANCHOR_LIKENESS)).tuples()
    anchors = [*known, *((s, t) for s, t in mutual if s not in subjects and t not in objects)]
    columns = {
        **pairs.columns,
        **structure(comparison, pairs, belief_matrix(comparison, anchors)),
        **rewordings.evidence(comparison, anchors, pairs.tuples()),
        "likeness": likeness,
        "lead_for_subject": leads[0],
        "lead_for_object": leads[1],
        "parents": np.where(pairs["parents"] == 0, NO_CONTEXT * pairs["learned_meanings"], pairs["parents"]),
    }
    result[rows] = special.expit(BIAS + sum(weight * columns[name] for name, weight in WEIGHTS.items()))
    return result
