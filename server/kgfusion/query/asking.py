"""Answers questions: which entity is meant, which relation, and what its claims come to."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from kgfusion import limits
from kgfusion.errors import InvalidRequestError, KgfusionError, LimitExceededError, NotFoundError
from kgfusion.fusion.methods import DEFAULT_METHOD
from kgfusion.matching.entities import HINTS, Resolution, best_attested_first
from kgfusion.matching.identity import Entity
from kgfusion.matching.relations import RelationMatch
from kgfusion.query import explanation
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.query.references import reference
from kgfusion.query.requests import Condition, Question
from kgfusion.query.results import Description, Missing, Namesake, Result, Status
from kgfusion.store.rows import file_of


class Choice(NamedTuple):
    """The entities that a name and its conditions leave."""

    resolution: Resolution
    entities: list[Entity]
    """Best attested first."""
    doubtful: bool = False
    """A condition was met only by a value that lost the fusion."""


class Outcome(NamedTuple):
    question: Question
    choice: Choice
    relation: RelationMatch
    fact: Fact | None


def answer(graph: FusedGraph, questions: Sequence[Question]) -> list[Outcome | KgfusionError]:
    """Questions that share their sources and method are fused together."""
    outcomes: dict[int, Outcome | KgfusionError] = {}
    alike = defaultdict(list)
    for number, question in enumerate(questions):
        try:
            check_texts(question.where, entity=question.entity, relation=question.relation)
            alike[question.sources, question.method or DEFAULT_METHOD].append(number)
        except KgfusionError as error:
            outcomes[number] = error
    for (names, method), numbers in alike.items():
        try:
            found = _answer_alike(graph, [questions[n] for n in numbers], graph.source_ids(names), method)
            outcomes.update(zip(numbers, found, strict=True))
        except (InvalidRequestError, NotFoundError) as error:
            outcomes.update(dict.fromkeys(numbers, error))
    return [outcomes[number] for number in range(len(questions))]


def result(graph: FusedGraph, outcome: Outcome) -> Result:
    _, choice, match, fact = outcome
    unknown = Result(Status.UNKNOWN, graph.snapshot.version)
    if not choice.resolution.entities:
        return replace(unknown, missing=Missing.ENTITY, hints=choice.resolution.hints)
    if not choice.entities:
        conditions = [graph.vocabulary.match(condition.relation) for condition in outcome.question.where]
        return replace(
            unknown,
            missing=Missing.CONDITION if conditions else Missing.VALUE,
            hints=next((condition.hints for condition in conditions if not condition.relation), ()),
            namesakes=tuple(explanation.namesakes(graph, choice.resolution.entities)),
        )
    entity = choice.entities[0]
    if fact:
        found = explanation.result(graph, fact)
    elif match.relation:
        held = graph.vocabulary.relations_of(member.record for member in entity.members).values()
        hints = tuple(
            relation.name for relation in held if relation is not match.relation and not relation.naming
        )
        found = replace(
            unknown,
            entity=reference(entity),
            relation=match.relation.name,
            missing=Missing.VALUE,
            hints=hints[:HINTS],
        )
    else:
        return replace(unknown, entity=reference(entity), missing=Missing.RELATION, hints=match.hints)
    if fact and choice.doubtful:
        found = replace(found, status=Status.CONTESTED)
    if len(choice.resolution.entities) > 1:
        own, *others = _namesakes(graph, choice)
        found = replace(found, entity=own.entity)
        if len(choice.entities) > 1:
            shares = _chances_of_agreeing(graph, outcome)
            answers, rejected = (
                tuple(replace(a, veracity=a.veracity * shares[a.value]) for a in group)
                for group in (found.answers, found.rejected)
            )
            found = replace(found, answers=answers, rejected=rejected)
            found = replace(found, status=Status.AMBIGUOUS, distinguishing=own.facts, namesakes=tuple(others))
    return found


def describe(graph: FusedGraph, name: str, where: Sequence[Condition]) -> Description:
    check_texts(where, entity=name)
    choice = choose(graph, graph.resolve([name])[0], where)
    version = graph.snapshot.version
    if not choice.entities:
        return Description(Status.UNKNOWN, version, hints=choice.resolution.hints)
    own, *others = _namesakes(graph, choice)
    facts = graph.all_facts(choice.entities[:1])[0]
    results = tuple(replace(explanation.result(graph, fact), entity=own.entity) for fact in facts)
    if len(choice.entities) > 1:
        return Description(Status.AMBIGUOUS, version, own.entity, results, tuple(others))
    return Description(Status.ANSWERED, version, own.entity, results)


def choose(
    graph: FusedGraph, resolution: Resolution, where: Sequence[Condition], sources: Collection[int] = ()
) -> Choice:
    entities = [
        entity for entity in resolution.entities if not sources or not entity.sources.isdisjoint(sources)
    ]
    doubtful = False
    for condition in where:
        match = graph.vocabulary.match(condition.relation)
        facts = [fact for fact in graph.facts([(entity, match) for entity in entities], sources) if fact]
        meeting = [(fact, fact.find(condition.value, fact.fused.accepted)) for fact in facts]
        if all(value is None for _, value in meeting):
            # Namesakes with too little to tell them apart can still be picked by what their records say.
            meeting = [(fact, fact.find(condition.value, range(len(fact.claims.values)))) for fact in facts]
            doubtful = doubtful or any(
                value is not None and _outvoted(fact, value) for fact, value in meeting
            )
        entities = best_attested_first(
            [_narrowed(fact, value) for fact, value in meeting if value is not None]
        )
    return Choice(resolution, entities, doubtful)


def chances(namesakes: Sequence[Entity]) -> list[float]:
    """The probability that a name means each of the entities that have it."""
    weights = [max(entity.attestation, 1) for entity in namesakes]
    total = sum(weights)
    return [weight / total for weight in weights]


def _chances_of_agreeing(graph: FusedGraph, outcome: Outcome) -> dict[str, float]:
    """For each value, the chance that the name means the entity answered for, or one with that value too."""
    question, choice, match, fact = outcome
    first, *others = chances(choice.entities)
    rivals = graph.facts(
        [(entity, match) for entity in choice.entities[1:]],
        graph.source_ids(question.sources),
        question.method or DEFAULT_METHOD,
    )
    agreeing: defaultdict[str, float] = defaultdict(float)
    for rival, chance in zip(rivals, others, strict=True):
        if rival:
            for value in rival.fused.accepted:
                agreeing[rival.claims.values[value].key] += chance
    return {value.text: first + agreeing[value.key] for value in fact.claims.values} if fact else {}


def check_texts(where: Sequence[Condition] = (), **texts: str) -> None:
    if len(where) > limits.CONDITIONS.value:
        raise LimitExceededError(f"a question may have {limits.CONDITIONS} at most")
    named = [*texts.items(), *(("condition", text) for c in where for text in (c.relation, c.value))]
    for what, text in named:
        if not text.strip():
            raise InvalidRequestError(f"the {what} is empty")
        if len(text) > limits.QUESTION_CHARS.value:
            raise LimitExceededError(f"the {what} is longer than {limits.QUESTION_CHARS}")
        if text.encode(errors="replace").decode() != text:
            raise InvalidRequestError(f"the {what} is not valid Unicode")


def _answer_alike(
    graph: FusedGraph, questions: Sequence[Question], sources: Collection[int], method: str
) -> list[Outcome]:
    resolutions = graph.resolve([question.entity.strip() for question in questions])
    choices = [
        choose(graph, r, question.where, sources) for r, question in zip(resolutions, questions, strict=True)
    ]
    matches = [graph.vocabulary.match(question.relation) for question in questions]
    asked = [
        (choice.entities[0], match) for choice, match in zip(choices, matches, strict=True) if choice.entities
    ]
    facts = iter(graph.facts(asked, sources, method))
    return [
        Outcome(question, choice, match, next(facts) if choice.entities else None)
        for question, choice, match in zip(questions, choices, matches, strict=True)
    ]


def _namesakes(graph: FusedGraph, choice: Choice) -> list[Namesake]:
    """The chosen entity, then the others that remain, each told apart from all of the name."""
    whole = {member.record.id: entity for entity in choice.resolution.entities for member in entity.members}
    kept = [whole[entity.anchor] for entity in choice.entities]
    anchors = {entity.anchor for entity in kept}
    ruled_out = [entity for entity in choice.resolution.entities if entity.anchor not in anchors]
    return explanation.namesakes(graph, kept + ruled_out)[: len(kept)]


def _stating(fact: Fact, value: int) -> tuple[set[int], set[int]]:
    """The records that give the value, and those that give any."""
    given = list(zip(fact.claims.cells, fact.claims.members, strict=True))
    return {cell.record.id for cell, values in given if value in values}, {
        c.record.id for c, values in given if values
    }


def _outvoted(fact: Fact, value: int) -> bool:
    """False where a source gives both the value and the winner, as a table with a row per year does."""
    return not any(
        value in report.values and fact.fused.accepted[0] in report.values
        for report in fact.claims.item.reports
    )


def _narrowed(fact: Fact, value: int) -> Entity:
    """The entity without the records that rule the value out: all that differ if it lost, and otherwise
    those whose own source has another record that gives it."""
    stating, speaking = _stating(fact, value)
    others = speaking - stating
    if value in fact.fused.accepted:
        files = {file_of(record) for record in stating}
        others = {record for record in others if file_of(record) in files}
    members = [member for member in fact.entity.members if member.record.id not in others]
    return Entity([members[0]._replace(score=fact.entity.score), *members[1:]])
