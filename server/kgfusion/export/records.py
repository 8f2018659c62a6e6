"""All that is known of an entity, fused into one record."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kgfusion.matching.identity import Entity
from kgfusion.query.explanation import is_contested
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.nodes import entity_id, entity_iri, linked_entity, value_term
from kgfusion.query.rdf_terms import Term, literal
from kgfusion.query.references import reference


class FusedValue(NamedTuple):
    text: str
    term: Term
    """The value in RDF: typed, or the entity that a source links it to."""
    veracity: float
    sources: list[str]


class FusedFact(NamedTuple):
    relation: str
    values: list[FusedValue]
    rejected: list[FusedValue]
    contested: bool


class FusedRecord(NamedTuple):
    id: str
    name: str
    iri: str
    subject: Term
    sources: list[str]
    facts: list[FusedFact]


def relation_names(graph: FusedGraph) -> dict[str, str]:
    """By key, a distinct name for each relation that is exported. The most used come first."""
    fields, names = graph.vocabulary.fields, dict[str, str]()
    relations = [relation for relation in graph.vocabulary.relations if relation.describes]
    relations.sort(key=lambda relation: (-sum(fields[id].claims for id in relation.fields), relation.key))
    taken: set[str] = set()
    for relation in relations:
        names[relation.key] = unused_name(relation.name, taken)
    return names


def unused_name(name: str, taken: set[str], numbered: str = "{} ({})") -> str:
    """Numbers the name if it is among those taken, and takes it."""
    chosen, number = name, 1
    while chosen in taken:
        number += 1
        chosen = numbered.format(name, number)
    taken.add(chosen)
    return chosen


def fused_records(
    graph: FusedGraph, entities: Sequence[Entity], names: Mapping[str, str], contested_only: bool
) -> Iterator[FusedRecord | None]:
    """None for an entity with nothing to export, such as an IRI that is only ever linked to."""
    for entity, facts in zip(entities, graph.all_facts(entities), strict=True):
        kept = [fact for fact in facts if fact.fused.accepted and (not contested_only or is_contested(fact))]
        yield _record(graph, entity, kept, names) if kept or (entity.sources and not contested_only) else None


def _record(graph: FusedGraph, entity: Entity, facts: list[Fact], names: Mapping[str, str]) -> FusedRecord:
    shown, id, sources = reference(entity), entity_id(graph, entity), graph.snapshot.catalog.sources
    return FusedRecord(
        id,
        shown.name,
        shown.iri,
        entity_iri(graph, entity, id),
        sorted(sources[source].name for source in entity.sources),
        [_fact(graph, fact, names[fact.claims.item.relation]) for fact in facts],
    )


def _fact(graph: FusedGraph, fact: Fact, relation: str) -> FusedFact:
    claims, accepted, sources = fact.claims, fact.fused.accepted, graph.snapshot.catalog.sources

    def value(number: int) -> FusedValue:
        text = claims.values[number].text
        term = _term(graph, fact, number) if number in accepted else literal(text)
        giving = sorted(
            sources[report.source].name for report in claims.item.reports if number in report.values
        )
        return FusedValue(text, term, fact.veracity(number), giving)

    losers = sorted(set(range(len(claims.values))).difference(accepted), key=lambda v: -fact.veracity(v))
    return FusedFact(relation, list(map(value, accepted)), list(map(value, losers)), is_contested(fact))


def _term(graph: FusedGraph, fact: Fact, value: int) -> Term:
    linked = linked_entity(graph, fact, value)
    return entity_iri(graph, linked) if linked else value_term(fact, value)
