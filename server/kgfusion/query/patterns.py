"""Matches a pattern whose terms are plain strings and variables against the fused graph."""

from collections.abc import Collection, Iterator, Sequence

from kgfusion.errors import InvalidRequestError
from kgfusion.query.asking import check_texts
from kgfusion.query.fused_edges import FusedEdges
from kgfusion.query.graph import FusedGraph
from kgfusion.query.nodes import term_node
from kgfusion.query.rdf_terms import RELATION, Term, TermKind, literal, own_iri
from kgfusion.query.requests import TriplePattern, Variable
from kgfusion.query.results import Solution
from kgfusion.query.solver import Found, Slot, Triple, solve, weigh


def match(
    graph: FusedGraph, patterns: Sequence[TriplePattern], sources: Collection[int] = ()
) -> Iterator[Solution]:
    if not patterns:
        raise InvalidRequestError("the pattern has no triples")
    for pattern in patterns:
        check_texts((), **{part: text for part, text in vars(pattern).items() if isinstance(text, str)})
    subjects = {pattern.subject for pattern in patterns}
    iris = graph.lookups.records_with_iris([p.object for p in patterns if isinstance(p.object, str)])

    def value(term: str | Variable) -> Slot:
        if isinstance(term, Variable) or term in subjects:
            return term
        return term_node(Term(TermKind.IRI, term) if term in iris else literal(term))

    triples = [Triple(p.subject, term_node(own_iri(RELATION, p.relation)), value(p.object)) for p in patterns]
    return map(_solution, solve(FusedEdges(graph, sources), triples, graph.check))


def _solution(found: Found) -> Solution:
    bindings = {
        slot.name: node.label if node.term.kind is TermKind.BLANK else node.term.text
        for slot, node in found.nodes.items()
        if isinstance(slot, Variable)
    }
    veracity, evidence = weigh(found.support)
    return Solution(bindings, veracity or 0.0, evidence)
