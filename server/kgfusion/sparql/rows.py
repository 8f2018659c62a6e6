"""What flows between the operators of the algebra."""

from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from kgfusion.query.nodes import Node
from kgfusion.query.solver import Edges, Support

Nodes = Mapping[str, Node]

_NONE: Nodes = MappingProxyType({})


class Row(NamedTuple):
    nodes: Nodes
    """By variable."""
    support: tuple[Support, ...] = ()
    names: Nodes = _NONE
    """The entity that each name was taken for, so that later patterns mean the same one."""


class Scope(NamedTuple):
    """Where a part of the algebra is evaluated."""

    graph: Edges | None
    """None for an empty graph."""
    outer: Nodes = _NONE
    """Within EXISTS, the row being tested."""
    names: Nodes = _NONE


class Marks:
    """Gives equal marks to the nodes that DISTINCT and GROUP BY take for one.

    One variable may hold an entity in one row, and in another a value or a string that names it.
    """

    def __init__(self) -> None:
        self._marks: dict[Hashable, Hashable] = {}
        self._named: dict[tuple[str, str], tuple[Hashable, set[str]]] = {}
        """By variable and name, the first mark, and the sorts of node that have taken it."""

    def of(self, node: Node | None, variable: str = "") -> Hashable:
        if node is None:
            return None
        own = node.identity if node.entity else node.key
        if not (node.label and (node.fused or node.is_name)):
            return own
        sort = "entity" if node.entity else "value" if node.fused else "string"
        if (variable, own) not in self._marks:
            first, sorts = self._named.setdefault((variable, node.label), (own, set()))
            self._marks[variable, own] = own if sort in sorts else first
            sorts.add(sort)
        return self._marks[variable, own]

    def of_row(self, row: Row) -> Hashable:
        return frozenset((name, self.of(node, name)) for name, node in row.nodes.items())
