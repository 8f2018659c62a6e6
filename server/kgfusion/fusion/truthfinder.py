"""TruthFinder (Yin, Han and Yu, 2008), run on one question's claims.

A source of trustworthiness t lends -ln(1 - t) to each value that it gives. A value also gains a part of the
score of each value that implies it, and a logistic function turns its score into veracity. A source's
trustworthiness is the mean veracity of its values. Historical trustworthiness is only where the iteration
starts.
"""

import math
from collections.abc import Sequence
from statistics import fmean

from kgfusion.fusion.acceptance import accept
from kgfusion.fusion.claims import Fused, Item

# The paper's rho: the part of a value's score that passes to a value that it implies.
_INFLUENCE = 0.5
# The paper's gamma, which makes up for sources not being independent.
_DAMPENING = 0.3
# Full trust would lend an infinite score.
_MOST_TRUST = 1 - 1e-6
_TOLERANCE = 1e-4
_MAX_ITERATIONS = 50
# Every claimed value has a veracity above a half, so a further true value is judged by its share of the best
# score.
_SHARE_OF_BEST = 0.5


def fuse(item: Item, trust: Sequence[float], max_iterations: int = _MAX_ITERATIONS) -> Fused:
    """Iterate, at least once, until no source's trustworthiness moves."""
    for _ in range(max_iterations):
        scores = _scores(item, trust)
        veracity = tuple(1 / (1 + math.exp(-_DAMPENING * score)) for score in scores)
        before, trust = trust, [fmean(veracity[value] for value in report.values) for report in item.reports]
        if math.dist(before, trust) < _TOLERANCE:
            break
    accepted = accept(item, scores, _SHARE_OF_BEST * max(scores, default=0))
    return Fused(veracity, accepted, tuple(trust), (1.0,) * len(item.reports))


def _scores(item: Item, trust: Sequence[float]) -> list[float]:
    own = [0.0] * len(item.values)
    for report, trustworthiness in zip(item.reports, trust, strict=True):
        for value in report.values:
            own[value] -= math.log1p(-min(trustworthiness, _MOST_TRUST))
    scores = own.copy()
    for (claimed, implied), implication in item.support.items():
        if claimed != implied:
            scores[implied] += _INFLUENCE * implication * own[claimed]
    return scores
