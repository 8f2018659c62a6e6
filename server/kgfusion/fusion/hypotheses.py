"""Lays items out as flat arrays, so that one question and a hundred thousand take the same code.

A hypothesis is a set of values that may be an item's whole truth. A pair is a report and a hypothesis that it
bears on. Pairs with nothing in common are left out, which keeps the work linear in the number of claims.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from kgfusion.fusion.claims import Item

# The most lists, and the most single additions to the leading list, weighed for one item.
MAX_LISTS = 24

Values = tuple[int, ...]


class Layout:
    """Each array has one element per item, report, hypothesis, pair or member (a value in a hypothesis)."""

    def __init__(self, items: Sequence[Item], domains: Mapping[str, tuple[str, ...]]) -> None:
        self.items = items
        self.hypotheses: list[Values] = []
        self.labels: list[tuple[int, str, str]] = []
        """(pair, true key, claimed key) for the items whose relation has few values."""
        self.closed: list[tuple[int, str]] = []
        """(hypothesis, key) for the same items."""
        self.sole_values: list[tuple[int, str]] = []
        """(item, key) for the hypotheses in `sole`: those of the other single-valued items."""
        sole: list[int] = []
        self._pairs: list[float] = []
        hypothesis_item: list[int] = []
        report_item: list[int] = []
        report_side: list[int] = []
        members: list[int] = []
        self.value_start = [0]
        self.hypothesis_start = [0]
        self.report_start = [0]
        lists: dict[tuple[int, Values], int] = {}
        open_ended: list[bool] = []
        unwitnessed: list[bool] = []
        for number, item in enumerate(items):
            domain = domains.get(item.relation, ())
            closed = not item.multi_valued and item.truth is None and set(item.values) <= set(domain)
            hypotheses = self._add_labels(item, domain) if closed else self._add_overlaps(item)
            for index, hypothesis in enumerate(hypotheses, len(self.hypotheses)):
                for value in hypothesis:
                    members += index, self.value_start[-1] + value
            if not closed and not item.multi_valued and item.truth is None:
                sole += range(len(self.hypotheses), len(self.hypotheses) + len(hypotheses))
                self.sole_values += ((number, key) for key in item.values)
            self.hypotheses += hypotheses
            unwitnessed += _unwitnessed(item, hypotheses)
            hypothesis_item += [number] * len(hypotheses)
            report_item += [number] * len(item.reports)
            report_side += [lists.setdefault((number, side), len(lists)) for side in _sides(item)]
            open_ended.append(not closed and item.truth is None)
            self.value_start.append(self.value_start[-1] + len(item.values))
            self.hypothesis_start.append(len(self.hypotheses))
            self.report_start.append(len(report_item))
        self.reports = [report for item in items for report in item.reports]
        self.sole = np.array(sole, np.intp)
        self.open_ended = np.array(open_ended)
        """Whether the item's truth may be something that nobody claims."""
        self.hypothesis_item = np.array(hypothesis_item)
        self.further = np.array([max(len(hypothesis) - 1, 0) for hypothesis in self.hypotheses])
        """How many values the hypothesis has beyond its first."""
        self.unwitnessed = np.array(unwitnessed)
        """Whether the hypothesis joins lists that have no value in common."""
        self.report_item = np.array(report_item)
        self.report_side = np.array(report_side)
        """Equal for the reports of one item that give the same values, or nearly."""
        self.member_hypothesis, self.member_value = np.array(members, np.intp).reshape(-1, 2).T
        pairs = np.array(self._pairs, np.float64).reshape(-1, 7).T.copy()
        self.pair_report, self.pair_hypothesis = pairs[:2].astype(np.intp)
        self.credit, self.hedges, self.shared, self.omitted, self.padded = pairs[2:]
        """How far the report bears the hypothesis out; among how many values it hedges, where only one can
        be true; and the values beyond the first that both have, that only the hypothesis has, and that only
        the report has."""

    def _add_labels(self, item: Item, domain: tuple[str, ...]) -> list[Values]:
        first = len(self.hypotheses)
        self.closed += enumerate(domain, first)
        for index, report in enumerate(item.reports, self.report_start[-1]):
            for value in report.values:
                claimed = item.values[value]
                for hypothesis, true in enumerate(domain, first):
                    self.labels.append((len(self._pairs) // 7, true, claimed))
                    self._pairs += index, hypothesis, true == claimed, len(report.values), 0, 0, 0
        return [(item.values.index(key),) if key in item.values else () for key in domain]

    def _add_overlaps(self, item: Item) -> list[Values]:
        hypotheses = _hypotheses(item)
        holding = defaultdict(list)
        for index, hypothesis in enumerate(hypotheses):
            for value in hypothesis:
                holding[value].append(index)
        lends = defaultdict(list)
        for (claimed, true), support in item.support.items():
            lends[claimed].append((true, support))
        first = len(self.hypotheses)
        overlaps: dict[Values, list[tuple[float, ...]]] = {}
        for index, (_, values, _) in enumerate(item.reports, self.report_start[-1]):
            if values not in overlaps:
                hits: dict[int, int] = {}
                credits: dict[int, float] = {}
                for value in values:
                    for h in holding.get(value, ()):
                        hits[h], credits[h] = hits.get(h, 0) + 1, 1.0
                    for true, support in lends.get(value, ()):
                        for h in holding.get(true, ()):
                            credits[h] = max(credits.get(h, 0), support)
                overlaps[values] = [
                    (first + h, credit, 1, (n := hits.get(h, 1)) - 1, len(hypotheses[h]) - n, len(values) - n)
                    if item.multi_valued
                    else (first + h, credit, len(values), 0, 0, 0)
                    for h, credit in credits.items()
                ]
            for overlap in overlaps[values]:
                self._pairs.append(index)
                self._pairs += overlap
        return hypotheses


def _sides(item: Item) -> list[Values]:
    """Each report's values, with near ones replaced by the most claimed among them."""
    if not item.support or item.multi_valued:
        return [report.values for report in item.reports]
    votes = Counter(value for report in item.reports for value in report.values)
    leader: dict[int, int] = {}
    for value, other in item.support:
        current = leader.get(value, value)
        if (votes[other], -other) > (votes[current], -current):
            leader[value] = other
    return [tuple(leader.get(value, value) for value in report.values) for report in item.reports]


def _unwitnessed(item: Item, hypotheses: Sequence[Values]) -> list[bool]:
    if not item.multi_valued or len(hypotheses) == 1:
        return [False] * len(hypotheses)
    linked = {value: {value} for value in range(len(item.values))}
    for first, *others in {report.values for report in item.reports}:
        for other in others:
            if (moved := linked[other]) is not linked[first]:
                linked[first] |= moved
                linked.update(dict.fromkeys(moved, linked[first]))
    return [not linked[hypothesis[0]].issuperset(hypothesis) for hypothesis in hypotheses]


def _hypotheses(item: Item) -> list[Values]:
    """For a list: each list given, the values with at least so many votes, and the leading list plus one."""
    if item.truth is not None:
        return [item.truth]
    if not item.multi_valued or len(item.values) == 1:
        return [(value,) for value in range(len(item.values))]
    lists = [values for values, _ in Counter(report.values for report in item.reports).most_common(MAX_LISTS)]
    votes = Counter(value for report in item.reports for value in report.values)
    levels = sorted(set(votes.values()), reverse=True)[:MAX_LISTS]
    popular = [tuple(sorted(value for value, count in votes.items() if count >= level)) for level in levels]
    others = [value for value, count in votes.most_common() if count < levels[0]][:MAX_LISTS]
    extended = [tuple(sorted((*popular[0], value))) for value in others]
    return list(dict.fromkeys((*lists, *popular, *extended)))
