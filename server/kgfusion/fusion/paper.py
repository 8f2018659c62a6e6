"""Algorithm 1 of FusionQuery (Zhu et al., 2024) as printed, for comparison.

Its faults stay: true values compete in a softmax whose output is no probability, copiers count in full, and
every asking moves trust. Where the paper is silent or undefined:

- Eq. 5, 6 and 9 sum over all of the question's values, and only sources that give a value take part.
- A value starts from the best match score among its claims.
- Probabilities are kept inside (0, 1) under a logarithm, and a question without claims changes nothing.
- The paper returns every value. Here the best is accepted, and if several can be true, all from the mean up.

Arrays have a row per report and a column per value.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgfusion.fusion.acceptance import accept
from kgfusion.fusion.claims import Fused, Item

Floats = NDArray[np.float64]

# z, theta and H, from section 5.1.
TEMPERATURE = 0.5
LEARNING_RATE = 3e-5
INITIAL_HISTORY = 50

_MARGIN = 1e-12
_TOLERANCE = 1e-6
_MAX_ITERATIONS = 50


class SourceState(NamedTuple):
    """What the algorithm carries for a source from one question to the next."""

    trust: float
    threshold: float
    history: int = INITIAL_HISTORY
    """H: how many values it has given."""


def fuse(
    item: Item, trust: Sequence[float], history: Sequence[int] = (), max_iterations: int = _MAX_ITERATIONS
) -> Fused:
    """Lines 10 to 18. `history` holds each report's H, and defaults to the initial one."""
    if not item.reports:
        return Fused((0.0,) * len(item.values), (), (), ())
    provides = np.zeros((len(item.reports), len(item.values)), bool)
    for row, report in zip(provides, item.reports, strict=True):
        row[list(report.values)] = True
    counts = np.array(history or [INITIAL_HISTORY] * len(trust), np.float64)
    historical = current = np.array(trust, np.float64)
    veracity = (provides * np.array([[report.match] for report in item.reports])).max(axis=0)

    for _ in range(max_iterations):
        given_value = _trust_given_value(provides, veracity, historical, counts)
        current = given_value @ veracity  # Eq. 6
        before, veracity = (
            veracity,
            _normalise(_veracity(provides, current, given_value), provides.sum(axis=0)),
        )
        if np.abs(veracity - before).max() < _TOLERANCE:
            break
    scores = tuple(veracity.tolist())
    accepted = accept(item, scores, 1 / len(scores))
    return Fused(scores, accepted, tuple(np.clip(current, 0, 1).tolist()), (1.0,) * len(item.reports))


def carry(item: Item, fused: Fused, states: Sequence[SourceState]) -> list[SourceState]:
    """Line 19: each reporting source's state for the next question, its threshold moved by Eq. 10."""
    carried = []
    for report, trust, state in zip(item.reports, fused.trust, states, strict=True):
        gradient = threshold_gradient(fused.veracity, report.values, state.history)
        step = LEARNING_RATE * float(np.sign(trust - state.trust)) * gradient
        carried.append(SourceState(trust, state.threshold - step, state.history + len(report.values)))
    return carried


def threshold_gradient(veracity: Sequence[float], provided: Sequence[int], history: float) -> float:
    """Eq. 9: the meta-gradient of trustworthiness by threshold, for the source of the `provided` values."""
    weighted = sum(score * sum(veracity[own] >= score for own in provided) for score in veracity)
    return len(provided) + weighted / (history + len(provided))


def _trust_given_value(
    provides: NDArray[np.bool_], veracity: Floats, trust: Floats, history: Floats
) -> Floats:
    """Eq. 7: Pr(D|v)."""
    no_less_likely = veracity[:, None] >= veracity
    correct = (provides * veracity) @ no_less_likely
    given_value: Floats = ((history * trust)[:, None] + correct) / (history + provides.sum(axis=1))[:, None]
    return given_value


def _veracity(provides: NDArray[np.bool_], trust: Floats, given_value: Floats) -> Floats:
    """Eq. 3 and 4: Pr(v)."""
    trust, given_value = np.clip(trust, _MARGIN, 1 - _MARGIN)[:, None], np.maximum(given_value, _MARGIN)
    given_source = np.where(provides, trust, 1 - trust)
    log_veracity = (given_value * np.log(given_source * trust / given_value)).sum(axis=0)
    veracity: Floats = np.exp(np.minimum(log_veracity, -_MARGIN))
    return veracity


def _normalise(veracity: Floats, votes: NDArray[np.int_]) -> Floats:
    """Eq. 5."""
    logits = -votes * np.log1p(-veracity) / TEMPERATURE
    weights: Floats = np.exp(logits - logits.max())
    return weights / float(weights.sum())
