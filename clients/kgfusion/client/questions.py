"""Asking and browsing."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from kgfusion.client import messages
from kgfusion.client.connection import Connection
from kgfusion.client.messages import Conditions, Names, Pattern, question
from kgfusion.v1 import query_pb2
from kgfusion.v1.query_pb2_grpc import QueryServiceStub


class QuestionCalls(Connection):
    @cached_property
    def _query(self) -> QueryServiceStub:
        return QueryServiceStub(self._channel)

    def ask(
        self,
        entity: str,
        relation: str,
        *,
        where: Conditions = (),
        sources: Names = (),
        method: str = "",
        learn: bool = True,
    ) -> query_pb2.AskResponse:
        """Gives the accepted values in `answers`, best first. No answer is a result, not an error.

        `where` holds facts that the entity must have, and only `sources` are heard if any are given.
        """
        request = question(entity, relation, where=where, sources=sources, method=method, learn=learn)
        return self._call(self._query.Ask, request)

    def ask_batch(
        self, questions: Iterable[query_pb2.AskRequest | tuple[str, str]]
    ) -> Iterator[query_pb2.AskBatchResponse]:
        """Yields a `response` or an `error` for each (entity, relation) pair or `question(...)`, in order."""
        # Built here, because gRPC would swallow an exception raised while it reads the questions.
        requests = list(messages.batches(questions))
        return self._stream(self._query.AskBatch(iter(requests), timeout=self._timeout))

    def match(
        self, patterns: Iterable[Pattern], *, sources: Names = (), limit: int = 0
    ) -> Iterator[query_pb2.MatchResponse]:
        """Yields the ways to satisfy all the (subject, relation, object) patterns with accepted values."""
        return self._stream(
            self._query.Match(messages.match(patterns, sources, limit), timeout=self._timeout)
        )

    def search(self, text: str, *, limit: int = 0) -> query_pb2.SearchResponse:
        """Finds the nearest entity names: ten of them, unless a limit is given."""
        return self._call(self._query.Search, query_pb2.SearchRequest(text=text, limit=limit))

    def describe(self, entity: str, *, where: Conditions = ()) -> query_pb2.DescribeResponse:
        """Answers every relation of an entity."""
        request = query_pb2.DescribeRequest(entity=entity, where=messages.facts(where))
        return self._call(self._query.Describe, request)

    def relations(self) -> list[query_pb2.Relation]:
        """The relations, each with the fields aligned under it."""
        pages = self._query.ListRelations(query_pb2.ListRelationsRequest(), timeout=self._timeout)
        return [relation for page in self._stream(pages) for relation in page.relations]
