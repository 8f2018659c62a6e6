"""What the variables of a pattern are bound to."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal

from kgfusion.matching.identity import Entity
from kgfusion.matching.relations import Relation
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.rdf_terms import ENTITY, XSD, Term, TermKind, literal, own_iri, own_name
from kgfusion.query.references import marks, reference
from kgfusion.store.rows import Record
from kgfusion.values.lookup import keys, typed
from kgfusion.values.style import Kind, Style

# The spellings that RDF knows. A value keeps its source's spelling, so in any other it stays a string.
_DATATYPES = (
    (Decimal, re.compile(r"-?(?:0|[1-9][0-9]*)"), "integer"),
    (datetime, re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?"), "dateTime"),
    (date, re.compile(r"\d{4}-\d\d-\d\d"), "date"),
    (Decimal, re.compile(r"-?(?:0|[1-9][0-9]*)\.[0-9]+"), "decimal"),
    (bool, re.compile("true|false"), "boolean"),
)
_MAY_BE_TYPED = re.compile("[-0-9]|true|false")


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A term, and what it stands for."""

    term: Term
    """What is shown."""
    key: Hashable
    """Two nodes join if their keys are equal, and their identities do not differ."""
    label: str
    """The name or spelling, where the term may be an IRI."""
    identity: int | None = None
    """Tells namesakes apart: an entity's anchor, or a record's id."""
    fused: bool = False
    style: Style | None = None
    """How a source's value is read."""
    entity: Entity | None = None
    record: Record | None = None
    relation: Relation | None = None
    certainty: float = 1.0
    """Below 1 where a name was taken for one of several namesakes."""

    def joins(self, other: "Node") -> bool:
        return self.key == other.key and len({self.identity, other.identity} - {None}) < 2

    @property
    def is_name(self) -> bool:
        """Whether it is a string of the user's own."""
        return self.term == literal(self.label) and not (self.fused or self.style or self.record)


def term_node(term: Term) -> Node:
    return Node(term, term, term.text)


def entity_node(entity: Entity, certainty: float = 1.0) -> Node:
    shown, anchor = reference(entity), entity.anchor
    if shown.iri:
        term = Term(TermKind.IRI, shown.iri)
    else:
        term = literal(shown.name) if shown.name else Term(TermKind.BLANK, f"b{anchor}")
    return Node(term, anchor, shown.name, anchor, fused=True, entity=entity, certainty=certainty)


def value_node(fact: Fact, value: int, linked: Entity | None = None) -> Node:
    """`linked` is the entity that a source links the value to."""
    chosen, style = fact.claims.values[value], fact.style(value)
    term = value_term(fact, value)
    if linked:
        # Files that share an IRI may label it differently, so the key comes from one of them.
        name = min((member.record for member in linked.members), key=lambda record: record.id).name
        term = Term(TermKind.IRI, iri) if (iri := reference(linked).iri) else term
        return Node(term, keys(name, style) or name, chosen.text, linked.anchor, True, style, linked)
    if concepts := fact.mappings.same_iris(chosen.text):
        return Node(term, concepts[0], chosen.text, fused=True, style=style)
    # The coarse keys, which bridge styles, leave out a currency and a time's date.
    precise = chosen.kind in (Kind.NUMBER, Kind.TIME)
    key = (chosen.key,) if precise else keys(chosen.text, style) or (chosen.key,)
    return Node(term, key, chosen.text, fused=True, style=style)


def value_term(fact: Fact, value: int) -> Term:
    """With the datatype or language that a source gave this spelling, if any did."""
    text = fact.claims.values[value].text
    for cell in fact.claims.cells:
        if cell.claim.datatype and cell.claim.text == text:
            return literal(text, cell.claim.datatype)
    return spelt_term(text, fact.style(value)) if _MAY_BE_TYPED.match(text) else literal(text)


def spelt_term(text: str, style: Style) -> Term:
    """Typed where RDF would read the spelling as the source's style does."""
    for kind, spelling, datatype in _DATATYPES:
        if spelling.fullmatch(text):
            meaning = typed(text, style)
            if isinstance(meaning, kind) and (kind is not Decimal or meaning == Decimal(text)):
                return literal(text, XSD + datatype)
    return literal(text)


def linked_entity(graph: FusedGraph, fact: Fact, value: int) -> Entity | None:
    """The entity that a source links the value to."""
    for cell, values in zip(fact.claims.cells, fact.claims.members, strict=True):
        if cell.claim.link and values == (value,):
            return graph.entities_of(list(graph.lookups.records([cell.claim.link]).values()))[0]
    return None


def entity_id(graph: FusedGraph, entity: Entity) -> str:
    """The id that a question about the entity returns."""
    name = entity.members[0].name
    namesakes = graph.resolve([name])[0].entities if name else []
    return reference(entity, marks(namesakes).get(entity.anchor, ()) if len(namesakes) > 1 else ()).id


def entity_iri(graph: FusedGraph, entity: Entity, id: str = "") -> Term:
    """A source's IRI, or else one made of the name and the id."""
    shown = reference(entity)
    if shown.iri:
        return Term(TermKind.IRI, shown.iri)
    if not shown.name:
        return Term(TermKind.BLANK, f"b{entity.anchor}")
    return Term(TermKind.IRI, f"{own_iri(ENTITY, shown.name).text}:{id or entity_id(graph, entity)}")


def entity_with_iri(graph: FusedGraph, iri: Term) -> Entity | None:
    """The reverse of `entity_iri`."""
    if records := graph.lookups.records_with_iris([iri.text]).get(iri.text):
        return graph.entities_of(records[:1])[0]
    name, _, id = (own_name(ENTITY, iri) or "").rpartition(":")
    namesakes = graph.resolve([name])[0].entities if name.strip() else []
    return next((entity for entity in namesakes if entity_id(graph, entity) == id), None)
