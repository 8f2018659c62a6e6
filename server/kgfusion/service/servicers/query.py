"""Questions about the fused graph."""

from collections.abc import Iterator
from itertools import islice

from grpc import ServicerContext

from kgfusion import limits
from kgfusion.errors import LimitExceededError
from kgfusion.query.engine import Engine
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.conversions import query as convert
from kgfusion.service.message_size import pages
from kgfusion.service.servicers import Services
from kgfusion.sparql.budget import Budget
from kgfusion.v1 import query_pb2 as pb
from kgfusion.v1.query_pb2_grpc import QueryServiceServicer, add_QueryServiceServicer_to_server

QUESTIONS_AT_ONCE = 64
"""Enough to encode their names efficiently, and few enough that answers start to flow at once."""

DEFAULT_SEARCH_LIMIT = 10
"""A screenful."""


class QueryServicer(QueryServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def Ask(self, request: pb.AskRequest, context: ServicerContext) -> pb.AskResponse:
        with self._engine.read(abandonment_check(context)) as view:
            return convert.result_message(view.ask(convert.question_from(request)))

    def AskBatch(
        self, request_iterator: Iterator[pb.AskBatchRequest], context: ServicerContext
    ) -> Iterator[pb.AskBatchResponse]:
        check = abandonment_check(context)
        for request in request_iterator:
            questions = map(convert.question_from, request.questions)
            while some := list(islice(questions, QUESTIONS_AT_ONCE)):
                # The snapshot is let go before sending, so that a slow client does not hold it.
                with self._engine.read(check) as view:
                    outcomes = view.ask_many(some)
                yield from map(convert.outcome_message, outcomes)

    def Match(self, request: pb.MatchRequest, context: ServicerContext) -> Iterator[pb.MatchResponse]:
        patterns = [convert.pattern_from(pattern) for pattern in request.patterns]
        with self._engine.read(Budget(abandonment_check(context)).check) as view:
            solutions = view.match(patterns, tuple(request.sources))
            yield from map(convert.solution_message, limits.bounded(islice(solutions, request.limit or None)))

    def Search(self, request: pb.SearchRequest, context: ServicerContext) -> pb.SearchResponse:
        if request.limit > limits.SEARCH_HITS.value:
            raise LimitExceededError(f"A search may ask for {limits.SEARCH_HITS} at most.")
        with self._engine.read(abandonment_check(context)) as view:
            return convert.search_message(view.search(request.text, request.limit or DEFAULT_SEARCH_LIMIT))

    def Describe(self, request: pb.DescribeRequest, context: ServicerContext) -> pb.DescribeResponse:
        with self._engine.read(abandonment_check(context)) as view:
            description = view.describe(request.entity, convert.conditions_from(request.where))
        return convert.description_message(description)

    def ListRelations(
        self, request: pb.ListRelationsRequest, context: ServicerContext
    ) -> Iterator[pb.ListRelationsResponse]:
        with self._engine.read(abandonment_check(context)) as view:
            relations = view.relations()
        for page in pages(map(convert.relation_message, relations)):
            yield pb.ListRelationsResponse(relations=page)


SERVICES: Services = {"kgfusion.v1.QueryService": (QueryServicer, add_QueryServiceServicer_to_server)}
