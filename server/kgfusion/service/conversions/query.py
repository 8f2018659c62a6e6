"""Questions and patterns in, results out."""

from collections.abc import Iterable, Iterator

from kgfusion.errors import InvalidRequestError, KgfusionError
from kgfusion.query.requests import Condition, Question, TriplePattern, Variable
from kgfusion.query.results import Description, NameHit, RelationInfo, Result, Solution
from kgfusion.service.caller import MAY_WRITE
from kgfusion.service.conversions.answers import (
    MISSING,
    STATUSES,
    answer_message,
    entity_message,
    evidence_message,
    fact_messages,
    namesake_message,
)
from kgfusion.service.conversions.errors import error_message
from kgfusion.service.message_size import Cuttable, cut_to_fit
from kgfusion.v1 import answers_pb2
from kgfusion.v1 import query_pb2 as pb


def conditions_from(facts: Iterable[answers_pb2.Fact]) -> tuple[Condition, ...]:
    return tuple(Condition(fact.relation, fact.value) for fact in facts)


def question_from(request: pb.AskRequest) -> Question:
    """A caller who may only read teaches the store nothing."""
    return Question(
        entity=request.entity,
        relation=request.relation,
        where=conditions_from(request.where),
        sources=tuple(request.sources),
        method=request.method,
        learn=not request.skip_learning and MAY_WRITE.get(),
    )


def pattern_from(pattern: pb.TriplePattern) -> TriplePattern:
    return TriplePattern(_term_from(pattern.subject), pattern.relation, _term_from(pattern.object))


def _term_from(term: pb.Term) -> str | Variable:
    if term.variable:
        return Variable(term.variable)
    if term.text:
        return term.text
    raise InvalidRequestError("The subject and the object of a pattern each need a text or a variable.")


def result_message(result: Result) -> pb.AskResponse:
    message = pb.AskResponse(
        status=STATUSES[result.status],
        answers=map(answer_message, result.answers),
        rejected=map(answer_message, result.rejected),
        entity=entity_message(result.entity),
        relation=result.relation,
        multi_valued=result.multi_valued,
        confirmed=result.confirmed,
        distinguishing=fact_messages(result.distinguishing),
        namesakes=map(namesake_message, result.namesakes),
        missing=MISSING[result.missing],
        hints=result.hints,
        version=result.version,
    )
    message.truncated = cut_to_fit(message, _details(message))
    return message


def _details(response: pb.AskResponse) -> Iterator[Cuttable]:
    """The lists that a response can lose the ends of. The accepted values are not among them."""
    yield response.rejected
    yield response.namesakes
    for answer in (*response.answers, *response.rejected):
        yield answer.evidence
        yield answer.supported_by
    for namesake in response.namesakes:
        yield namesake.sources


def outcome_message(outcome: Result | KgfusionError) -> pb.AskBatchResponse:
    if isinstance(outcome, KgfusionError):
        return pb.AskBatchResponse(error=error_message(outcome))
    return pb.AskBatchResponse(response=result_message(outcome))


def solution_message(solution: Solution) -> pb.MatchResponse:
    message = pb.MatchResponse(
        bindings=solution.bindings,
        veracity=solution.veracity,
        evidence=map(evidence_message, solution.evidence),
    )
    message.truncated = cut_to_fit(message, [message.evidence])
    return message


def search_message(hits: Iterable[NameHit]) -> pb.SearchResponse:
    message = pb.SearchResponse(
        hits=(
            pb.NameHit(name=hit.name, similarity=hit.similarity, matches=hit.matches, sources=hit.sources)
            for hit in hits
        )
    )
    message.truncated = cut_to_fit(message, [message.hits, *(hit.sources for hit in message.hits)])
    return message


def description_message(description: Description) -> pb.DescribeResponse:
    message = pb.DescribeResponse(
        status=STATUSES[description.status],
        entity=entity_message(description.entity),
        facts=map(result_message, description.facts),
        namesakes=map(namesake_message, description.namesakes),
        hints=description.hints,
        version=description.version,
    )
    details = (each for fact in message.facts for each in _details(fact))
    cut = cut_to_fit(message, [message.namesakes, *details])
    message.truncated = cut or any(fact.truncated for fact in message.facts)
    return message


def relation_message(relation: RelationInfo) -> pb.Relation:
    return pb.Relation(
        name=relation.name,
        fields=(pb.Field(file=file, name=name) for file, name in relation.fields),
        claim_count=relation.claims,
        multi_valued=relation.multi_valued,
    )
