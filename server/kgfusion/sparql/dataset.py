"""The graphs that one query sees: the default graph, and one named graph for each source."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from kgfusion.errors import NotFoundError
from kgfusion.query.claim_edges import ClaimEdges
from kgfusion.query.fused_edges import FusedEdges
from kgfusion.query.graph import FusedGraph
from kgfusion.query.nodes import Node, entity_iri, term_node
from kgfusion.query.rdf_terms import SOURCE, Term, TermKind, own_name, source_iri
from kgfusion.query.solver import Edges


class Dataset:
    def __init__(
        self, graph: FusedGraph, exact: bool, default: Sequence[Term], named: Sequence[Term]
    ) -> None:
        """`default` and `named` are FROM and FROM NAMED. With neither, both hold every source."""
        self._graph = graph
        heard, self._named = self._loaded(default), self._loaded(named)
        if not default and not named:
            self._named = frozenset(graph.snapshot.catalog.sources)
        self.fused = None if exact else FusedEdges(graph, heard)
        self.default: Edges | None = None
        """None for an empty graph."""
        if default or not named:
            self.default = self.fused or ClaimEdges(graph, heard, None)
        # Raw claims are found by the meaning that names have among all sources.
        self._meaning = FusedEdges(graph) if heard and not exact else self.fused

    @cached_property
    def all_named(self) -> Edges | None:
        return ClaimEdges(self._graph, self._named, self._meaning) if self._named else None

    def each_named(self) -> Iterator[tuple[Node, Edges]]:
        for id in sorted(self._named):
            name = self._graph.snapshot.catalog.sources[id].name
            yield term_node(source_iri(name)), ClaimEdges(self._graph, [id], self._meaning)

    def named(self, name: Term) -> Edges | None:
        ids = self._named.intersection(self._sources(name))
        return ClaimEdges(self._graph, ids, self._meaning) if ids else None

    def require(self, name: Term) -> None:
        self._loaded([name])

    def same(self, one: Node, other: Node) -> bool:
        """Whether two nodes join."""
        return self.fused.same(one, other) if self.fused and (one.fused or other.fused) else one.joins(other)

    def resource(self, node: Node, subject: bool) -> Term | None:
        """A node as a triple of CONSTRUCT has it. RDF allows no literal as a subject."""
        if node.term.kind is not TermKind.LITERAL or not (subject or node.entity or node.record):
            return node.term
        meant = self.fused.as_entity(node) if self.fused else None
        if meant and meant.entity:
            return entity_iri(self._graph, meant.entity)
        return Term(TermKind.BLANK, f"b{node.record.id}") if node.record else None

    def _sources(self, name: Term) -> list[int]:
        return self._graph.snapshot.catalog.sources_named(own_name(SOURCE, name) or name.text)

    def _loaded(self, names: Sequence[Term]) -> frozenset[int]:
        for name in names:
            if not self._sources(name):
                raise NotFoundError(
                    f"<{name.text}> is not a loaded source: FROM and GRAPH take only those, and fetch nothing"
                )
        return frozenset(id for name in names for id in self._sources(name))
