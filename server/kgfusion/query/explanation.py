"""Turns fused facts into results, with their evidence."""

from collections import Counter
from collections.abc import Iterable, Sequence

from kgfusion.matching.identity import Entity
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.references import marks, reference
from kgfusion.query.results import Answer, Evidence, Namesake, Result, Status
from kgfusion.store.rows import file_of

# A loser with this share of the winner's veracity makes the answer a guess.
CLOSE_RUN = 0.5
# The most namesakes listed, and the most facts given to tell each from the others.
MAX_NAMESAKES, MAX_DISTINGUISHING = 20, 3


def result(graph: FusedGraph, fact: Fact) -> Result:
    fused, item = fact.fused, fact.claims.item
    given = evidence(graph, fact)
    near: dict[int, list[str]] = {}
    for claimed, true in item.support:
        near.setdefault(true, []).append(fact.claims.values[claimed].text)

    def answers(values: Iterable[int]) -> tuple[Answer, ...]:
        return tuple(
            Answer(fact.claims.values[v].text, fact.veracity(v), tuple(given[v]), tuple(near.get(v, ())))
            for v in values
        )

    accepted = set(fused.accepted)
    losers = sorted(
        (v for v in range(len(item.values)) if v not in accepted), key=lambda v: -fused.veracity[v]
    )
    return Result(
        Status.CONTESTED if is_contested(fact) else Status.ANSWERED,
        graph.snapshot.version,
        reference(fact.entity),
        graph.vocabulary.by_key[item.relation].name,
        item.multi_valued,
        answers(fused.accepted),
        answers(losers),
        confirmed=item.truth is not None,
    )


def is_contested(fact: Fact) -> bool:
    """Whether the best value is less likely than not, or a value at odds with it is nearly as likely."""
    fused, item = fact.fused, fact.claims.item
    best = fused.accepted[0]
    accepted = set(fused.accepted)
    beside = {value for report in item.reports if best in report.values for value in report.values}
    return fused.veracity[best] <= 0.5 or any(
        veracity >= CLOSE_RUN * fused.veracity[best]
        for value, veracity in enumerate(fused.veracity)
        if value not in accepted
        and (value, best) not in item.support
        and not (item.multi_valued and value in beside)
    )


def evidence(graph: FusedGraph, fact: Fact) -> list[list[Evidence]]:
    """For each value, the claims that give it."""
    catalog, claims, fused = graph.snapshot.catalog, fact.claims, fact.fused
    reports = {report.source: number for number, report in enumerate(claims.item.reports)}
    given: list[list[Evidence]] = [[] for _ in claims.values]
    for (record, claim, _, match), values in zip(claims.cells, claims.members, strict=True):
        for value in values:
            given[value].append(
                Evidence(
                    catalog.sources[claim.source].name,
                    catalog.files[file_of(record.id)].filename,
                    claim.place,
                    record.name,
                    catalog.fields[claim.field].name,
                    claim.text,
                    match * fact.entity.score,
                    fused.trust[reports[claim.source]],
                    fused.independence[reports[claim.source]],
                )
            )
    return given


def namesakes(graph: FusedGraph, entities: Sequence[Entity]) -> list[Namesake]:
    """Each entity with the facts in which it differs from the others, the most telling first."""
    marked = marks(entities)
    entities = entities[: MAX_NAMESAKES + 1]
    values = [
        {fact.claims.item.relation: [fact.claims.values[v] for v in fact.fused.accepted] for fact in facts}
        for facts in graph.all_facts(entities)
    ]
    holders = Counter((key, given[0].key) for facts in values for key, given in facts.items())
    spoken = Counter(key for facts in values for key in facts)
    relations, sources = graph.vocabulary.by_key, graph.snapshot.catalog.sources
    described = []
    for entity, facts in zip(entities, values, strict=True):
        telling = [key for key, given in facts.items() if holders[key, given[0].key] < len(entities)]
        telling.sort(
            key=lambda key: (holders[key, facts[key][0].key], -spoken[key], relations[key].list_share, key)
        )
        pairs = tuple((relations[key].name, facts[key][0].text) for key in telling[:MAX_DISTINGUISHING])
        speakers = tuple(sorted(sources[id].name for id in entity.sources))
        described.append(Namesake(reference(entity, marked[entity.anchor]), pairs, speakers))
    return described
