"""The array types of this package, and the arithmetic on rows that its steps share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any
"""A `scipy.sparse.csr_matrix`."""

Progress: TypeAlias = Callable[[str, float], None]
"""Told the stage, and how far it has come."""

BLOCK = 8192
"""Rows handled at once: a few megabytes of vectors, whatever the size of the ontologies."""


def unit(vectors: Floats) -> Floats:
    """A zero row stays zero."""
    rows = np.asarray(vectors, np.float32)
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return scaled


def pooled(members: Sparse, vectors: Floats) -> Floats:
    """For each row of `members`, the direction of the weighted sum of the vectors that it marks."""
    result = np.empty((members.shape[0], vectors.shape[1]), np.float16)
    for start in range(0, len(result), BLOCK):
        block = members[start : start + BLOCK]
        used = np.unique(block.indices)
        result[start : start + BLOCK] = unit(block[:, used] @ vectors[used].astype(np.float32))
    return result


def paired_dots(left: Floats | Sparse, right: Floats | Sparse, rows: Ints, columns: Ints) -> Floats:
    """The dot product of `left[rows[i]]` and `right[columns[i]]`, for each i."""
    dots = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), BLOCK):
        part = slice(start, start + BLOCK)
        a, b = left[rows[part]], right[columns[part]]
        if sparse.issparse(a):
            dots[part] = np.asarray(a.multiply(b).sum(axis=1)).ravel()  # type: ignore[union-attr]
        else:
            dots[part] = np.einsum("ij,ij->i", a.astype(np.float32), b.astype(np.float32))
    return dots


def links(lists: Sequence[Sequence[int]], width: int) -> Sparse:
    starts = np.cumsum([0, *map(len, lists)])
    columns = np.fromiter((column for row in lists for column in row), np.int64, starts[-1])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(lists), width))


def spans(starts: Ints, ends: Ints) -> Ints:
    """The ranges from each start to its end, joined."""
    lengths = ends - starts
    joined: Ints = np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)
    return joined


def group_max(values: Floats, groups: Ints) -> Floats:
    """For each value, the largest in its group."""
    best = np.full(groups.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, groups, values)
    return best[groups]


def group_ranks(values: Floats, groups: Ints) -> Ints:
    """For each value, its place in its group: 0 for the largest."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(values), np.int64)
    ranks[order] = np.arange(len(values)) - np.searchsorted(groups[order], groups[order])
    return ranks


def best_rival(values: Floats, groups: Ints, alone: float) -> Floats:
    """For each value, the largest of the others in its group."""
    first = group_ranks(values, groups) == 0
    return np.where(first, group_max(np.where(first, alone, values), groups), group_max(values, groups))


def group_softmax(logits: Floats, groups: Ints) -> Floats:
    odds = np.exp(logits - group_max(logits, groups))
    shares: Floats = odds / np.bincount(groups, odds)[groups]
    return shares
