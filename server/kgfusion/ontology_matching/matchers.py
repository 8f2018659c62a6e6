"""The candidates, and the choice among the ways of scoring them."""

from collections import defaultdict

import numpy as np
from scipy import special

from kgfusion.ontology_matching import (
    candidates,
    closest,
    cross_encoder,
    equivalents,
)
from kgfusion.ontology_matching.arrays import Flags, Floats, group_ranks, group_softmax
from kgfusion.ontology_matching.jobs import (
    Matcher,
    Scope,
)
from kgfusion.ontology_matching.similarities import Pairs
from kgfusion.ontology_matching.workspace import Workspace

BREADTH = {Scope.EQUIVALENT: 4, Scope.CLOSEST: 10}
"""For `candidates.find`. The candidates then hold 98% of the anatomy matches and 94% of ESCO's."""

LARGE_SOURCE = 30_000
"""Past this many concepts the narrower search is always used, to bound time and memory."""

MATCH_BERT_CANDIDATES = 8
"""The best by embedding, which the cross-encoder reads."""

COSINE_WEIGHT = 20.0
"""Turns a cosine into log-odds: the scale that sentence embeddings are commonly trained at."""

EMBEDDING_FLOOR = 0.5
"""For the embedding and the cross-encoder, a target with a lower cosine is no match."""


def candidate_pairs(workspace: Workspace, scope: Scope) -> Pairs:
    """For every source concept, asked about or not: the others compete for targets, and teach."""
    both = workspace.comparison
    breadth = BREADTH[scope] if len(both.source.concepts) <= LARGE_SOURCE else min(BREADTH.values())

    def compute() -> Pairs:
        workspace.progress("finding candidates", 0)
        found = candidates.find(both.source, both.target, both.words, both.namesakes, breadth)
        return both.measure(*found, workspace.progress)

    return workspace.remember(("candidates", breadth), compute)


def chances_of(matcher: Matcher, scope: Scope, workspace: Workspace, pairs: Pairs, open_: Flags) -> Floats:
    comparison, known = workspace.comparison, sorted(workspace.known)
    if not open_.any():
        return np.zeros(len(open_))
    cosines = np.where(open_, pairs["meanings"], -1)
    if matcher is Matcher.EMBEDDING:
        return np.where(
            (group_ranks(cosines, pairs.subjects) == 0) & (cosines >= EMBEDDING_FLOOR), cosines, 0
        )
    if matcher is Matcher.MATCH_BERT:
        return _match_bert(
            workspace, pairs, open_ & (group_ranks(cosines, pairs.subjects) < MATCH_BERT_CANDIDATES)
        )
    rejected = np.array([pair in workspace.rejected for pair in pairs.tuples()], bool)
    left, asked = pairs.take(~rejected), np.unique(pairs.subjects[open_])

    def compute() -> Floats:
        chances = np.zeros(len(rejected))
        if scope is Scope.EQUIVALENT:
            chances[~rejected] = equivalents.probabilities(comparison, left, known)
        else:
            chances[~rejected] = closest.probabilities(comparison, left, known, asked)
        return chances

    return workspace.remember(
        ("ranker", scope.name, known, sorted(workspace.rejected), asked.tobytes()), compute
    )


def _match_bert(workspace: Workspace, pairs: Pairs, read: Flags) -> Floats:
    comparison = workspace.comparison
    rivals = best_objects(pairs, pairs["meanings"], np.ones_like(read), MATCH_BERT_CANDIDATES)
    examples = cross_encoder.match_bert_examples(comparison, workspace.known.keys(), rivals)
    texts = [cross_encoder.texts(comparison, pair) for pair in pairs.take(read).tuples()]
    alone = cross_encoder.classify(examples, 2, texts, workspace.cache, workspace.progress)[:, 1]
    # Trained against look-alikes, it has learned to discount likeness, so the cosine is added back.
    cosines = pairs["meanings"][read]
    logits = special.logit(alone.clip(1e-6, 1 - 1e-6)) + COSINE_WEIGHT * cosines
    chances = np.zeros(len(read))
    chances[read] = group_softmax(logits, pairs.subjects[read]) * (cosines >= EMBEDDING_FLOOR)
    return chances


def best_objects(pairs: Pairs, scores: Floats, among: Flags, count: int) -> dict[int, dict[int, float]]:
    """Each subject's best objects, best first, with their scores."""
    rows = np.flatnonzero(among)
    rows = rows[np.lexsort((-pairs["meanings"][rows], -scores[rows]))]
    rows = rows[group_ranks(scores[rows], pairs.subjects[rows]) < count]
    ranked: dict[int, dict[int, float]] = defaultdict(dict)
    for (s, t), score in zip(pairs.take(rows).tuples(), scores[rows].tolist(), strict=True):
        ranked[s][t] = score
    return ranked
