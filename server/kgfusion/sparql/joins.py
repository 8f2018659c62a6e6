"""Finds, for each row of one side of a join, the rows of the other side that agree with it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain

from kgfusion.query.nodes import Node
from kgfusion.sparql.budget import Budget
from kgfusion.sparql.comparison import Same
from kgfusion.sparql.rows import Nodes, Row


class Partners:
    """The other side is evaluated again with the row's values put in. Where it takes none, it is kept."""

    def __init__(
        self, evaluate: Callable[[Row, Nodes], Iterator[Row]], pushable: set[str], same: Same, budget: Budget
    ) -> None:
        self._evaluate, self._pushable, self._same, self._budget = evaluate, pushable, same, budget
        self._kept: tuple[Hashable, _Table] | None = None

    def __call__(self, row: Row) -> Iterator[Row]:
        self._budget.check()
        others: Iterable[Row]
        if pushed := {name: node for name, node in row.nodes.items() if name in self._pushable}:
            others = self._evaluate(row, pushed)
        else:
            names = [(name, node.identity) for name, node in row.names.items()]
            if self._kept is None or self._kept[0] != tuple(names):
                self._kept = tuple(names), _Table(self._evaluate(row, {}), self._budget)
            others = self._kept[1].candidates(row)
        for other in others:
            self._budget.check()
            for name, node in other.nodes.items():
                if name in row.nodes and name not in pushed and not self._same(row.nodes[name], node):
                    break
            else:
                yield other


class _Table:
    """Rows that are read as they are first needed, and indexed once they have all been."""

    def __init__(self, rows: Iterator[Row], budget: Budget) -> None:
        self._unread: Iterator[Row] | None = rows
        self._budget = budget
        self._rows: list[Row] = []
        self._indexes: dict[str, dict[str, dict[Hashable, list[Row]]]] = {}

    def candidates(self, row: Row) -> Iterable[Row]:
        if self._unread:
            return self._reading(self._unread)
        name = next((name for name in row.nodes if self._rows and name in self._rows[0].nodes), None)
        if name is None:
            return self._rows
        node = row.nodes[name]
        # Keys compare only within a sort: an entity may be the same as a value that names it.
        return chain.from_iterable(
            by_key.get(node.key, ()) if sort == _sort(node) else chain.from_iterable(by_key.values())
            for sort, by_key in self._index(name).items()
        )

    def _reading(self, unread: Iterator[Row]) -> Iterator[Row]:
        yield from self._rows.copy()
        for row in unread:
            self._rows.append(row)
            self._budget.hold(len(self._rows))
            yield row
        self._unread = None

    def _index(self, name: str) -> dict[str, dict[Hashable, list[Row]]]:
        if name not in self._indexes:
            index = self._indexes[name] = defaultdict(lambda: defaultdict(list))
            for row in self._rows:
                node = row.nodes.get(name)
                index[_sort(node) if node else "unbound"][node.key if node else None].append(row)
        return self._indexes[name]


def _sort(node: Node) -> str:
    if not node.fused:
        return "term"
    return "value" if node.style else "thing"
