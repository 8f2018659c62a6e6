"""Solves a pattern of several triples.

Index look-ups walk outwards from the most selective triple, a few edges at a time, and VF2 finds the
solutions among the edges reached. The edges are fused facts or raw claims.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple, Protocol

from kgfusion import limits
from kgfusion.errors import LimitExceededError
from kgfusion.matching.structure import Binding, solutions
from kgfusion.query.nodes import Node
from kgfusion.query.requests import Variable
from kgfusion.query.results import Evidence
from kgfusion.query.scan import batches

# Edges of one triple handed to VF2 at a time. Its cost grows with the square of the graph.
EDGES_AT_ONCE = 16
# Records counted to see how selective a value is. Counting them costs as much as fusing a few.
COUNTED = 10_000

Unknown = Variable | str
"""A string is a name. Like a variable, it stands for one entity throughout a solution."""
Slot = Unknown | Node
Bound = Mapping[Slot, Sequence[Node]]
"""What each unknown may still be."""


class Triple(NamedTuple):
    subject: Slot
    relation: Variable | Node
    object: Slot
    source: Variable | None = None
    """For raw claims: bound to the source that makes the claim."""


class Support(NamedTuple):
    """One thing that a solution rests on. Those with one key count once."""

    key: Hashable
    veracity: float | None
    """None for a raw claim, which nothing has judged."""
    evidence: tuple[Evidence, ...] = ()


class Edge(NamedTuple):
    nodes: tuple[Node, ...]
    """In the order of the triple's slots."""
    support: Support


class Found(NamedTuple):
    nodes: dict[Unknown, Node]
    support: tuple[Support, ...]


class Edges(Protocol):
    """A graph, as the solver reads it."""

    def named(self, name: str, triples: Sequence[Triple], fits: Callable[[Node], bool]) -> list[Node]:
        """What a name stands for. `fits` tells whether the triples have a solution with one choice."""

    def cost(self, triple: Triple, bound: Bound) -> tuple[int, int]:
        """Of an unknown subject: 1 to look a value up or 2 to scan, and the records reached."""

    def edges(self, triple: Triple, bound: Bound, triples: Sequence[Triple]) -> Iterator[Edge]:
        """The edges that match the triple's constants, and at least all that agree with `bound`."""


def solve(graph: Edges, triples: Sequence[Triple], check: Callable[[], None]) -> Iterator[Found]:
    check_size(len(triples))
    return _Search(graph, triples, check).run()


def check_size(triples: int) -> None:
    if triples > limits.PATTERN_TRIPLES.value:
        raise LimitExceededError(f"a pattern may have {limits.PATTERN_TRIPLES} at most")


def choices(slot: Slot, bound: Bound) -> Sequence[Node] | None:
    """None while the slot may be anything."""
    return [slot] if isinstance(slot, Node) else bound.get(slot)


def weigh(support: Iterable[Support]) -> tuple[float | None, tuple[Evidence, ...]]:
    """The probability that all of the support holds, and its evidence."""
    distinct = {part.key: part for part in support}.values()
    judged = [part.veracity for part in distinct if part.veracity is not None]
    return prod(judged) if judged else None, tuple(claim for part in distinct for claim in part.evidence)


class _Search:
    def __init__(self, graph: Edges, triples: Sequence[Triple], check: Callable[[], None]) -> None:
        self._graph, self._triples, self._check = graph, triples, check

    def run(self) -> Iterator[Found]:
        names = list(dict.fromkeys(t.subject for t in self._triples if isinstance(t.subject, str)))
        bound: dict[Slot, Sequence[Node]] = {}
        for name in names:

            def fits(node: Node, name: str = name) -> bool:
                return any(
                    self._extend(list(self._triples), {**self._open(names), **bound, name: [node]}, [])
                )

            bound[name] = self._graph.named(name, self._triples, fits)
            if not bound[name]:
                return
        yield from self._extend(list(self._triples), bound, [])

    def _open(self, names: Sequence[str]) -> Bound:
        """All that each name may stand for, before any is chosen."""
        return {name: self._graph.named(name, (), lambda _: True) for name in names}

    def _extend(
        self, left: list[Triple], bound: Bound, reached: list[tuple[Triple, list[Edge]]]
    ) -> Iterator[Found]:
        if not left:
            yield from self._solutions(reached)
            return
        triple = self._most_selective(left, bound)
        rest = left.copy()
        rest.remove(triple)
        for edges in batches(self._agreeing(triple, bound), EDGES_AT_ONCE):
            narrowed = dict(bound)
            for place, slot in _unknowns(triple):
                nodes = (edge.nodes[place] for edge in edges)
                narrowed[slot] = list({(node.key, node.identity): node for node in nodes}.values())
            yield from self._extend(rest, narrowed, [*reached, (triple, edges)])

    def _most_selective(self, left: list[Triple], bound: Bound) -> Triple:
        """Subjects in hand come first, and of those the ones that only check."""
        if in_hand := [triple for triple in left if choices(triple.subject, bound) is not None]:
            return min(in_hand, key=lambda triple: choices(triple.object, bound) is None)
        return left[0] if len(left) == 1 else min(left, key=lambda triple: self._graph.cost(triple, bound))

    def _agreeing(self, triple: Triple, bound: Bound) -> Iterator[Edge]:
        unknowns = _unknowns(triple)
        allowed = [(place, {node.key for node in bound[slot]}) for place, slot in unknowns if slot in bound]
        repeated = [(place, first) for place, slot in unknowns if (first := triple.index(slot)) != place]
        self._check()
        for edge in self._graph.edges(triple, bound, self._triples):
            nodes = edge.nodes
            if all(nodes[place].key in keys for place, keys in allowed) and all(
                nodes[place].joins(nodes[first]) for place, first in repeated
            ):
                yield edge

    def _solutions(self, reached: Sequence[tuple[Triple, list[Edge]]]) -> Iterator[Found]:
        unknowns = [_unknowns(triple) for triple, _ in reached]
        candidates: list[list[Binding]] = [
            [{slot: edge.nodes[place].key for place, slot in slots} for edge in edges]
            for slots, (_, edges) in zip(unknowns, reached, strict=True)
        ]
        for choice in solutions(candidates):
            self._check()
            chosen = [edges[index] for (_, edges), index in zip(reached, choice, strict=True)]
            if (nodes := _bindings(unknowns, chosen)) is not None:
                doubts = (
                    Support(("meant", node.identity), node.certainty)
                    for edge in chosen
                    for node in edge.nodes
                    if node.certainty < 1
                )
                yield Found(nodes, (*(edge.support for edge in chosen), *doubts))


def _unknowns(triple: Triple) -> list[tuple[int, Unknown]]:
    return [(place, slot) for place, slot in enumerate(triple) if isinstance(slot, Variable | str)]


def _bindings(
    unknowns: Sequence[list[tuple[int, Unknown]]], edges: Sequence[Edge]
) -> dict[Unknown, Node] | None:
    """None where equal keys turn out to be namesakes'."""
    nodes: dict[Unknown, Node] = {}
    for slots, edge in zip(unknowns, edges, strict=True):
        for place, slot in slots:
            node = edge.nodes[place]
            held = nodes.setdefault(slot, node)
            if held.identity is None and node.identity is not None:
                nodes[slot] = node
            elif node.identity not in (None, held.identity):
                return None
    return nodes
