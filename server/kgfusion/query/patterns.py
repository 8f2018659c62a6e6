"""Solves a pattern of several triples over the fused graph.

Index look-ups walk outwards from the most selective triple, a few edges at a time, and VF2 finds the
solutions among the edges reached. An edge is an accepted value, so a chain never goes on from one that lost,
and each of its links may come from another source.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice
from math import prod
from typing import NamedTuple, TypeVar

from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.matching.identity import Entity
from kgfusion.matching.name_scores import RESPELT, name_score
from kgfusion.matching.relations import RelationMatch
from kgfusion.matching.structure import Binding, solutions
from kgfusion.query import explanation
from kgfusion.query.asking import chance_of_first, check_texts
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.references import is_global, reference
from kgfusion.query.requests import TriplePattern, Variable
from kgfusion.query.results import Solution
from kgfusion.values.lookup import keys, probe_keys

MAX_TRIPLES = 32
# Edges of one triple handed to VF2 at a time. Its cost grows with the square of the graph.
EDGES_AT_ONCE = 16
# Records looked up at a time: few, so that the first solutions come soon.
RECORDS_AT_ONCE = 64
# Records counted to see how selective a value is.
COUNTED = 1000

T = TypeVar("T")
Term = str | Variable


class Node(NamedTuple):
    """What a term is bound to: an entity or a value."""

    key: Hashable
    text: str
    entity: Entity | None = None
    certainty: float = 1.0
    """Below 1 where a value names an entity that has namesakes."""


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
        objects = Counter(pattern.object for pattern in patterns)
        iris = graph.lookups.records_with_iris([term for term in objects if isinstance(term, str)])
        self._entities = dict.fromkeys((*(pattern.subject for pattern in patterns), *iris))
        """The terms that stand for entities."""
        self._resources = {
            pattern.object
            for pattern in patterns
            if isinstance(pattern.object, Variable)
            and objects[pattern.object] > 1
            and any(
                graph.vocabulary.fields[id].predicate
                for id in graph.vocabulary.match(pattern.relation).fields
            )
        }
        """The variables that join RDF objects: entities where they can be, as labels are not unique."""

    def run(self) -> Iterator[Solution]:
        """A name means its best-attested entity that fits the rest of the pattern."""
        names = [term for term in self._entities if isinstance(term, str)]
        bound: Bound = {
            name: {entity.anchor: _entity_node(entity) for entity in resolution.entities}
            for name, resolution in zip(names, self._graph.resolve(names), strict=True)
        }
        for name in names:
            if len(bound[name]) > 1:
                choices = (bound | {name: {key: node}} for key, node in bound[name].items())
                fitting = (c for c in choices if next(self._extend(list(self._patterns), c, []), None))
                bound = next(fitting, bound | {name: {}})
        if all(bound.values()):
            yield from self._extend(list(self._patterns), bound, [])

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
        relation = self._graph.vocabulary.match(pattern.relation)
        if objects := _known_objects(pattern, bound):
            return 1, len(self._records_giving(relation, objects, COUNTED))
        return 2, sum(self._graph.vocabulary.fields[id].claims for id in relation.fields)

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
        relation = graph.vocabulary.match(pattern.relation)
        records: Iterable[int]
        if objects := _known_objects(pattern, bound):
            records = self._records_giving(relation, objects, -1)
        else:
            fields = (graph.vocabulary.fields[id] for id in (*relation.fields, *relation.fallback))
            records = chain.from_iterable(map(graph.reader.records_with_field, fields))
        records = chain(records, graph.corrected_records(relation))
        seen: set[int] = set()
        for ids in _chunks((id for id in records if id not in seen), RECORDS_AT_ONCE):
            entities = []
            for entity in graph.entities_of(list(graph.lookups.records(ids).values())):
                if entity.members[0].record.id not in seen and entity.anchor not in seen:
                    entities.append(entity)
                    seen.update(member.record.id for member in entity.members)
            yield entities

    def _records_giving(self, relation: RelationMatch, objects: Collection[Node], limit: int) -> list[int]:
        """The records that spell one of the objects out, link to it, or are named by it."""
        graph = self._graph
        targets = [member.record for node in objects if node.entity for member in node.entity.members]
        texts = {record.name for record in targets if record.name} | {n.text for n in objects if not n.entity}
        probes = {key for text in texts for key in probe_keys(text)}
        records = graph.lookups.records_with_values(relation.fields, probes, limit)
        records += graph.reader.records_linking(relation.fields, [record.id for record in targets])
        if relation.fallback or (relation.relation and relation.relation.naming):
            records += [entity.anchor for found in graph.resolve(sorted(texts)) for entity in found.entities]
        return records

    def _objects(self, term: Term, values: Sequence[tuple[Fact, int]]) -> Sequence[Node | None]:
        if term in self._entities:
            return self._as_entities(values)
        if isinstance(term, str):
            return [Node(term, term) if _spells(term, fact, value) else None for fact, value in values]
        nodes = self._as_values(values)
        if term in self._resources:
            return [entity or node for entity, node in zip(self._as_entities(values), nodes, strict=True)]
        return nodes

    def _as_values(self, values: Sequence[tuple[Fact, int]]) -> list[Node]:
        links = [_link(fact, value) for fact, value in values]
        records = self._graph.lookups.records({link for link in links if link})
        nodes = []
        for link, (fact, value) in zip(links, values, strict=True):
            text, iri = fact.claims.values[value].text, records[link].iri if link else ""
            nodes.append(Node(keys(text, fact.style(value)), iri if is_global(iri) else text))
        return nodes

    def _as_entities(self, values: Sequence[tuple[Fact, int]]) -> list[Node | None]:
        """The entity that each value links to, or else names."""
        graph = self._graph
        targets = [_link(fact, value) or fact.claims.values[value].text for fact, value in values]
        records = graph.lookups.records({link for link in targets if isinstance(link, int)})
        linked = map(_entity_node, graph.entities_of(list(records.values())))
        nodes: dict[int | str, Node] = dict(zip(records, linked, strict=True))
        names = [name for name in targets if isinstance(name, str)]
        for name, resolution in zip(names, graph.resolve(names), strict=True):
            if entities := resolution.entities:
                nodes[name] = _entity_node(entities[0], chance_of_first(entities))
        return [nodes.get(target) for target in targets]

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
                prod(edge.fact.veracity(edge.value) * edge.object.certainty for edge in used),
                tuple(
                    claim
                    for edge in used
                    for claim in explanation.evidence(self._graph, edge.fact)[edge.value]
                ),
            )


def _known_objects(pattern: TriplePattern, bound: Bound) -> Collection[Node]:
    if pattern.object in bound:
        return bound[pattern.object].values()
    return [Node(pattern.object, pattern.object)] if isinstance(pattern.object, str) else []


def _entity_node(entity: Entity, certainty: float = 1.0) -> Node:
    shown = reference(entity)
    return Node(entity.anchor, shown.iri or shown.name, entity, certainty)


def _spells(text: str, fact: Fact, value: int) -> bool:
    given = fact.claims.values[value].text
    return fact.find(text, (value,)) is not None or name_score(text, given, 0) >= RESPELT


def _link(fact: Fact, value: int) -> int | None:
    """The record that a source links the value to."""
    given = zip(fact.claims.cells, fact.claims.members, strict=True)
    return next((cell.claim.link for cell, values in given if cell.claim.link and values == (value,)), None)


def _chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
