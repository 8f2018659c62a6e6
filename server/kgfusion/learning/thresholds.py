"""Each file's matching threshold, learned from how its inexact matches turn out (FusionQuery, Eq. 9 and 10).

Eq. 10 lowers a threshold while the matches that it lets in raise the source's trustworthiness, and raises it
while they lower it. Eq. 9's gradient is always positive, so it sets the pace of that descent and the sign
alone sets where it rests. The resting point is computed directly, which frees it from the order of questions.
"""

from collections.abc import Collection, Iterable

from kgfusion.fusion.tally import Tally, combined
from kgfusion.matching.entities import Thresholds, Trial
from kgfusion.matching.name_scores import CUT, DECORATED, DOUBTFUL, QUALIFIED, RESPELT, SHORTENED

# Where a threshold can rest. Typing slips always match: trials compare sources, and say nothing of askers.
GRADES = (RESPELT, SHORTENED, CUT, DOUBTFUL)
# A wrong answer is worse than none, so a grade must be right twice as often as wrong.
BREAK_EVEN = 2 / 3
# How many trials outweigh a grade's own score as its chance of being right, and then the store's record.
STRENGTH = 8.0
# Lookalikes agree by chance now and then, so it takes this many trials to lower a threshold.
MIN_TRIALS = 8


def tally(trials: Iterable[Trial]) -> Tally:
    counts = (
        {("match", round(100 * score), *whose): (float(same > 0.5), 1.0)}
        for file, score, same in trials
        for whose in ((), (file,))
    )
    return combined({}, *counts)


def thresholds(counts: Tally, files: Collection[int]) -> Thresholds:
    def rate(prior: float, *key: int) -> tuple[float, float]:
        right, trials = counts.get(("match", *key), (0.0, 0.0))
        return (right + STRENGTH * prior) / (trials + STRENGTH), trials + STRENGTH

    def wary(prior: float, *key: int) -> tuple[float, float]:
        chance, weight = rate(prior, *key)
        return chance if weight >= STRENGTH + MIN_TRIALS else min(chance, prior), weight

    shared = {grade: wary(grade, round(100 * grade)) for grade in GRADES[1:]}
    return Thresholds(
        _resting_point(shared),
        {
            file: _resting_point({g: wary(prior, round(100 * g), file) for g, (prior, _) in shared.items()})
            for file in files
        },
        {
            grade: min(rate(grade, round(100 * grade))[0], QUALIFIED)
            for grade in (QUALIFIED, DECORATED, *GRADES)
        },
    )


def _resting_point(grades: dict[float, tuple[float, float]]) -> float:
    """Takes each grade's chance of being right and its weight, from the highest grade down."""
    best, gain, best_gain = GRADES[0], 0.0, 0.0
    for grade, (right, weight) in grades.items():
        gain += (right - BREAK_EVEN) * weight
        if gain > best_gain:
            best, best_gain = grade, gain
    return best
