"""A ranking as a user sees it: suggestions with their reasons, and a mapping drawn from them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from kgfusion.builders.schemas.model import Column, Name, Schema
from kgfusion.schema_matching.learner import RULED_OUT
from kgfusion.schema_matching.matcher import Matcher, Ranking
from kgfusion.schema_matching.selection import DEFAULT_SELECTION, Selection, questions

DEFAULT_TOP = 3

LIKELY = 0.35
"""A column whose probability of having a match is below this is said to have none.

It is under a half because the mappings that it was fitted on leave out many true matches.
"""

ALSO_RIGHT, CLOSE_SECOND = 0.3, 0.7
"""A further target is proposed with this score, if that is also this share of the best one's."""

FALLBACK = 0.3
"""One to one, a column that loses its best target takes another only with this share of the best's score."""

MOST_REASONS = 3
TELLING, STANDING_OUT = 0.5, 1.5
"""A reason must lift the pair's logit this much over the column's average, and by this many deviations."""


class Status(StrEnum):
    PROPOSED = "proposed"
    UNLIKELY = "probably no match"
    ACCEPTED = "accepted"
    NO_MATCH = "no match"


class Presentation(NamedTuple):
    top: int = DEFAULT_TOP
    one_to_one: bool = False
    rerank: bool = False
    selection: Selection = DEFAULT_SELECTION


class Suggestion(NamedTuple):
    target: Name
    score: float
    reasons: Sequence[str]
    accepted: bool
    mapped: bool
    """It is in the mapping, as accepted or as proposed."""


class ColumnMatch(NamedTuple):
    column: Column
    status: Status
    presence: float
    suggestions: Sequence[Suggestion]
    rejected: Sequence[Name]


@dataclass(frozen=True)
class Matching:
    columns: Sequence[ColumnMatch]
    target: Schema
    unmapped: Sequence[Name]
    """The target's columns that the mapping leaves empty."""
    questions: Sequence[Name]


def best_candidates(ranking: Ranking, top: int) -> list[list[int]]:
    """For each column, all of its accepted targets, then the best of the others up to `top` in all."""
    accepted = ranking.labels.accepted
    order = np.argsort(-(ranking.scores + accepted), axis=1, kind="stable")
    lengths = np.minimum(np.maximum(accepted.sum(1), top), (ranking.logits > RULED_OUT).sum(1))
    return [row[:length].tolist() for row, length in zip(order, lengths, strict=True)]


def present(matcher: Matcher, ranking: Ranking, how: Presentation, chosen: Mapping[int, int]) -> Matching:
    """`chosen` gives the target that the LLM picked for some columns."""
    source, target, labels = matcher.source.schema, matcher.target.schema, ranking.labels
    names = [column.name for column in target.columns]
    candidates = best_candidates(ranking, how.top)
    mapped = labels.accepted | _proposed(ranking, candidates, how.one_to_one)
    reasons = _reasons(ranking, candidates)
    for row, column in chosen.items():
        reasons[row, column] = ["chosen by the LLM", *reasons[row, column]]
    matches = []
    for row, (matched, unmatched) in enumerate(zip(labels.matched, labels.unmatched, strict=True)):
        suggestions = [
            Suggestion(
                names[at],
                float(ranking.scores[row, at]),
                reasons[row, at],
                bool(labels.accepted[row, at]),
                bool(mapped[row, at]),
            )
            for at in candidates[row]
        ]
        guess = Status.PROPOSED if mapped[row].any() else Status.UNLIKELY
        status = Status.ACCEPTED if matched else Status.NO_MATCH if unmatched else guess
        rejected = [] if unmatched else [names[at] for at in np.flatnonzero(labels.rejected[row])]
        matches.append(
            ColumnMatch(source.columns[row], status, float(ranking.presence[row]), suggestions, rejected)
        )
    return Matching(
        matches,
        target,
        [names[at] for at in np.flatnonzero(~mapped.any(0))],
        [source.columns[row].name for row in questions(ranking, matcher.source, how.selection)],
    )


def _proposed(ranking: Ranking, candidates: Sequence[Sequence[int]], one_to_one: bool) -> NDArray[np.bool_]:
    labels = ranking.labels
    offered = np.zeros_like(labels.accepted)
    for row in np.flatnonzero((ranking.presence >= LIKELY) & ~labels.matched).tolist():
        offered[row, candidates[row]] = True
    scores = ranking.scores * offered
    if one_to_one:
        scores *= ~labels.accepted.any(0) & (scores >= FALLBACK * scores.max(1, keepdims=True))
        picked = np.zeros_like(offered)
        picked[linear_sum_assignment(scores, maximize=True)] = True
    else:
        picked = scores >= np.maximum(ALSO_RIGHT, CLOSE_SECOND * scores.max(1, keepdims=True))
        picked[np.arange(len(scores)), scores.argmax(1)] = True
    return picked & (scores > 0)


def _reasons(ranking: Ranking, candidates: Sequence[Sequence[int]]) -> dict[tuple[int, int], list[str]]:
    pairs = [(row, column) for row, columns in enumerate(candidates) for column in columns]
    rows, columns = np.array(pairs, np.intp).reshape(-1, 2).T
    features, weights = ranking.features, ranking.weights
    reasons = sorted({feature.reason for feature in features.features} - {""})
    strengths = np.zeros((len(pairs), len(reasons)))
    for at, reason in enumerate(reasons):
        lift = features.logits(weights * np.array([each.reason == reason for each in features.features]))
        gain = lift[rows, columns] - lift.mean(1)[rows]
        strengths[:, at] = (gain >= TELLING) * gain / (lift.std(1)[rows] + 1e-6)
    found: dict[tuple[int, int], list[str]] = defaultdict(list)
    for pair, strength in zip(pairs, strengths.tolist(), strict=True):
        best = sorted(zip(strength, reasons, strict=True), reverse=True)[:MOST_REASONS]
        found[pair] = [reason for deviations, reason in best if deviations >= STANDING_OUT]
    return found
