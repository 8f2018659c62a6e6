"""Users' own answers. They are kept as given, and applied again whenever the data changes."""

from collections.abc import Sequence
from dataclasses import replace

from kgfusion.errors import InvalidRequestError, KgfusionError, NotFoundError
from kgfusion.learning.learned import Correction
from kgfusion.matching.items import gather
from kgfusion.query import asking
from kgfusion.query.graph import FusedGraph
from kgfusion.query.lessons import trust_counts
from kgfusion.query.requests import Condition, Question


def make(graph: FusedGraph, question: Question, values: Sequence[str] | None) -> Correction:
    """With no values, confirms the present answer."""
    outcome = _settled(graph, question)
    if values is None:
        if outcome.fact is None:
            raise NotFoundError("there is no answer to confirm")
        values = [outcome.fact.claims.values[value].text for value in outcome.fact.fused.accepted]
    for value in values:
        asking.check_texts(value=value)
    name, where = question.entity, [(c.relation, c.value) for c in question.where]
    if len(outcome.choice.entities) > 1:
        raise InvalidRequestError(
            f"several entities are named '{name}': say which one with a condition (--where RELATION=VALUE)"
        )
    correction = _applied(graph, Correction(name, question.relation, where, list(values)), outcome)
    if not correction.records:
        raise InvalidRequestError("a correction needs a value, and a placeholder such as 'unknown' is none")
    return correction


def reapplied(graph: FusedGraph, correction: Correction) -> Correction:
    """The correction for the data as it now is. It lies dormant while its entity or relation is gone."""
    dormant = Correction(correction.entity, correction.relation, correction.where, correction.values)
    question = Question(
        correction.entity, correction.relation, tuple(Condition(*c) for c in correction.where)
    )
    try:
        outcome = _settled(graph, question)
    except NotFoundError:
        return dormant
    if len(outcome.choice.entities) > 1:
        # Namesakes have come since: it stays with the one that had the records.
        held = [
            e for e in outcome.choice.entities if any(m.record.id in correction.records for m in e.members)
        ]
        if len(held) != 1:
            return dormant
        outcome = outcome._replace(choice=outcome.choice._replace(entities=held))
    return _applied(graph, dormant, outcome)


def without(graph: FusedGraph, corrections: Sequence[Correction], question: Question) -> list[Correction]:
    """The corrections that are not for this question, however they spelt it."""
    where = [[c.relation, c.value] for c in question.where]
    kept = [
        c
        for c in corrections
        if (c.entity, c.relation, c.where) != (question.entity, question.relation, where)
    ]
    try:
        outcome = _settled(graph, question)
    except NotFoundError:
        return kept
    records = {member.record.id for member in outcome.choice.entities[0].members}
    key = outcome.relation.relation and outcome.relation.relation.key
    return [c for c in kept if c.relation_key != key or records.isdisjoint(c.records)]


def _settled(graph: FusedGraph, question: Question) -> asking.Outcome:
    [outcome] = asking.answer(graph, [Question(question.entity, question.relation, question.where)])
    if isinstance(outcome, KgfusionError):
        raise outcome
    if not outcome.choice.entities:
        raise NotFoundError(
            f"there is no entity '{question.entity}'{' that meets the conditions' * bool(question.where)}"
        )
    if outcome.relation.relation is None:
        raise NotFoundError(f"there is no relation '{question.relation}'")
    return outcome


def _applied(graph: FusedGraph, correction: Correction, outcome: asking.Outcome) -> Correction:
    entity = outcome.choice.entities[0]
    claims = gather(entity, outcome.relation, graph.vocabulary, truth=correction.values)
    if claims is None or claims.item.truth is None:
        return correction
    return replace(
        correction,
        records=[member.record.id for member in entity.members if member.score == entity.score],
        relation_key=claims.item.relation,
        tally=trust_counts([claims.item] if claims.item.reports else [], graph.snapshot.knowledge),
    )
