"""Sources that copy one another give themselves away by sharing errors (Dong et al., 2009)."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from kgfusion.fusion.hypotheses import Layout
from kgfusion.fusion.knowledge import Copying
from kgfusion.fusion.tally import Floats

# Any two sources that agree may have read it in the same place, so ten of them are worth fewer than ten votes.
BACKGROUND_DEPENDENCE = 0.05
# Fewer shared errors than this, or a smaller share, is coincidence.
MIN_SHARED_ERRORS, MIN_SHARE = 3, 0.15
# Bounds on the pairs compared and kept.
MAX_SUSPECTS, MAX_PARTNERS = 2000, 64


def independence(layout: Layout, copying: Copying) -> Floats:
    """For each report, its share of a vote: k perfect copies that agree get 1/k each."""
    lists = layout.report_list
    dependence = BACKGROUND_DEPENDENCE * (np.bincount(lists)[lists] - 1.0)
    if copying:
        agreeing: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for index, (group, report) in enumerate(zip(lists.tolist(), layout.reports, strict=True)):
            if report.source in copying:
                agreeing[group][report.source] = index
        for reports in agreeing.values():
            for source, index in reports.items() if len(reports) > 1 else ():
                shared = sum(share for other, share in copying[source].items() if other in reports)
                dependence[index] += (1 - BACKGROUND_DEPENDENCE) * shared
    shares: Floats = 1 / (1 + dependence)
    return shares


def detect(layout: Layout, wrong: NDArray[np.bool_], least: float = MIN_SHARE) -> Copying:
    """For each two sources: of the items that both report and either gets wrong, the share with one error."""
    from scipy.sparse import csr_array  # Slow to import, and a question never needs it.

    ids, source = np.unique([report.source for report in layout.reports], return_inverse=True)
    errors = np.bincount(source, wrong)
    suspects = np.argsort(-errors, kind="stable")[: min(MAX_SUSPECTS, (errors >= MIN_SHARED_ERRORS).sum())]

    def marks(rows: NDArray[np.bool_], columns: NDArray[np.intp]) -> csr_array:
        shape = len(ids), columns.max() + 1
        return csr_array((np.ones(rows.sum()), (source[rows], columns[rows])), shape)[suspects]

    same_error = marks(wrong, layout.report_list)
    erred, spoke = marks(wrong, layout.report_item), marks(np.ones_like(wrong), layout.report_item)
    shared = (same_error @ same_error.T).toarray()
    exposed = (erred @ spoke.T).toarray()
    either = exposed + exposed.T - (erred @ erred.T).toarray()
    share = shared / (either + 2)  # The 2 keeps a handful of items from looking like proof.
    share[(shared < MIN_SHARED_ERRORS) | np.eye(len(suspects), dtype=bool)] = 0
    strongest = np.sort(share, axis=1)[:, -MAX_PARTNERS:][:, :1]
    copying: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for one, other in np.argwhere((share >= least) & (share >= strongest) & (share >= strongest.T)):
        copying[int(ids[suspects[one]])][int(ids[suspects[other]])] = round(float(share[one, other]), 3)
    return dict(copying)
