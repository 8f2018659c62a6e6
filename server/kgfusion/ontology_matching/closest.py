"""Ranks targets when each source concept should get its closest one, as in a crosswalk.

A conditional logit starts from weights that need no known pairs, and moves as far as the known pairs warrant.
With enough of them, gradient-boosted trees join it. Each known pair is one example: its subject is matched
as if that pair were missing, against the wrong candidates that the search really finds.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import optimize, special

from kgfusion.ontology_matching.arrays import (
    BLOCK,
    Flags,
    Floats,
    Ints,
    best_rival,
    group_max,
    group_ranks,
    group_softmax,
    links,
    paired_dots,
    pooled,
    spans,
)
from kgfusion.ontology_matching.context import precedents
from kgfusion.ontology_matching.similarities import Comparison, Pair, Pairs

PRIOR = {
    "meanings": 2.0,
    "learned_centroids": 1.5,
    "learned_definitions": 3.5,
    "centroids_to_definitions": 1.0,
    "definitions_to_centroids": 0.5,
    "cosine_best": 2.5,
    "spelling_best": 1.5,
    "spelling_share": 1.0,
    "documents": 3.5,
    "parents": 1.0,
    "parent_to_object": 1.0,
    "siblings_to_object": 1.5,
    "best_claim": -3.0,
    "names": 0.3,
    "defined": 2.0,
    "regression": 4.0,
    "siblings": 1.0,
}
"""Rounded from a fit to the known part of the ESCO to O*NET crosswalk."""

PRIOR_PULL = 1.0
"""How hard the weights are held near `PRIOR`: a few known pairs hardly move them."""

TREE_EXAMPLES = 200
"""With fewer known pairs, trees only learn them by heart."""

MAX_EXAMPLES = 5000
"""More known pairs still vote, but add little to the weights."""

CONTENDERS = 15
"""The best by the logit, which the trees see. Nearly every match is among them."""

UNRELATED, UNRELATED_SPREAD = 0.42, 0.04
"""The cosine at which even the best candidate may as well be no match, and how fast that changes."""


@dataclass(frozen=True)
class _Questions:
    """Rows of the candidates, in groups. Each group has one right answer."""

    rows: Ints
    groups: Ints
    settled: list[list[int]]
    """For each group, the subject's known objects that are not being asked for."""


def probabilities(comparison: Comparison, pairs: Pairs, known: Collection[Pair], asked: Ints) -> Floats:
    """For each pair whose subject is asked about, the chance that it is that subject's next match."""
    columns = pairs.columns | _of_targets(comparison, pairs)
    objects_of = defaultdict(list)
    for subject, object_ in known:
        objects_of[subject].append(object_)
    if known:
        columns |= precedents(comparison, pairs, known)
    questions = _questions(pairs, ((subject, objects_of[subject]) for subject in asked.tolist()))
    prior = np.array([*(PRIOR.get(name, 0) for name in columns), 0, 0])
    table = _table(comparison, pairs, columns, questions)
    logits = table @ prior

    found = sorted(set(known).intersection(pairs.tuples()))
    if found and len(table):
        hidden = np.random.default_rng(0).permutation(found)[:MAX_EXAMPLES]
        lessons = _questions(pairs, ((s, [o for o in objects_of[s] if o != t]) for s, t in hidden.tolist()))
        examples = _table(comparison, pairs, columns, lessons)
        right = pairs.objects[lessons.rows] == hidden[lessons.groups, 1]
        weights = _fit_logit(examples, right, lessons.groups, prior)
        logits = table @ weights
        if len(hidden) >= TREE_EXAMPLES:
            boosted = _boost(examples, right, lessons.groups, weights, table, questions.groups)
            logits = (logits + boosted) / 2
    result = np.zeros(len(pairs.subjects))
    result[questions.rows] = group_softmax(logits, questions.groups)
    likeness = np.maximum(pairs["meanings"], pairs["cosine_best"])
    related: Floats = special.expit((likeness - UNRELATED) / UNRELATED_SPREAD)
    return result * related


