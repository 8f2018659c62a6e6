"""Expected counts of successes in trials: the form that all learned trust takes."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Key = tuple[str | int, ...]
"""What is counted, and of whom: `("right", source)`, `("right", source, relation)`, and so on."""
Tally = Mapping[Key, tuple[float, float]]

_NONE = (0.0, 0.0)


def combined(*tallies: Tally) -> dict[Key, tuple[float, float]]:
    total = dict(tallies[0])
    for tally in tallies[1:]:
        for key, (successes, trials) in tally.items():
            before = total.get(key, _NONE)
            total[key] = (before[0] + successes, before[1] + trials)
    return total


class Counts:
    """For each of a row of elements, the counts under its key: those of history plus those of a batch.

    When pooled, elements with one key share the batch's counts. Otherwise each sees its own alone, so that
    items fused together get the answers that they would get apart.
    """

    def __init__(self, keys: Sequence[Key], history: Tally, pooled: bool = False) -> None:
        self._keys: dict[Key, int] = {}
        self._group = None
        if pooled:
            self._group = np.array([self._keys.setdefault(key, len(self._keys)) for key in keys], np.intp)
        self._past = np.array([history.get(key, _NONE) for key in (self._keys if pooled else keys)])
        self._past = self._past.reshape(-1, 2).T
        self._now = np.zeros_like(self._past)
        self.successes, self.trials = self._spread()

    def observe(self, successes: Floats, trials: Floats) -> None:
        """Replaces the batch's counts."""
        for row, counts in enumerate((successes, trials)):
            self._now[row] = (
                counts if self._group is None else np.bincount(self._group, counts, len(self._keys))
            )
        self.successes, self.trials = self._spread()

    def rate(self, prior: Floats | float, strength: Floats | float) -> Floats:
        """The posterior mean, under a Beta prior worth `strength` trials. This is the paper's Eq. 7."""
        rate: Floats = (self.successes + strength * prior) / (self.trials + strength)
        return rate

    def observed(self) -> dict[Key, tuple[float, float]]:
        """The pooled batch's counts."""
        return {
            key: (round(successes, 3), round(trials, 3))
            for key, successes, trials in zip(self._keys, *self._now.tolist(), strict=True)
            if trials >= 1e-3
        }

    def _spread(self) -> tuple[Floats, Floats]:
        successes, trials = self._past + self._now
        return (successes, trials) if self._group is None else (successes[self._group], trials[self._group])
