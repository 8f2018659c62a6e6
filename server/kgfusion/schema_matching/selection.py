"""Which column to ask the user about next (the paper's section IV-E2)."""

from enum import StrEnum

import numpy as np

from kgfusion.schema_matching.matcher import Ranking
from kgfusion.schema_matching.profiles import Profile


class Selection(StrEnum):
    ANCHOR = "anchor"
    """The least confident key, and once the keys are labelled the least confident of the rest."""
    LEAST_CONFIDENT = "least-confident"
    RANDOM = "random"


DEFAULT_SELECTION = Selection.ANCHOR


def questions(ranking: Ranking, source: Profile, selection: Selection) -> list[int]:
    """The source columns that are still open, the most informative first."""
    labels = ranking.labels
    open_ = np.flatnonzero(~(labels.matched | labels.unmatched))
    if selection is Selection.RANDOM:
        order = np.random.default_rng(len(open_)).permutation(len(open_))
    else:
        later = ~source.is_key[open_] & (selection is Selection.ANCHOR)
        order = np.lexsort((ranking.shares[open_].max(1), later))
    return [int(row) for row in open_[order]]
