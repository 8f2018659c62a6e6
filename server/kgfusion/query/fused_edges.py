"""The fused graph, as the solver reads it.

An edge is an accepted value, so a chain never goes on from one that lost, and each of its links may come from
another source. An unknown that is the subject of some triple is bound to entities, and any other to values.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from weakref import WeakKeyDictionary

from kgfusion.limits import QUESTION_CHARS
from kgfusion.matching.identity import Entity
from kgfusion.matching.name_scores import RESPELT, name_score
from kgfusion.matching.relations import Relation, RelationMatch, Vocabulary
from kgfusion.query import explanation
from kgfusion.query.asking import chances, check_texts
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.nodes import Node, entity_node, entity_with_iri, linked_entity, value_node
from kgfusion.query.rdf_terms import RELATION, TermKind, own_iri, own_name
from kgfusion.query.requests import Variable
from kgfusion.query.scan import RECORDS_AT_ONCE, entities_among
from kgfusion.query.solver import COUNTED, Bound, Edge, Support, Triple, choices
from kgfusion.values.lookup import agreement, keys, probe_keys
from kgfusion.values.style import Style

# Nodes whose entity is remembered: enough for the constants of a query and the rows in hand.
REMEMBERED = 1024
MAX_NOTES = 10

_NO_RELATION = RelationMatch(None, {}, {})
# A vocabulary lasts as long as one state of the data.
_linking_fields: WeakKeyDictionary[Vocabulary, frozenset[int]] = WeakKeyDictionary()


class FusedEdges:
    def __init__(self, graph: FusedGraph, sources: Collection[int] = ()) -> None:
        self._graph, self._sources, self._vocabulary = graph, sources, graph.vocabulary
        self._mappings = graph.vocabulary.mappings
        self.as_entity = lru_cache(REMEMBERED)(self._as_entity)
        self.relation = lru_cache(REMEMBERED)(self._relation)
        self.notes: list[str] = []
        """What a person should know of how the names were understood."""

    def named(self, name: str, triples: Sequence[Triple], fits: Callable[[Node], bool]) -> list[Node]:
        """The best-attested entity that fits the pattern. A lone triple that only asks is a question."""
        nodes = [entity_node(entity) for entity in self.namesakes(name)]
        if len(nodes) < 2 or not triples:
            return nodes
        for condition in triples:
            if condition.subject == name and isinstance(condition.object, Node):
                meeting = {edge.nodes[0].key for edge in self.edges(condition, {name: nodes}, triples)}
                nodes = [node for node in nodes if node.key in meeting]
        if len(nodes) < 2:
            return nodes
        chosen = nodes[0] if len(triples) == 1 else next(filter(fits, nodes), None)
        if chosen is None:
            return []
        self._note(f"{len(nodes)} entities are called '{name}': add a triple that tells them apart")
        rivals = sorted(nodes, key=lambda node: node is not chosen)
        return [replace(chosen, certainty=chances([node.entity for node in rivals if node.entity])[0])]

    def namesakes(self, name: str) -> list[Entity]:
        if not name.strip():
            return []
        check_texts(entity=name)
        [resolution] = self._graph.resolve([name.strip()])
        if not resolution.entities:
            self._note(f"no entity is called '{name}'", resolution.hints)
        return self._heard(resolution.entities)

    def cost(self, triple: Triple, bound: Bound) -> tuple[int, int]:
        matches = self._relations(triple, bound)
        if (objects := choices(triple.object, bound)) is not None:
            return 1, len(self.records_giving(matches, objects, COUNTED))
        return 2, sum(self._vocabulary.fields[id].claims for match in matches for id in match.fields)

    def edges(self, triple: Triple, bound: Bound, triples: Sequence[Triple]) -> Iterator[Edge]:
        wanted = triple.object if isinstance(triple.object, Node) else None
        target = self._target(wanted) if wanted else None
        to_entities = bool(target) or (not wanted and any(t.subject == triple.object for t in triples))
        for subjects in self._subjects(triple, bound):
            for subject, relation, fact in self._facts(subjects, triple, bound):
                evidence = None
                for value in fact.fused.accepted:
                    node = self._object(fact, value, to_entities)
                    if node and (not wanted or self._is(node, target or wanted)):
                        evidence = evidence or explanation.evidence(self._graph, fact)
                        key = subject.key, fact.claims.item.relation, value
                        support = Support(key, fact.veracity(value), tuple(evidence[value]))
                        yield Edge((subject, relation, node), support)

    def same(self, one: Node, other: Node) -> bool:
        """Whether two nodes mean one thing, by the rules that a pattern would join them by."""
        if not one.fused:
            one, other = other, one
        if one.relation or other.relation:
            return self.relation(one).relation is self.relation(other).relation
        if one.style and not self._target(other):
            return self._is(one, other)
        if other.is_name and one.entity and _may_name(other.label):
            named = self._graph.resolve([other.label.strip()])[0].entities
            return any(_overlap(one.entity, entity) for entity in named)
        first, second = self.as_entity(one), self.as_entity(other)
        return bool(first and second and self._is(first, second))

    def means(self, stated: str, text: str, style: Style) -> bool:
        """Whether a user's spelling stands for a source's value."""
        return self._mappings.equates(stated, text) or _spells(stated, text, style)

    def records_giving(
        self, matches: Sequence[RelationMatch], nodes: Iterable[Node], limit: int = -1
    ) -> list[int]:
        """The records that may give one of the nodes as a value."""
        graph, fields = self._graph, {id for match in matches for id in match.fields}
        probes, texts, targets = set[str](), set[str](), set[int]()
        for node in nodes:
            if node.fused and node.style:
                # Its own keys reach every spelling that it joins. A probe would add all with its initials.
                probes.update(keys(node.label, node.style))
                texts.add(node.label)
            entity = (self._target(node) or node).entity
            spellings = {member.record.name for member in entity.members} if entity else set()
            targets.update(member.record.id for member in (entity.members if entity else ()))
            if not (entity or node.fused):
                if node.is_name and node.label.strip():
                    check_texts(value=node.label)
                spellings.add(node.label)
            spellings.update(self._mappings.same_names(node.label), self._mappings.same_iris(node.label))
            probes.update(key for text in spellings for key in probe_keys(text))
            texts |= spellings
        records = graph.lookups.records_with_values(fields, probes, limit)
        records += graph.reader.records_linking(fields, targets) if targets else []
        if any(match.fallback or (match.relation and match.relation.naming) for match in matches):
            # Names are not in the index of values: they are found as a question's entity is.
            named = graph.resolve(sorted(filter(_may_name, texts)))
            records += [m.record.id for found in named for entity in found.entities for m in entity.members]
        return records

    def _subjects(self, triple: Triple, bound: Bound) -> Iterator[list[Node]]:
        if (given := choices(triple.subject, bound)) is not None:
            yield [entity for node in given if (entity := self.as_entity(node))]
            return
        graph, matches = self._graph, self._relations(triple, bound)
        records: Iterable[int]
        if (objects := choices(triple.object, bound)) is not None:
            records = self.records_giving(matches, objects)
        else:
            ids = dict.fromkeys(id for match in matches for id in (*match.fields, *match.fallback))
            fields = (self._vocabulary.fields[id] for id in ids)
            records = chain.from_iterable(map(graph.reader.records_with_field, fields))
        records = chain(records, *map(graph.corrected_records, matches))
        for entities in entities_among(graph, records, RECORDS_AT_ONCE):
            yield [entity_node(entity) for entity in entities]

    def _facts(self, subjects: list[Node], triple: Triple, bound: Bound) -> list[tuple[Node, Node, Fact]]:
        given = choices(triple.relation, bound)
        asked = [
            (subject, subject.entity, relation)
            for subject in subjects
            if subject.entity
            for relation in (
                map(_relation_node, self._graph.relations_of(subject.entity)) if given is None else given
            )
        ]
        facts = self._graph.facts([(entity, self.relation(node)) for _, entity, node in asked], self._sources)
        return [(subject, node, fact) for (subject, _, node), fact in zip(asked, facts, strict=True) if fact]

    def _object(self, fact: Fact, value: int, to_entity: bool) -> Node | None:
        linked = linked_entity(self._graph, fact, value)
        if linked:
            return entity_node(linked) if to_entity else value_node(fact, value, linked)
        text = fact.claims.values[value].text
        if to_entity:
            return self._first_named(text)
        # Where some sources link and others spell the name out, both must show as the one entity.
        if self._links(self._vocabulary.by_key[fact.claims.item.relation]):
            named = self._first_named(text)
            linked = named.entity if named and named.certainty == 1 else None
        return value_node(fact, value, linked)

    def _links(self, relation: Relation) -> bool:
        if self._vocabulary not in _linking_fields:
            _linking_fields[self._vocabulary] = self._graph.reader.linking_fields()
        return not _linking_fields[self._vocabulary].isdisjoint(relation.fields)

    def _is(self, found: Node, wanted: Node) -> bool:
        if found.entity and wanted.entity:
            return _overlap(found.entity, wanted.entity)
        if wanted.fused:
            return found.joins(wanted)
        if wanted.term.kind is not TermKind.LITERAL:
            return wanted.label == found.label or self._mappings.equates(wanted.label, found.label)
        return self.means(wanted.label, found.label, found.style or Style())

    def _target(self, node: Node) -> Node | None:
        """The entity that a node is, as against one that its text may name."""
        is_entity = node.record or node.term.kind is TermKind.IRI or node.entity
        return self.as_entity(node) if is_entity and not (node.fused and node.style) else None

    def _as_entity(self, node: Node) -> Node | None:
        if node.entity:
            return entity_node(node.entity) if node.style else node
        if node.record:
            return entity_node(self._graph.entities_of([node.record])[0])
        if node.term.kind is TermKind.LITERAL:
            return self._first_named(node.label)
        entity = entity_with_iri(self._graph, node.term)
        return entity_node(entity) if entity else None

    def _first_named(self, name: str) -> Node | None:
        entities = self._heard(self._graph.resolve([name.strip()])[0].entities) if _may_name(name) else []
        return entity_node(entities[0], chances(entities)[0]) if entities else None

    def _heard(self, entities: list[Entity]) -> list[Entity]:
        return [e for e in entities if not self._sources or not e.sources.isdisjoint(self._sources)]

    def _relations(self, triple: Triple, bound: Bound) -> list[RelationMatch]:
        if isinstance(triple.relation, Variable) and triple.relation not in bound:
            return [self._vocabulary.exactly(relation) for relation in self._vocabulary.relations]
        return [self.relation(node) for node in choices(triple.relation, bound) or ()]

    def _relation(self, node: Node) -> RelationMatch:
        """A name by meaning, and an IRI only if a source uses it."""
        if node.relation:
            return self._vocabulary.exactly(node.relation)
        if name := (own_name(RELATION, node.term) or "").strip():
            check_texts(relation=name)
            if not (match := self._vocabulary.match(name)).relation:
                self._note(f"no relation means '{name}'", match.hints)
            return self._along_path(match) if "." in name else match
        if node.term.kind is TermKind.IRI and node.label:
            if any(field.predicate == node.label for field in self._vocabulary.fields.values()):
                return self._vocabulary.match(node.label)
            self._note(f"no source uses <{node.label}>")
        return _NO_RELATION

    def _along_path(self, match: RelationMatch) -> RelationMatch:
        """`address.zip` is a relation of the outer record. The inner `zip` would count it twice."""
        fields = {id: self._vocabulary.fields[id] for id in match.fields}
        ends = {(field.file, field.name.rpartition(".")[2]) for field in fields.values() if "." in field.name}
        outer = {id: match.fields[id] for id, field in fields.items() if (field.file, field.name) not in ends}
        return match._replace(fields=outer)

    def _note(self, text: str, nearest: Sequence[str] = ()) -> None:
        text += f" (nearest: {', '.join(nearest)})" if nearest else ""
        if text not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(text)


def _spells(stated: str, text: str, style: Style) -> bool:
    if not _may_name(stated):
        return stated == text
    if agreement(stated, text, style):
        return True
    # The rules for names drop signs and decimal points.
    return any(map(str.isalpha, stated)) and not text[:1].isdigit() and name_score(stated, text, 0) >= RESPELT


def _may_name(text: str) -> bool:
    return bool(text.strip()) and len(text) <= QUESTION_CHARS.value


def _relation_node(relation: Relation) -> Node:
    term = own_iri(RELATION, relation.name)
    return Node(term, ("relation", relation.key), relation.name, fused=True, relation=relation)


def _overlap(one: Entity, other: Entity) -> bool:
    """Whether either holds the other's core: two spellings may gather slightly different records."""
    return any(
        member.record.id == first.members[0].record.id
        for first, second in ((one, other), (other, one))
        for member in second.members
    )
