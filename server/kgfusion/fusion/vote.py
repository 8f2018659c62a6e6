"""Majority voting: a value's veracity is the share of the reporting sources that give it."""

from collections import Counter
from collections.abc import Sequence

from kgfusion.fusion.acceptance import accept
from kgfusion.fusion.claims import Fused, Item

_MAJORITY = 0.5


def fuse(item: Item, trust: Sequence[float]) -> Fused:
    """Count the votes. Trustworthiness plays no part, and comes back unchanged."""
    votes = Counter(value for report in item.reports for value in report.values)
    veracity = tuple(votes[value] / max(len(item.reports), 1) for value in range(len(item.values)))
    return Fused(veracity, accept(item, veracity, _MAJORITY), tuple(trust), (1.0,) * len(item.reports))
