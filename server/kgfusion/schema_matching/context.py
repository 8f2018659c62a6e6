"""What the other columns say of a pair: those that are labelled, and those that are only believed.

No feature of a column depends on its own label, so labelled columns can be trained on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kgfusion.schema_matching import keys
from kgfusion.schema_matching.cache import Matrix
from kgfusion.schema_matching.features import Feature
from kgfusion.schema_matching.profiles import Profile
from kgfusion.schema_matching.similarity import centred_cosine, equal

SHARPNESS = 4
"""The power to which a cosine is raised to make it a vote: 0.9 keeps two thirds, and 0.5 next to nothing."""

SIBLINGS, LIKE_LABEL = "its table's other columns go there", "a like column was labelled so"


@dataclass(frozen=True)
class Labels:
    """By source and target column. All of the row of a column that has no match is rejected."""

    accepted: NDArray[np.bool_]
    rejected: NDArray[np.bool_]

    @classmethod
    def none(cls, shape: tuple[int, int]) -> Self:
        return cls(np.zeros(shape, np.bool_), np.zeros(shape, np.bool_))

    @property
    def matched(self) -> NDArray[np.bool_]:
        return np.asarray(self.accepted.any(1))

    @property
    def unmatched(self) -> NDArray[np.bool_]:
        return np.asarray(self.rejected.all(1))

    @property
    def shares(self) -> Matrix:
        """Each matched column's vote, split among its targets."""
        return np.asarray(self.accepted / np.maximum(self.accepted.sum(1, keepdims=True), 1), np.float32)


class Context:
    def __init__(self, source: Profile, target: Profile) -> None:
        self._source, self._target = source, target
        others = 1 - np.eye(len(source.names), dtype=np.float32)
        same_key = _same_key(source)
        self._namesakes = np.maximum(_votes(source.name_vectors), same_key) * others
        self._kindred = _votes(source.meaning_vectors, SHARPNESS // 2) * others
        self._siblings = equal(source.table_of, source.table_of) * others
        self._same_role = np.maximum(
            _votes(target.role_vectors, 2 * SHARPNESS), equal(target.names, target.names)
        )

    def believed(self, belief: Matrix) -> Iterator[Feature]:
        """`belief` is each column's probability of each target."""
        source, target = self._source, self._target
        by_table = target.by_table(belief.T).T
        # A column that is sure of its table says more than one that many tables could take.
        share = _shares(self._siblings @ by_table**2)
        yield Feature("siblings' tables", np.sqrt(share)[:, target.table_of], SIBLINGS)
        reach = np.minimum(self._siblings @ belief, 1)
        yield Feature("taken by a sibling", -reach)
        yield Feature(
            "namesakes' roles", _mean(self._namesakes, belief) @ self._same_role, "like columns go there"
        )
        tables = _shares(source.by_table(by_table))
        both = source.is_key[:, None] & target.is_key & (source.identifies != source.table_of)[:, None]
        yield Feature(
            "keys follow tables",
            both * tables[source.identifies][:, target.identifies],
            "keys to matching tables",
        )

    def labelled(self, labels: Labels) -> Iterator[Feature]:
        target, votes, matched = self._target, labels.shares, labels.matched
        by_table = target.by_table(votes.T).T
        siblings = self._siblings @ by_table
        yield Feature("labelled tables", _shares(siblings)[:, target.table_of], SIBLINGS)
        yield Feature("labelled table", np.minimum(siblings, 1)[:, target.table_of], SIBLINGS)
        yield Feature("labelled sibling", -np.minimum(self._siblings @ votes, 1))
        roles = np.minimum(votes[matched] @ self._same_role, 1)
        for name, peers in (("namesakes", self._namesakes), ("kindred", self._kindred)):
            yield Feature(f"labels of {name}", _mean(peers[:, matched], votes[matched]), LIKE_LABEL)
            yield Feature(f"labelled roles of {name}", _mean(peers[:, matched], roles), LIKE_LABEL)
        close = (self._kindred * self._siblings)[:, matched]
        yield Feature("labels of kindred siblings", np.minimum(2 * close @ votes[matched], 1), LIKE_LABEL)
        refused = (labels.rejected & ~labels.unmatched[:, None]).astype(np.float32)
        yield Feature("rejected for namesakes", -np.minimum(self._namesakes @ refused, 1))
        yield Feature("target in use", np.minimum(votes.sum(0) - votes, 1))
        in_use = np.tile(roles.sum(0), (len(votes), 1))
        in_use[matched] -= roles
        yield Feature("role in use", np.minimum(in_use, 1))

    def joins(self, labels: Labels) -> Iterator[Feature]:
        """The paper multiplies scores by z. Here log z is a feature, so its strength is learned."""
        target = self._target
        holders = target.by_table(labels.accepted.T.astype(np.float32)) > 0
        matched = np.flatnonzero(holders.any(1)).tolist()
        penalty = np.tile(keys.new_entity_penalty(target.joins, matched), (len(labels.accepted), 1))
        for row in np.flatnonzero(holders[holders.sum(1) == 1].any(0)):
            rest = np.flatnonzero(holders.sum(1) > holders[:, row]).tolist()
            penalty[row] = keys.new_entity_penalty(target.joins, rest)
        yield Feature(
            "new entity", np.log(penalty)[:, target.table_of], "close to the tables already matched"
        )

    def have_matches(self, labels: Labels) -> Matrix:
        """From -1 to 1: whether the labelled namesakes of each column have a match, and its siblings."""
        signs = labels.matched.astype(np.float32) - labels.unmatched
        decided = signs != 0
        return np.hstack(
            [_mean(peers[:, decided], signs[decided, None]) for peers in (self._namesakes, self._siblings)]
        )


def _votes(vectors: Matrix, power: int = SHARPNESS) -> Matrix:
    votes: Matrix = np.maximum(centred_cosine(vectors, vectors), 0) ** power
    return votes


def _same_key(side: Profile) -> Matrix:
    return np.asarray(equal(side.identifies, side.identifies) * side.is_key, np.float32)


def _mean(weights: Matrix, values: Matrix) -> Matrix:
    """A weighted mean that shrinks to 0 where the weights are slight."""
    mean: Matrix = weights @ values / (weights.sum(1, keepdims=True) + 0.5)
    return mean


def _shares(counts: Matrix) -> Matrix:
    shares: Matrix = np.maximum(counts, 0) / (counts.sum(1, keepdims=True) + 0.5)
    return shares
