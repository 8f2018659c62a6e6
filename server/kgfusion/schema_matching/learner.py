"""The meta-learner: logistic regression over features, in which a column's candidates compete."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from kgfusion.schema_matching.cache import Matrix

RULED_OUT = -1e4
"""A logit whose share is 0. Unlike minus infinity, it leaves a row with no candidates defined."""


@dataclass(frozen=True)
class Weights:
    """What the matcher knows before any label. `benchmarks.schema_weights` fits them."""

    alone: Mapping[str, float]
    """By feature, for a first belief about each column taken alone."""
    together: Mapping[str, float]
    """By feature, once the other columns are heard."""
    presence: Sequence[float]
    """For whether a column has any match."""
    calibration: Sequence[float]
    """For the probability that a suggestion is right."""


class Lists(NamedTuple):
    """Training data: for each of some columns, a list of candidates."""

    features: Matrix
    """By list, candidate and feature."""
    right: NDArray[np.bool_]
    offered: NDArray[np.bool_]
    importance: Matrix
    """Of each list."""


@cache
def shipped_weights() -> Weights:
    return Weights(**json.loads(files("kgfusion.schema_matching").joinpath("weights.json").read_text()))


def softmax(logits: Matrix) -> Matrix:
    # The floor keeps subnormal numbers, which are a hundred times slower, out of later products.
    raised = np.exp(np.maximum(logits - logits.max(1, keepdims=True), -20))
    shares: Matrix = raised / raised.sum(1, keepdims=True)
    return shares


def fit(lists: Lists, prior: Matrix, stiffness: float) -> Matrix:
    """The weights that give the right candidates the greatest share, under a Gaussian around `prior`.

    None is negative: a few labels cannot teach that likeness speaks against a pair.
    """
    flat = lists.features.reshape(-1, len(prior))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = (flat @ weights.astype(np.float32)).reshape(lists.right.shape)
        shares = softmax(np.where(lists.offered, logits, RULED_OUT))
        earned = (shares * lists.right).sum(1, keepdims=True)
        slope = (shares - shares * lists.right / earned) * lists.importance[:, None]
        moved = weights - prior
        value = stiffness / 2 * moved @ moved - lists.importance @ np.log(earned[:, 0], dtype=np.float64)
        return float(value), slope.ravel() @ flat + stiffness * moved

    found = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(prior), tol=1e-5)
    return np.asarray(found.x, np.float32)
