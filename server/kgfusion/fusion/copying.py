"""Sources that copy one another give themselves away by sharing errors (Dong et al., 2009)."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from kgfusion.fusion.hypotheses import Layout
from kgfusion.fusion.knowledge import ANY_RELATION, Copying, Dependence
from kgfusion.fusion.tally import Floats

# Any two sources that agree may have read it in the same place, so ten are worth fewer than ten votes.
BACKGROUND_DEPENDENCE = 0.03
# Fewer shared errors than this, or a smaller share, is coincidence.
MIN_SHARED_ERRORS, MIN_SHARE = 3, 0.15
# Sources copy some fields and not others. A relation with this many contested items is judged on its own.
MIN_CONTESTED = 100
# Sources that take one side of this share of disputes start out as copiers, though not as perfect ones: so
# the larger of two such camps still has the edge.
SUSPICIOUS_AGREEMENT, SUSPICION = 0.6, 0.85
# Bounds on the relations and sources compared, and on the pairs kept.
MAX_RELATIONS, MAX_SUSPECTS, MAX_PARTNERS = 24, 1000, 64

Mask = NDArray[np.bool_]


def independence(layout: Layout, copying: Copying) -> Floats:
    """For each report, its share of a vote: k perfect copies on one side get 1/k each."""
    sides = layout.report_side
    dependence = BACKGROUND_DEPENDENCE * (np.bincount(sides)[sides] - 1.0)
    for number, item in enumerate(layout.items) if copying else ():
        if not (table := copying.get(item.relation, copying[ANY_RELATION])):
            continue
        start, end = layout.report_start[number : number + 2]
        camps: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for index, (side, report) in enumerate(
            zip(sides[start:end].tolist(), item.reports, strict=True), start
        ):
            if report.source in table:
                camps[side][report.source] = index
        for camp in camps.values():
            for source, index in camp.items() if len(camp) > 1 else ():
                partners = table[source]
                shared = sum([partners[other] for other in partners.keys() & camp.keys()])
                dependence[index] += (1 - BACKGROUND_DEPENDENCE) * shared
    shares: Floats = 1 / (1 + dependence)
    return shares


def suspect(layout: Layout) -> Copying:
    """A first guess that needs no truth: who stands together against a side that is itself corroborated.

    Without it a majority of copiers would define the truth, and so would have no errors to share.
    """
    size = np.bincount(layout.report_side)[layout.report_side]
    camps = np.bincount(layout.report_item, (size > 1) / size).round()[layout.report_item]
    return _by_relation(layout, camps > (size > 1), SUSPICIOUS_AGREEMENT, SUSPICION)


def detect(layout: Layout, right: Floats) -> Copying:
    """For each two sources: of the items that both report and either gets wrong, the share with one error."""
    best = np.maximum.reduceat(right, layout.report_start[:-1])[layout.report_item]
    leading = np.bincount(layout.report_side, right == best)[layout.report_side] > 0
    return _by_relation(layout, ~leading & (right < 0.5), MIN_SHARE, 1.0)


def _by_relation(layout: Layout, marked: Mask, least: float, weight: float) -> Copying:
    sources = np.array([report.source for report in layout.reports])
    counts = Counter(item.relation for item in layout.items if len(item.values) > 1)
    scopes = {ANY_RELATION: np.ones_like(marked)}
    for relation in sorted(counts, key=lambda relation: (-counts[relation], relation))[:MAX_RELATIONS]:
        if MIN_CONTESTED <= counts[relation] < counts.total():
            scopes[relation] = np.array([item.relation == relation for item in layout.items])[
                layout.report_item
            ]
    return {
        relation: _shared(
            sources[rows], layout.report_item[rows], layout.report_side[rows], marked[rows], least, weight
        )
        for relation, rows in scopes.items()
    }


def _shared(
    sources: NDArray[np.intp],
    items: NDArray[np.intp],
    sides: NDArray[np.intp],
    marked: Mask,
    least: float,
    weight: float,
) -> Dependence:
    """Of the items that two sources report and either is marked on, the share where both are, alike."""
    from scipy.sparse import csr_array  # Slow to import, and a question never needs it.

    ids, source = np.unique(sources, return_inverse=True)
    marks = np.bincount(source, marked)
    suspects = np.argsort(-marks, kind="stable")[: min(MAX_SUSPECTS, (marks >= MIN_SHARED_ERRORS).sum())]

    def matrix(rows: Mask, columns: NDArray[np.intp]) -> csr_array:
        return csr_array((np.ones(rows.sum()), (source[rows], columns[rows])), (len(ids), columns.max() + 1))[
            suspects
        ]

    on_side, on_item, spoke = (
        matrix(marked, sides),
        matrix(marked, items),
        matrix(np.ones_like(marked), items),
    )
    both = (on_side @ on_side.T).toarray()
    exposed = (on_item @ spoke.T).toarray()
    either = exposed + exposed.T - (on_item @ on_item.T).toarray()
    share = both / (either + 2)  # The 2 keeps a handful of items from looking like proof.
    share[(both < MIN_SHARED_ERRORS) | np.eye(len(suspects), dtype=bool)] = 0
    strongest = np.sort(share, axis=1)[:, -MAX_PARTNERS:][:, :1]
    table: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for one, other in np.argwhere((share >= least) & (share >= strongest) & (share >= strongest.T)):
        table[int(ids[suspects[one]])][int(ids[suspects[other]])] = round(
            weight * float(share[one, other]), 3
        )
    return dict(table)
