"""Evaluates rdflib's algebra, lazily, so that LIMIT stops the work.

rdflib's own operators cannot stand in: they join by equal terms where the fused graph joins by meaning, drop
a row's evidence, cannot be stopped, and lose duplicates in joins.
"""

import heapq
import sys
from collections.abc import Callable, Hashable, Iterator
from functools import cmp_to_key
from itertools import chain, islice
from typing import Any, TypeVar

from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.term import Identifier

from kgfusion import limits
from kgfusion.query.nodes import Node
from kgfusion.query.requests import Variable
from kgfusion.query.solver import Edges, Slot, Triple, solve
from kgfusion.sparql.aggregates import Aggregate, GroupSupport
from kgfusion.sparql.budget import Budget
from kgfusion.sparql.comparison import sort_key
from kgfusion.sparql.dataset import Dataset
from kgfusion.sparql.expressions import Expressions
from kgfusion.sparql.joins import Partners
from kgfusion.sparql.parsing import Query
from kgfusion.sparql.rows import Marks, Nodes, Row, Scope
from kgfusion.sparql.scopes import in_scope, is_anchored, name_of, pushable

T = TypeVar("T")


class Operators:
    """Each operator takes a part of the algebra, and values `given` for some of its pushable variables."""

    def __init__(self, query: Query, dataset: Dataset, budget: Budget) -> None:
        self._dataset, self._budget = dataset, budget
        self.expressions = Expressions(query, budget, dataset.same, lambda p, scope: self.rows(p, {}, scope))
        self._analysed: dict[tuple[object, int], set[str]] = {}
        self._operators: dict[str, Callable[[CompValue, Nodes, Scope], Iterator[Row]]] = {
            "BGP": self._pattern,
            "Graph": self._graph,
            "values": self._values,
            "Join": self._join,
            "LeftJoin": self._left_join,
            "Minus": self._minus,
            "Union": self._union,
            "Filter": self._filter,
            "Extend": self._extend,
            "AggregateJoin": self._aggregate,
            "OrderBy": self._order,
            "Project": self._project,
            "Distinct": self._distinct,
            "Reduced": self._distinct,
            "Slice": self._slice,
        }

    def rows(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        if not isinstance(part, CompValue):  # VALUES with no rows.
            return iter(())
        if part.name in ("ToMultiSet", "Group"):
            return self.rows(part["p"], given, scope)
        return self._operators[part.name](part, given, scope)

    def _pattern(self, part: CompValue, given: Nodes, scope: Scope, source: str = "") -> Iterator[Row]:
        if not part["triples"]:
            yield Row({})
        if not (part["triples"] and scope.graph):
            return
        known, fused = {**scope.outer, **given}, self._dataset.fused

        def slot(term: Identifier) -> Variable | Node:
            name = name_of(term)
            return self.expressions.constant(term) if name is None else known.get(name) or Variable(name)

        def subject(term: Identifier) -> Slot:
            node = slot(term)
            # In exact mode, a variable that holds a string is a literal like any other.
            if isinstance(node, Node) and node.is_name and (fused or name_of(term) is None):
                return scope.names.get(node.label, node.label)
            return node

        names = {name for term, _, _ in part["triples"] if isinstance(name := subject(term), str)}
        triples = [
            Triple(
                subject(s),
                slot(p),
                subject(o) if scope.graph is fused and subject(o) in names else slot(o),
                Variable(source) if source else None,
            )
            for s, p, o in part["triples"]
        ]
        for found in solve(scope.graph, triples, self._budget.check):
            nodes = {key.name: node for key, node in found.nodes.items() if isinstance(key, Variable)}
            named = {key: node for key, node in found.nodes.items() if isinstance(key, str) and node.fused}
            yield Row({**given, **nodes}, found.support, named)

    def _graph(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        dataset, inner, name = self._dataset, part["p"], name_of(part["term"])
        within = self._only(inner, given)
        graphs: Iterator[tuple[Node, Edges | None]]
        if name is None:
            node = self.expressions.constant(part["term"])
            dataset.require(node.term)
            graphs = iter([(node, dataset.named(node.term))])
        elif known := given.get(name) or scope.outer.get(name):
            graphs = iter([(known, dataset.named(known.term))])
        elif inner.name == "BGP" and inner["triples"]:  # One search, however many sources there are.
            yield from self._pattern(inner, within, scope._replace(graph=dataset.all_named), name)
            return
        else:
            graphs = dataset.each_named()
        for node, graph in graphs:
            self._budget.check()
            for row in self.rows(inner, within, scope._replace(graph=graph)) if graph else ():
                if name is None:
                    yield row
                elif row.nodes.get(name, node).joins(node):
                    yield row._replace(nodes={**row.nodes, name: node})

    def _values(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        for written in part["res"]:
            self._budget.check()
            constant = self.expressions.constant
            nodes = {str(name): constant(v) for name, v in written.items() if isinstance(v, Identifier)}
            if all(self._dataset.same(scope.outer.get(name, node), node) for name, node in nodes.items()):
                yield Row(nodes)

    def _join(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        first, second = part["p1"], part["p2"]
        if self._goes_first(second, first, {*given, *scope.outer}):
            first, second = second, first
        partners = self._partners(second, given, scope)
        taken = self._only(first, given)
        for row in self.rows(first, taken, scope):
            # A value that only the second side could be given must still agree with what the first binds.
            late = {name: node for name, node in given.items() if name in row.nodes and name not in taken}
            if all(self._dataset.same(row.nodes[name], node) for name, node in late.items()):
                agreed = _merged(Row(late), row) if late else row
                yield from (_merged(agreed, other) for other in partners(agreed))

    def _goes_first(self, one: CompValue, other: CompValue, known: set[str]) -> bool:
        """Whether `one` can narrow `other`, and is better placed to than the reverse."""
        if self._of(pushable, other).isdisjoint(self._of(in_scope, one)):
            return False
        if self._of(pushable, one).isdisjoint(self._of(in_scope, other)):
            return True
        return is_anchored(one, known) and not is_anchored(other, known)

    def _left_join(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        partners = self._partners(part["p2"], {}, scope)
        for row in self.rows(part["p1"], given, scope):
            extended = False
            for merged in (_merged(row, other) for other in partners(row)):
                if self.expressions.holds(part["expr"], merged, scope):
                    extended = True
                    yield merged
            if not extended:
                yield row

    def _minus(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        partners, shared = self._partners(part["p2"], {}, scope), self._of(in_scope, part["p2"])
        for row in self.rows(part["p1"], given, scope):
            others = () if shared.isdisjoint(row.nodes) else partners(row)
            if all(other.nodes.keys().isdisjoint(row.nodes) for other in others):
                yield row

    def _partners(self, part: CompValue, given: Nodes, scope: Scope) -> Partners:
        def evaluate(row: Row, pushed: Nodes) -> Iterator[Row]:
            within = scope._replace(names={**scope.names, **row.names})
            return self.rows(part, {**self._only(part, given), **pushed}, within)

        return Partners(evaluate, self._of(pushable, part), self._dataset.same, self._budget)

    def _union(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        return chain.from_iterable(self.rows(part[side], given, scope) for side in ("p1", "p2"))

    def _filter(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        holds, condition = self.expressions.holds, part["expr"]
        return (row for row in self.rows(part["p"], given, scope) if holds(condition, row, scope))

    def _extend(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        name, expression = str(part["var"]), part["expr"]
        for row in self.rows(part["p"], given, scope):
            node = self.expressions.value(expression, row, scope)
            yield row._replace(nodes={**row.nodes, name: node}) if node else row

    def _aggregate(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        value, grouping, written = self.expressions.value, part["p"].expr or [], part["A"]
        separators = [
            self.expressions.constant(a["separator"]).label if "separator" in a else " " for a in written
        ]
        groups: dict[Hashable, tuple[Nodes, list[Aggregate], GroupSupport]] = {}
        marks = Marks()

        def start(key: list[Node | None]) -> tuple[Nodes, list[Aggregate], GroupSupport]:
            self._budget.hold(len(groups))
            nodes = {name: n for e, n in zip(grouping, key, strict=True) if n and (name := name_of(e))}
            return (
                nodes,
                [Aggregate(*pair, self._budget) for pair in zip(written, separators, strict=True)],
                GroupSupport(),
            )

        if not grouping:
            groups[()] = start([])
        for row in self.rows(part["p"], given, scope):
            key = [value(expression, row, scope) for expression in grouping]
            if (group := tuple(marks.of(node, f"key {n}") for n, node in enumerate(key))) not in groups:
                groups[group] = start(key)
            _, aggregates, support = groups[group]
            support.add(row)
            for aggregate, each in zip(aggregates, written, strict=True):
                if isinstance(each["vars"], CompValue | Identifier):
                    node = value(each["vars"], row, scope)
                    aggregate.add(node, marks.of(node, each["res"]) if each.distinct else node)
                else:
                    aggregate.add(None, marks.of_row(row) if each.distinct else ())
        for nodes, aggregates, support in groups.values():
            self._budget.check()
            results = {
                str(w["res"]): node for w, a in zip(written, aggregates, strict=True) if (node := a.result())
            }
            yield Row({**nodes, **results}, (support.result(),))

    def _order(self, part: CompValue, given: Nodes, scope: Scope, wanted: int = sys.maxsize) -> Iterator[Row]:
        conditions = [
            (condition["expr"], -1 if condition.order == "DESC" else 1) for condition in part["expr"]
        ]

        def compare(one: tuple[list[Any], Row], other: tuple[list[Any], Row]) -> int:
            self._budget.check()
            for x, y, (_, direction) in zip(one[0], other[0], conditions, strict=True):
                if x != y:
                    return direction if x > y else -direction
            return 0

        def keyed(row: Row) -> tuple[list[Any], Row]:
            self._budget.check()
            return [
                sort_key(self.expressions.value(expression, row, scope)) for expression, _ in conditions
            ], row

        rows = self.rows(part["p"], given, scope)
        if wanted > limits.HELD_ROWS.value:  # Counted before any is sorted, so that a refusal comes sooner.
            ordered = sorted(map(keyed, list(self._held(rows))), key=cmp_to_key(compare))[:wanted]
        else:
            ordered = heapq.nsmallest(wanted, map(keyed, rows), key=cmp_to_key(compare))
        for _, row in ordered:
            self._budget.check()
            yield row

    def _project(
        self, part: CompValue, given: Nodes, scope: Scope, wanted: int = sys.maxsize
    ) -> Iterator[Row]:
        kept, inner = self._of(in_scope, part), part["p"]
        scope = scope._replace(outer={name: node for name, node in scope.outer.items() if name in kept})
        ordered = inner.name == "OrderBy"
        for row in self._order(inner, given, scope, wanted) if ordered else self.rows(inner, given, scope):
            yield row._replace(nodes={name: node for name, node in row.nodes.items() if name in kept})

    def _distinct(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        seen, marks = set[Hashable](), Marks()
        for row in self.rows(part["p"], given, scope):
            if (mark := marks.of_row(row)) not in seen:
                seen.add(mark)
                self._budget.hold(len(seen))
                yield row

    def _slice(self, part: CompValue, given: Nodes, scope: Scope) -> Iterator[Row]:
        start = min(part["start"], sys.maxsize)
        stop = min(start + part["length"], sys.maxsize) if "length" in part else sys.maxsize
        inner = part["p"]
        rows = (
            self._project(inner, given, scope, stop)
            if inner.name == "Project"
            else self.rows(inner, given, scope)
        )
        return islice(rows, start, stop)

    def _held(self, items: Iterator[T]) -> Iterator[T]:
        for count, item in enumerate(items, 1):
            self._budget.hold(count)
            yield item

    def _only(self, part: CompValue, given: Nodes) -> Nodes:
        return {name: node for name, node in given.items() if name in self._of(pushable, part)}

    def _of(self, analyse: Callable[[CompValue], set[str]], part: CompValue) -> set[str]:
        if (key := (analyse, id(part))) not in self._analysed:
            self._analysed[key] = analyse(part)
        return self._analysed[key]


def _merged(row: Row, other: Row) -> Row:
    """Of two nodes that join, the one that the sources gave is kept, and not the query's own spelling."""
    nodes = {**other.nodes, **row.nodes}
    if len(nodes) < len(other.nodes) + len(row.nodes):
        nodes.update(
            (name, node) for name, node in other.nodes.items() if node.fused and not nodes[name].fused
        )
    names = {**row.names, **other.names} if other.names else row.names
    return Row(nodes, row.support + other.support, names)
