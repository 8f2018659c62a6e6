"""The claims as their sources made them, as the solver reads them. Nothing is fused or outvoted."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from kgfusion.builders.graph import Role
from kgfusion.matching.relations import RelationMatch
from kgfusion.query.fused_edges import FusedEdges
from kgfusion.query.graph import FusedGraph
from kgfusion.query.nodes import Node, spelt_term, term_node
from kgfusion.query.rdf_terms import RELATION, Term, TermKind, literal, own_iri, own_name, source_iri
from kgfusion.query.references import is_global
from kgfusion.query.results import Evidence
from kgfusion.query.scan import RECORDS_AT_ONCE, batches
from kgfusion.query.solver import COUNTED, Bound, Edge, Slot, Support, Triple, choices
from kgfusion.store.rows import Claim, Field, Record, file_of
from kgfusion.values.lookup import search_keys


class ClaimEdges:
    """With `meaning`, constants match as in the fused graph. Without, only as they are written."""

    def __init__(self, graph: FusedGraph, sources: Collection[int], meaning: FusedEdges | None) -> None:
        self._graph, self._sources, self._meaning = graph, sources, meaning
        self._catalog = graph.snapshot.catalog
        self._files = {file for id in sources for file in self._catalog.sources[id].files}

    def named(self, name: str, triples: Sequence[Triple], fits: Callable[[Node], bool]) -> list[Node]:
        """Every record that bears the name."""
        if self._meaning:
            records = [m.record for entity in self._meaning.namesakes(name) for m in entity.members]
        else:
            records = self._graph.lookups.records_named([name]).get(name, [])
        return [_record_node(record) for record in records]

    def cost(self, triple: Triple, bound: Bound) -> tuple[int, int]:
        fields = self._fields(triple, bound)
        if (records := self._giving(triple, bound, fields, COUNTED)) is not None:
            return 1, len(records)
        return 2, sum(field.claims for field in fields.values())

    def edges(self, triple: Triple, bound: Bound, triples: Sequence[Triple]) -> Iterator[Edge]:
        fields = self._fields(triple, bound)
        stated: set[Hashable] = set()  # A graph is a set, though two files may state one triple.
        for ids in batches(self._subjects(triple, bound, fields), RECORDS_AT_ONCE):
            self._graph.check()
            claims = [
                (record, claim)
                for record in self._graph.lookups.records(ids).values()
                for claim in record.claims
                if claim.field in fields and (not self._sources or claim.source in self._sources)
            ]
            links = {claim.link for _, claim in claims if claim.link}
            linked = self._graph.lookups.records(links) if links else {}
            edges: dict[Hashable, Edge] = {}
            for record, claim in claims:
                nodes = self._nodes(record, claim, linked, with_source=bool(triple.source))
                key = (nodes[0].identity, nodes[2].identity, *(node.term for node in nodes))
                if key not in stated and self._matches(triple.object, nodes[2], claim):
                    before = edges[key].support.evidence if key in edges else ()
                    edges[key] = Edge(nodes, Support(key, None, (*before, self._evidence(record, claim))))
            stated.update(key for key, edge in edges.items() if edge.nodes[0].term.kind is TermKind.IRI)
            yield from edges.values()

    def _nodes(
        self, record: Record, claim: Claim, linked: Mapping[int, Record], with_source: bool
    ) -> tuple[Node, ...]:
        field = self._catalog.fields[claim.field]
        style = field.style_of(claim.source)
        if claim.link:
            value = _record_node(linked[claim.link])
        elif field.predicate:
            term = literal(claim.text, claim.datatype)
            value = Node(term, term, claim.text, style=style if self._meaning else None)
        else:
            term = literal(claim.text) if field.role is Role.NAME else spelt_term(claim.text, style)
            value = Node(term, term, claim.text, style=style)
        predicate = Term(TermKind.IRI, field.predicate) if field.predicate else own_iri(RELATION, field.name)
        nodes = _record_node(record), term_node(predicate), value
        if with_source:
            return *nodes, term_node(source_iri(self._catalog.sources[claim.source].name))
        return nodes

    def _matches(self, wanted: Slot, found: Node, claim: Claim) -> bool:
        if not isinstance(wanted, Node) or found.joins(wanted):
            return True
        field = self._catalog.fields[claim.field]
        if not self._meaning:
            # Outside RDF a value has no datatype of its own, so its text decides.
            untyped = not field.predicate and wanted.term.kind is TermKind.LITERAL
            return untyped and None in (wanted.identity, found.identity) and wanted.label == claim.text
        if wanted.entity and claim.link:
            return any(member.record.id == claim.link for member in wanted.entity.members)
        return self._meaning.means(wanted.label, claim.text, field.style_of(claim.source))

    def _fields(self, triple: Triple, bound: Bound) -> dict[int, Field]:
        fields = {id: f for id, f in self._catalog.fields.items() if not self._files or f.file in self._files}
        if (relations := choices(triple.relation, bound)) is None:
            return fields
        names = {own_name(RELATION, node.term) for node in relations}
        if self._meaning and isinstance(triple.relation, Node) and names != {None}:
            matched = self._meaning.relation(triple.relation).fields
            return {id: field for id, field in fields.items() if id in matched}
        iris = {node.term.text for node in relations if node.term.kind is TermKind.IRI} - {""}
        return {id: field for id, field in fields.items() if field.name in names or field.predicate in iris}

    def _subjects(self, triple: Triple, bound: Bound, fields: Mapping[int, Field]) -> Iterable[int]:
        if not fields:
            return ()
        if (subjects := choices(triple.subject, bound)) is not None:
            constant = isinstance(triple.subject, Node)
            return dict.fromkeys(id for node in subjects for id in self._records(node, constant))
        if (records := self._giving(triple, bound, fields, -1)) is not None:
            return dict.fromkeys(records)
        reader = self._graph.reader
        if len(fields) == 1:
            return reader.records_with_field(*fields.values())
        return chain.from_iterable(map(reader.records_in, sorted({field.file for field in fields.values()})))

    def _records(self, node: Node, constant: bool) -> list[int]:
        """The records that a node stands for."""
        reader = self._graph.reader
        if self._meaning and constant and (node.fused or node.record or node.term.kind is TermKind.LITERAL):
            meant = self._meaning.as_entity(node)
            return [member.record.id for member in meant.entity.members] if meant and meant.entity else []
        if node.term.kind is TermKind.IRI:
            return [id for _, id in reader.records_with_iris([node.term.text])]
        if node.record:
            return [node.record.id]
        named = self._graph.lookups.records_named([node.label]).get(node.label, [])
        return [record.id for record in named if not record.iri and record.name == node.label]

    def _giving(
        self, triple: Triple, bound: Bound, fields: Mapping[int, Field], limit: int
    ) -> list[int] | None:
        """The records that may give the triple's object, or None if no index holds it."""
        if (objects := choices(triple.object, bound)) is None:
            return None
        reader, records = self._graph.reader, []
        if self._meaning and isinstance(triple.object, Node):
            relations = {self._graph.vocabulary.of_field[id].key: id for id in fields}.values()
            matches = [
                RelationMatch(self._graph.vocabulary.of_field[id], dict.fromkeys(fields, 1.0), {})
                for id in relations
            ]
            records += self._meaning.records_giving(matches, objects, limit)
        styles = {style for f in fields.values() for style in (f.style, *f.source_styles.values())}
        for node in objects:
            if node.term.kind is not TermKind.LITERAL:
                records += reader.records_linking(fields, self._records(node, constant=False))
                continue
            keys = [search_keys(node.label, style) for style in styles]
            if not all(keys):  # A placeholder such as "n/a".
                return None
            records += reader.records_with_values(fields, set[str]().union(*keys), limit)
            if any(field.role is Role.NAME for field in fields.values()):
                records += [id for _, id in reader.records_named({node.label, node.label.strip()})]
        return records

    def _evidence(self, record: Record, claim: Claim) -> Evidence:
        catalog = self._catalog
        source, file = catalog.sources[claim.source].name, catalog.files[file_of(record.id)].filename
        relation = catalog.fields[claim.field].name
        return Evidence(source, file, claim.place, record.name, relation, claim.text, 0.0, 0.0, 0.0)


def _record_node(record: Record) -> Node:
    if is_global(record.iri):
        term = Term(TermKind.IRI, record.iri)
        return Node(term, term, record.name, record=record)
    term = Term(TermKind.BLANK, f"b{record.id}") if record.iri or not record.name else literal(record.name)
    return Node(term, term, record.name, record.id, record=record)
