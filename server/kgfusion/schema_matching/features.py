"""What featurizers give, and the meta-learner takes."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgfusion.schema_matching.cache import Matrix


class Feature(NamedTuple):
    name: str
    values: NDArray[Any]
    """By source and target column, or anything that broadcasts to that.

    Higher always speaks for the pair, and the range is about 1, so that one prior suits every weight.
    """
    reason: str = ""
    """What to tell a user when it is high. Empty for one that only counts against a pair."""


class Features:
    def __init__(self, features: Iterable[Feature], shape: tuple[int, int]) -> None:
        self._shape = shape
        self.features = [
            each._replace(values=np.broadcast_to(each.values.astype(np.float32, copy=False), shape))
            for each in features
        ]
        self.names = [each.name for each in self.features]

    def __add__(self, other: "Features") -> "Features":
        return Features([*self.features, *other.features], self._shape)

    def vector(self, weights: Mapping[str, float]) -> Matrix:
        """A feature that has no weight yet starts at 0, and gains one from labels."""
        return np.array([weights.get(name, 0) for name in self.names], np.float32)

    def logits(self, weights: Matrix) -> Matrix:
        total = np.zeros(self._shape, np.float32)
        for weight, feature in zip(weights, self.features, strict=True):
            if weight:
                total += weight * feature.values
        return total

    def at(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Matrix:
        """By row, candidate and feature, for one list of candidates to each row."""
        return np.stack([feature.values[rows[:, None], columns] for feature in self.features], -1)
