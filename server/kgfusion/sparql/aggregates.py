"""Folds the rows of one group, one at a time."""

from collections.abc import Hashable
from decimal import Decimal

from rdflib import Literal
from rdflib.plugins.sparql.parserutils import CompValue

from kgfusion.query.nodes import Node, term_node
from kgfusion.query.rdf_terms import TermKind, literal
from kgfusion.query.results import Evidence
from kgfusion.query.solver import Support, weigh
from kgfusion.sparql.budget import Budget
from kgfusion.sparql.comparison import meant, sort_key
from kgfusion.sparql.conversion import from_rdflib
from kgfusion.sparql.rows import Row

MAX_GROUP_EVIDENCE = 100
"""Claims kept for a group, which may have millions."""


class Aggregate:
    def __init__(self, written: CompValue, separator: str, budget: Budget) -> None:
        self._name, self._separator, self._budget = written.name.removeprefix("Aggregate_"), separator, budget
        self._seen: set[Hashable] | None = set() if written.distinct else None
        self._count = self._length = 0
        self._sum: int | float | Decimal = 0
        self._chosen: Node | None = None
        self._texts: list[str] = []
        self._failed = False

    def add(self, node: Node | None, mark: Hashable) -> None:
        """`mark` is what DISTINCT compares. It is None, with the node, where the expression had no value."""
        if mark is None:
            self._failed = self._failed or self._name in ("Sum", "Avg", "GroupConcat")
            return
        if self._seen is not None:
            if mark in self._seen:
                return
            self._seen.add(mark)
            self._budget.hold(len(self._seen))
        self._count += 1
        if node and not self._failed:
            self._fold(node)

    def result(self) -> Node | None:
        if self._failed:
            return None
        if self._name == "GroupConcat":
            return term_node(literal(self._separator.join(self._texts)))
        if self._name not in ("Count", "Sum", "Avg"):
            return self._chosen
        number = self._count if self._name == "Count" else self._sum
        if self._name == "Avg" and self._count:
            number = number / self._count if isinstance(number, float) else Decimal(number) / self._count
        return term_node(from_rdflib(Literal(number)))

    def _fold(self, node: Node) -> None:
        if self._name in ("Sum", "Avg"):
            number = meant(node).toPython()
            if isinstance(number, bool) or not isinstance(number, int | float | Decimal):
                self._failed = True
            elif isinstance(number, float) or isinstance(self._sum, float):
                self._sum = float(self._sum) + float(number)
            else:
                self._sum += number
        elif self._name == "GroupConcat":
            self._failed = node.term.kind is TermKind.BLANK
            self._texts.append(node.label if node.fused else node.term.text)
            self._length += (added := len(self._texts[-1]) + len(self._separator))
            self._budget.compute(added)
            self._budget.fit(self._length)
        elif self._chosen is None:
            self._chosen = node
        elif self._name in ("Min", "Max"):
            self._chosen = (min if self._name == "Min" else max)(self._chosen, node, key=sort_key)


class GroupSupport:
    """A group is as certain as its least certain row."""

    def __init__(self) -> None:
        self._veracity: float | None = None
        self._evidence: list[Evidence] = []

    def add(self, row: Row) -> None:
        veracity, evidence = weigh(row.support)
        if veracity is not None:
            self._veracity = veracity if self._veracity is None else min(veracity, self._veracity)
        self._evidence += evidence[: MAX_GROUP_EVIDENCE - len(self._evidence)]

    def result(self) -> Support:
        return Support(self, self._veracity, tuple(dict.fromkeys(self._evidence)))
