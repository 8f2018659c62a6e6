"""Solves a pattern of several triples over the fused graph.

Index look-ups walk outwards from the most selective triple, a few edges at a time, and VF2 finds the solutions
among the edges reached. An edge is an accepted value, so a chain never goes on from one that lost, and each
of its links may come from another source.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from math import prod
from typing import NamedTuple, TypeVar

from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.matching.identity import Entity
from kgfusion.matching.name_scores import RESPELT, name_score
from kgfusion.matching.structure import Binding, solutions
from kgfusion.query import explanation
from kgfusion.query.asking import check_texts
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.requests import TriplePattern, Variable
from kgfusion.query.results import Solution
from kgfusion.values.lookup import keys, probe_keys

MAX_TRIPLES = 32
# Edges of one triple handed to VF2 at a time. Its cost grows with the square of the graph.
EDGES_AT_ONCE = 16
# Records looked up at a time: few, so that the first solutions come soon.
RECORDS_AT_ONCE = 64

T = TypeVar("T")
Term = str | Variable


class Node(NamedTuple):
    """What a term is bound to: an entity if the term is the subject of some triple, and otherwise a value."""

    key: Hashable
    text: str
    entity: Entity | None = None


class Edge(NamedTuple):
    subject: Node
    object: Node
    fact: Fact
    value: int


Bound = dict[Term, dict[Hashable, Node]]


def match(
    graph: FusedGraph, patterns: Sequence[TriplePattern], sources: Collection[int] = ()
) -> Iterator[Solution]:
    if not patterns:
        raise InvalidRequestError("the pattern has no triples")
    if len(patterns) > MAX_TRIPLES:
        raise LimitExceededError(f"a pattern may have {MAX_TRIPLES} triples at most")
    for pattern in patterns:
        check_texts((), **{part: text for part, text in vars(pattern).items() if isinstance(text, str)})
    return _Search(graph, patterns, sources).run()


class _Search:
    def __init__(
        self, graph: FusedGraph, patterns: Sequence[TriplePattern], sources: Collection[int]
    ) -> None:
        self._graph, self._patterns, self._sources = graph, patterns, sources
        self._subjects = {pattern.subject for pattern in patterns}

    def run(self) -> Iterator[Solution]:
        names = list(dict.fromkeys(p.subject for p in self._patterns if isinstance(p.subject, str)))
        named = {
            name: [_entity_node(entity) for entity in resolution.entities]
            for name, resolution in zip(names, self._graph.resolve(names), strict=True)
        }
        bound: Bound = {name: {node.key: node for node in nodes} for name, nodes in named.items()}
        if not names:
            yield from self._extend(list(self._patterns), bound, [])
            return
        # A name means its best-attested entity that fits the rest of the pattern.
        for node in named[names[0]][: None if len(self._patterns) > 1 else 1]:
            found = self._extend(list(self._patterns), bound | {names[0]: {node.key: node}}, [])
            if first := next(found, None):
                yield first
                yield from found
                return

    def _extend(
        self, left: list[TriplePattern], bound: Bound, reached: list[tuple[TriplePattern, list[Edge]]]
    ) -> Iterator[Solution]:
        if not left:
            yield from self._solutions(reached)
            return
        pattern = min(left, key=lambda pattern: self._cost(pattern, bound))
        rest = left.copy()
        rest.remove(pattern)
        for edges in _chunks(self._edges(pattern, bound), EDGES_AT_ONCE):
            narrowed = bound | {
                pattern.subject: {edge.subject.key: edge.subject for edge in edges},
                pattern.object: {edge.object.key: edge.object for edge in edges},
            }
            yield from self._extend(rest, narrowed, [*reached, (pattern, edges)])

    def _cost(self, pattern: TriplePattern, bound: Bound) -> tuple[int, int]:
        """Subjects in hand come first, then values to look up, and last a scan."""
        if pattern.subject in bound:
            return 0, isinstance(pattern.object, Variable) and pattern.object not in bound
        fields = self._graph.vocabulary.match(pattern.relation).fields
        if texts := self._object_texts(pattern, bound):
            probes = {key for text in texts for key in probe_keys(text)}
            return 1, len(self._graph.lookups.records_with_values(fields, probes, 1000))
        return 2, sum(self._graph.vocabulary.fields[id].claims for id in fields)

    def _edges(self, pattern: TriplePattern, bound: Bound) -> Iterator[Edge]:
        relation = self._graph.vocabulary.match(pattern.relation)
        allowed = bound.get(pattern.object)
        for entities in self._candidates(pattern, bound):
            facts = self._graph.facts([(entity, relation) for entity in entities], self._sources)
            values = [(fact, value) for fact in facts if fact for value in fact.fused.accepted]
            for (fact, value), node in zip(values, self._objects(pattern.object, values), strict=True):
                if node and (allowed is None or node.key in allowed):
                    subject = _entity_node(fact.entity)
                    if pattern.subject != pattern.object or subject.key == node.key:
                        yield Edge(subject, node, fact, value)

    def _candidates(self, pattern: TriplePattern, bound: Bound) -> Iterator[list[Entity]]:
        """The entities that may be the triple's subject."""
        if pattern.subject in bound:
            yield [node.entity for node in bound[pattern.subject].values() if node.entity]
            return
        graph = self._graph
        fields = graph.vocabulary.match(pattern.relation).fields
        if texts := self._object_texts(pattern, bound):
            records: Iterable[int] = graph.lookups.records_with_values(
                fields, {k for t in texts for k in probe_keys(t)}, -1
            )
        else:
            records = (
                id
                for field in fields
                for id in graph.reader.records_with_field(graph.vocabulary.fields[field])
            )
        seen: set[int] = set()
        for ids in _chunks((id for id in records if id not in seen), RECORDS_AT_ONCE):
            entities = []
            for entity in graph.entities_of(list(graph.lookups.records(ids).values())):
                if entity.members[0].record.id not in seen and entity.anchor not in seen:
                    entities.append(entity)
                    seen.update(member.record.id for member in entity.members)
            yield entities

    def _object_texts(self, pattern: TriplePattern, bound: Bound) -> set[str]:
        """The spellings under which the triple's object may be stored; none if it is still unknown."""
        texts = {pattern.object} if isinstance(pattern.object, str) else set()
        for node in bound.get(pattern.object, {}).values():
            texts.update(
                (member.record.name for member in node.entity.members) if node.entity else (node.text,)
            )
        return texts

    def _objects(self, term: Term, values: Sequence[tuple[Fact, int]]) -> Sequence[Node | None]:
        texts = [fact.claims.values[value].text for fact, value in values]
        if isinstance(term, str) and term not in self._subjects:
            return [
                Node(term, text)
                if fact.find(term, (value,)) is not None or name_score(term, text, 0) >= RESPELT
                else None
                for text, (fact, value) in zip(texts, values, strict=True)
            ]
        links = [_link(fact, value) for fact, value in values]
        records = self._graph.lookups.records({link for link in links if link}) if any(links) else {}
        if term not in self._subjects:
            return [
                Node(
                    keys(text, fact.style(value)),
                    records[link].iri if link and records[link].iri[:1] not in ("", "_") else text,
                )
                for text, link, (fact, value) in zip(texts, links, values, strict=True)
            ]
        linked = dict(zip(records, self._graph.entities_of(list(records.values())), strict=True))
        names = [text for text, link in zip(texts, links, strict=True) if not link]
        named = {
            name: r.entities[0]
            for name, r in zip(names, self._graph.resolve(names), strict=True)
            if r.entities
        }
        entities = (
            linked[link] if link else named.get(text) for text, link in zip(texts, links, strict=True)
        )
        return [_entity_node(entity) if entity else None for entity in entities]

    def _solutions(self, reached: Sequence[tuple[TriplePattern, list[Edge]]]) -> Iterator[Solution]:
        candidates: list[list[Binding]] = [
            [{pattern.subject: edge.subject.key, pattern.object: edge.object.key} for edge in edges]
            for pattern, edges in reached
        ]
        for choice in solutions(candidates):
            self._graph.check()
            chosen = [
                (pattern, edges[index]) for (pattern, edges), index in zip(reached, choice, strict=True)
            ]
            bindings = {
                term.name: node.text
                for pattern, edge in chosen
                for term, node in ((pattern.subject, edge.subject), (pattern.object, edge.object))
                if isinstance(term, Variable)
            }
            used = {(e.subject.key, e.fact.claims.item.relation, e.value): e for _, e in chosen}.values()
            yield Solution(
                bindings,
                prod(edge.fact.veracity(edge.value) for edge in used),
                tuple(
                    claim
                    for edge in used
                    for claim in explanation.evidence(self._graph, edge.fact)[edge.value]
                ),
            )


def _entity_node(entity: Entity) -> Node:
    reference = explanation.reference(entity)
    return Node(entity.anchor, reference.iri or reference.name, entity)


def _link(fact: Fact, value: int) -> int | None:
    """The record that a source links the value to."""
    given = zip(fact.claims.cells, fact.claims.members, strict=True)
    return next((cell.claim.link for cell, values in given if cell.claim.link and values == (value,)), None)


def _chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