def _of_targets(comparison: Comparison, pairs: Pairs) -> dict[str, Floats]:
    target = comparison.target
    defined = np.array([bool(concept.definition) for concept in target.concepts], np.float32)
    return {
        "best_claim": group_max(pairs["learned_meanings"], pairs.objects),
        "names": np.log(np.diff(target.starts), dtype=np.float32)[pairs.objects],
        "defined": defined[pairs.objects],
        "has_children": (target.above.getnnz(axis=0) > 0).astype(np.float32)[pairs.objects],
    }


def _questions(pairs: Pairs, asked: Iterable[tuple[int, list[int]]]) -> _Questions:
    listed = list(asked)
    subjects = np.array([subject for subject, _ in listed], np.int64)
    starts, ends = np.searchsorted(pairs.subjects, subjects), np.searchsorted(pairs.subjects, subjects + 1)
    rows, groups = spans(starts, ends), np.repeat(np.arange(len(listed)), ends - starts)
    width = pairs.objects.max(initial=0) + 1
    taken = [n * width + o for n, (_, objects) in enumerate(listed) for o in objects if o < width]
    open_ = ~np.isin(groups * width + pairs.objects[rows], taken)
    return _Questions(rows[open_], groups[open_], [objects for _, objects in listed])


def _table(comparison: Comparison, pairs: Pairs, columns: dict[str, Floats], questions: _Questions) -> Floats:
    """The columns, and last how near each candidate is to its subject's settled matches."""
    target, objects = comparison.learned[1], pairs.objects[questions.rows]
    settled = links(questions.settled, len(target))
    above = comparison.target.above
    own = (
        paired_dots(pooled(settled, target), target, questions.groups, objects),
        np.minimum(paired_dots(settled @ above, above, questions.groups, objects), 1),
    )
    return np.stack([*(values[questions.rows] for values in columns.values()), *own], axis=1, dtype="f")


def _fit_logit(table: Floats, right: Flags, groups: Ints, prior: Floats) -> Floats:
    examples = table.astype(np.float64)

    def loss(weights: Floats) -> tuple[float, Floats]:
        shares, moved = group_softmax(examples @ weights, groups), weights - prior
        value = PRIOR_PULL * moved @ moved / 2 - np.log(shares[right] + 1e-300).sum()
        return float(value), examples.T @ (shares - right) + PRIOR_PULL * moved

    fitted: Floats = optimize.minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    return fitted


def _boost(
    examples: Floats, right: Flags, lessons: Ints, weights: Floats, table: Floats, groups: Ints
) -> Floats:
    """Log-probabilities by trees, which see each value and its lead over the best rival's."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    def widened(rows: Floats, within: Ints) -> tuple[Flags, Floats]:
        logits = rows @ weights
        kept = group_ranks(logits, within) < CONTENDERS
        values = np.column_stack([rows[kept], logits[kept]])
        leads = [column - best_rival(column, within[kept], -1) for column in values.T]
        return kept, np.column_stack([values, *leads])

    kept, seen = widened(examples, lessons)
    logits: Floats = np.log(group_softmax(table @ weights, groups) + 1e-300)
    if right[kept].all():
        return logits
    trees = HistGradientBoostingClassifier(
        learning_rate=0.04,
        max_iter=200,
        max_leaf_nodes=12,
        min_samples_leaf=40,
        max_features=0.25,
        max_bins=63,
        l2_regularization=5.0,
        early_stopping=False,
        random_state=0,
    ).fit(seen, right[kept])
    cuts = np.searchsorted(groups, range(0, groups[-1] + BLOCK + 1, BLOCK))
    for start, end in pairwise(np.unique(cuts)):
        kept, seen = widened(table[start:end], groups[start:end])
        logits[start:end][kept] = special.log_expit(trees.decision_function(seen))
    return logits
