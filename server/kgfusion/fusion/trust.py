"""Trustworthiness at three levels, each the prior of the next: sources of a size, a source, one relation."""

from collections.abc import Sequence

import numpy as np

from kgfusion.fusion.knowledge import Knowledge, Standing
from kgfusion.fusion.tally import Counts, Floats

# Trust before any evidence, for a source with one claim and for one with eight or more.
FIRST_TRUST = (0.7, 0.8)
# What a source with every field empty would lose of that.
INCOMPLETENESS_COST = 0.1
# How many checked claims outweigh each prior. The user's is the paper's initial H.
SIZE_STRENGTH, SOURCE_STRENGTH, RELATION_STRENGTH, USER_STRENGTH = 30.0, 6.0, 12.0, 50.0

_UNKNOWN = Standing()


class Trust:
    """The trustworthiness of each of a row of sources, on each one's relation."""

    def __init__(
        self, sources: Sequence[int], relations: Sequence[str], knowledge: Knowledge, pooled: bool = False
    ) -> None:
        standing = [knowledge.standing.get(source, _UNKNOWN) for source in sources]
        sizes = [min(claims.bit_length() // 2, 5) for claims, _, _ in standing]  # Bands of a factor of four.
        self._first = FIRST_TRUST[0] + (FIRST_TRUST[1] - FIRST_TRUST[0]) / 2 * np.minimum(sizes, 2)
        self._handicap = np.array([1 - INCOMPLETENESS_COST * (1 - s.completeness) for s in standing])
        self._set = np.array([np.nan if s.prior is None else s.prior for s in standing])
        self._unset = np.isnan(self._set)
        self._strength = np.where(self._unset, SOURCE_STRENGTH, USER_STRENGTH)
        self.by_size = Counts([("size", size) for size in sizes], knowledge.tally, pooled)
        self.by_source = Counts([("right", source) for source in sources], knowledge.tally, pooled)
        self.by_relation = Counts(
            [("right", *cell) for cell in zip(sources, relations, strict=True)], knowledge.tally, pooled
        )

    def overall(self) -> Floats:
        prior = self.by_size.rate(self._first, SIZE_STRENGTH) * self._handicap
        return self.by_source.rate(np.where(self._unset, prior, self._set), self._strength)

    def on_relation(self) -> Floats:
        return self.by_relation.rate(self.overall(), np.maximum(self._strength, RELATION_STRENGTH))
