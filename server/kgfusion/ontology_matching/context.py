"""What the matches of a concept's neighbours say about its own. A subject's own matches are never used."""

from collections.abc import Collection

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from kgfusion.ontology_matching.arrays import BLOCK, Floats, Sparse, group_softmax, paired_dots, pooled, spans
from kgfusion.ontology_matching.candidates import nearest
from kgfusion.ontology_matching.similarities import Comparison, Pair, Pairs

LOOKALIKES, LOOKALIKE_SHARPNESS = 20, 10.0
"""The source concepts nearest in meaning vote, and one that is 0.1 nearer has e times the vote."""

MAX_HOLDERS = 30
"""Of the subjects known to match one target, those that a new subject is compared with."""

KERNEL_EXAMPLES, KERNEL_SHARPNESS, RIDGE = 3000, 2.0, 0.5
"""The regression's cost grows with the cube of its examples. The other two are ordinary values, not tuned."""


def belief_matrix(comparison: Comparison, matches: Collection[Pair]) -> Sparse:
    """Source concepts by target concepts."""
    shape = len(comparison.source.concepts), len(comparison.target.concepts)
    ends = np.array(list(matches), np.int64).reshape(-1, 2).T
    return sparse.csr_matrix((np.ones(len(matches), np.float32), ends), shape)


def structure(comparison: Comparison, pairs: Pairs, beliefs: Sparse) -> dict[str, Floats]:
    """Whether the concepts around the subject match those around the object, or the object itself."""
    up, their_up = comparison.source.above, comparison.target.above
    down, their_down = up.T.tocsr(), their_up.T.tocsr()
    return {
        "parent_has_it": _dots(pairs, up, beliefs.T),
        "child_has_it": _dots(pairs, normalize(down, "l1"), beliefs.T),
        "parents_match": np.minimum(_dots(pairs, up @ beliefs, their_up), 1),
        "children_match": np.minimum(_dots(pairs, down @ beliefs, their_down), 1),
    }


def precedents(comparison: Comparison, pairs: Pairs, known: Collection[Pair]) -> dict[str, Floats]:
    """How concepts like the subject were matched."""
    beliefs = belief_matrix(comparison, known)
    up, their_up, theirs = comparison.source.above, comparison.target.above, comparison.learned[1]
    own = np.asarray(beliefs[pairs.subjects, pairs.objects], np.float32).ravel()
    totals, parents = beliefs.getnnz(axis=1), up.getnnz(axis=1)
    siblings_votes = _dots(pairs, up, beliefs.T @ up) - own * parents[pairs.subjects]
    claims = beliefs.getnnz(axis=0)[pairs.objects] - own
    lookalikes = _lookalikes(comparison.learned[0])
    votes = structure(comparison, pairs, beliefs) | {
        "siblings": siblings_votes / (up @ (up.T @ totals) - totals * parents + 1)[pairs.subjects],
        "lookalikes": _dots(pairs, lookalikes, beliefs.T),
        "lookalikes_nearby": _dots(pairs, lookalikes @ beliefs @ their_up, their_up),
        "claimed": np.log1p(claims),
        "unclaimed": (claims == 0).astype(np.float32),
    }
    return {
        **{name: np.sqrt(np.maximum(values, 0)) for name, values in votes.items()},
        **_holders(comparison, pairs, beliefs),
        "regression": paired_dots(_regression(comparison, beliefs), theirs, pairs.subjects, pairs.objects),
    }


def _dots(pairs: Pairs, of_subjects: Sparse, of_objects: Sparse) -> Floats:
    return paired_dots(of_subjects, of_objects.tocsr(), pairs.subjects, pairs.objects)


def _lookalikes(vectors: Floats) -> Sparse:
    rows, columns = nearest(vectors, vectors, LOOKALIKES + 1)
    rows, columns = rows[rows != columns], columns[rows != columns]
    weights = group_softmax(LOOKALIKE_SHARPNESS * paired_dots(vectors, vectors, rows, columns), rows)
    return sparse.csr_matrix((weights, (rows, columns)), (len(vectors), len(vectors)), np.float32)


def _holders(comparison: Comparison, pairs: Pairs, beliefs: Sparse) -> dict[str, Floats]:
    """How like the subject are the others that are known to match the object."""
    holders, count = beliefs.tocsc(), len(pairs.subjects)
    starts = holders.indptr[pairs.objects]
    ends = np.minimum(holders.indptr[pairs.objects + 1], starts + MAX_HOLDERS)
    rows, others = np.repeat(np.arange(count), ends - starts), holders.indices[spans(starts, ends)]
    rows, others = rows[others != pairs.subjects[rows]], others[others != pairs.subjects[rows]]
    columns: dict[str, Floats] = {}
    for name, vectors in (("meaning", comparison.learned[0]), ("words", comparison.words[0].documents)):
        likeness = paired_dots(vectors, vectors, pairs.subjects[rows], others)
        columns[f"nearest_holder_{name}"] = np.zeros(count, np.float32)
        np.maximum.at(columns[f"nearest_holder_{name}"], rows, likeness)
        sums, counts = np.bincount(rows, likeness, count), np.bincount(rows, minlength=count)
        columns[f"mean_holder_{name}"] = sums / (counts + 1)
    return columns


def _regression(comparison: Comparison, beliefs: Sparse) -> Floats:
    """The meaning that each subject's object should have, by leave-one-out kernel ridge regression."""
    ours, theirs = comparison.learned
    taught = np.random.default_rng(0).permutation(np.flatnonzero(beliefs.getnnz(axis=1)))[:KERNEL_EXAMPLES]
    inputs, outputs = ours[taught].astype(np.float32), pooled(beliefs[taught], theirs).astype(np.float32)

    def kernel(rows: Floats) -> Floats:
        values: Floats = np.exp(KERNEL_SHARPNESS * (rows.astype(np.float32) @ inputs.T - 1))
        return values

    inverse = np.linalg.inv(kernel(inputs) + RIDGE * np.eye(len(taught), dtype=np.float32))
    weights = inverse @ outputs
    expected = np.concatenate([kernel(ours[n : n + BLOCK]) @ weights for n in range(0, len(ours), BLOCK)])
    expected[taught] = outputs - weights / np.diag(inverse)[:, None]
    return expected
