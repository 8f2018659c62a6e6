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


def mark(node: Node | None) -> Hashable:
    """Equal for the nodes that DISTINCT and GROUP BY take for one."""
    if node is None:
        return None
    return node.identity if node.entity else node.key
