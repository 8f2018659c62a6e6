"""The simulated user of the paper's section V-C, and the careless one of section V-F."""

from typing import NamedTuple

import numpy as np

from benchmarks.schema_tasks import Task
from kgfusion.schema_matching.context import Labels
from kgfusion.schema_matching.learner import Weights
from kgfusion.schema_matching.selection import DEFAULT_SELECTION, Selection, questions
from kgfusion.schema_matching.suggestions import best_candidates

REVIEWED = 3


class Effort(NamedTuple):
    """Each figure is per gold column."""

    labels: float
    lists: float
    right: float


def simulate(
    task: Task, weights: Weights, selection: Selection = DEFAULT_SELECTION, noise: float = 0
) -> Effort:
    """In each round the user reviews the top 3 of every open gold column, accepting those that are right or
    else rejecting all three, and then labels one column by hand with one of its targets.

    The user is mistaken about a share `noise` of the columns, in reviewing and in labelling alike, and takes
    the wrong target with the nearest name for right. As in the paper, every column asked about has a match.
    """
    matcher, random = task.matcher, np.random.default_rng(0)
    believed = task.gold.copy()
    lures = np.where(task.gold, -1, matcher.source.name_vectors @ matcher.target.name_vectors.T).argmax(1)
    for row in random.permutation(np.flatnonzero(task.mapped))[: round(noise * task.mapped.sum())]:
        believed[row] = np.arange(matcher.shape[1]) == lures[row]
    labels, by_hand, lists = Labels.none(matcher.shape), 0, 0
    while (open_ := np.flatnonzero(task.mapped & ~labels.matched)).size:
        ranking = matcher.rank(labels, weights)
        candidates = best_candidates(ranking, REVIEWED)
        lists += len(open_)
        for row in open_:
            shown = candidates[row]
            if believed[row, shown].any():
                labels.accepted[row, shown] = believed[row, shown]
            else:
                labels.rejected[row, shown] = True
        # Those just accepted are no longer open. The order is that of the scores that were reviewed.
        asked = [row for row in questions(ranking, matcher.source, selection) if task.mapped[row]]
        for row in asked[:1]:
            labels.accepted[row, random.choice(np.flatnonzero(believed[row]))] = True
            by_hand += 1
    right = (labels.accepted & task.gold).any(1).sum()
    return Effort(*(count / task.mapped.sum() for count in (by_hand, lists, right)))
