"""The blocking client: one method for each thing that the service does."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self, TypeVar

import grpc

from kgfusion.client import messages
from kgfusion.client.errors import service_error
from kgfusion.client.messages import Conditions, Names, Pattern, question
from kgfusion.client.uploads import Added, Upload, as_text, files_under
from kgfusion.v1 import feedback_pb2, query_pb2, sources_pb2
from kgfusion.v1.feedback_pb2_grpc import FeedbackServiceStub
from kgfusion.v1.query_pb2_grpc import QueryServiceStub
from kgfusion.v1.sources_pb2_grpc import SourceServiceStub

DEFAULT_ADDRESS = "127.0.0.1:50051"

CHANNEL_OPTIONS = (
    # The server keeps responses under 4 MiB, unless the accepted values alone are larger.
    ("grpc.max_receive_message_length", -1),
    # Otherwise http_proxy in the environment sends even loopback calls to the proxy.
    ("grpc.enable_http_proxy", 0),
)

FILENAMES_PER_MESSAGE = 5000
"""Names of the longest kind that file systems allow still come to less than 4 MiB."""

Request = TypeVar("Request")
Response = TypeVar("Response")


class Client:
    """A connection to a server, which threads may share. Methods return the contract's messages.

    `timeout` bounds each call, in seconds, except `add`. A failed call raises `ServiceError`.
    """

    def __init__(self, address: str = DEFAULT_ADDRESS, *, timeout: float | None = None) -> None:
        self.address = address
        self._timeout = timeout
        self._channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)
        self._query = QueryServiceStub(self._channel)
        self._sources = SourceServiceStub(self._channel)
        self._feedback = FeedbackServiceStub(self._channel)

    def close(self) -> None:
        """Cancels the calls in progress."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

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

    def add(
        self,
        *paths: str | os.PathLike[str],
        name: str = "",
        key: str = "",
        source_column: str = "",
        encoding: str = "",
        on_event: Callable[[sources_pb2.AddFilesResponse], None] | None = None,
    ) -> Added:
        """Sends files, and the files under folders. A refused file is in the outcome, and the others load.

        `on_event` is told of progress, and of each file as it is added or refused.
        """
        files, passed_over = self._find_files(map(Path, paths))
        if name and len(files) > 1:
            raise ValueError(f"A name is for one file, but there are {len(files)}. Add them one at a time.")
        options = sources_pb2.FileHeader(name=name, key=key, source_column=source_column, encoding=encoding)
        upload = Upload(files, options)
        upload.outcome.passed_over = passed_over
        for response in self._stream(self._sources.AddFiles(upload.requests())) if files else ():
            upload.note(response)
            if on_event:
                on_event(response)
        return upload.outcome

    def _find_files(self, paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
        """The files to send and those to pass over. One that the caller named is always sent."""
        files: list[Path] = []
        passed_over: list[Path] = []
        for path in paths:
            if not os.path.isdir(path):  # noqa: PTH112  # Unlike Path.is_dir, it never raises.
                files.append(path)
                continue
            for found in messages.chunked(files_under(path), FILENAMES_PER_MESSAGE):
                request = sources_pb2.CheckFormatsRequest(filenames=[as_text(each.name) for each in found])
                unsupported = set(self._call(self._sources.CheckFormats, request).unsupported)
                for each in found:
                    skip = as_text(each.name) in unsupported and each.is_file()
                    (passed_over if skip else files).append(each)
        return files, passed_over

    def remove(self, name: str) -> None:
        """Removes an added file, its claims, and what was learned from them."""
        self._call(self._sources.RemoveFile, sources_pb2.RemoveFileRequest(name=name))

    def files(self) -> list[sources_pb2.File]:
        """The added files, and how each was understood."""
        pages = self._sources.ListFiles(sources_pb2.ListFilesRequest(), timeout=self._timeout)
        return [file for page in self._stream(pages) for file in page.files]

    def sources(self) -> list[sources_pb2.Source]:
        """The sources, each with its trustworthiness, threshold and suspected copying."""
        pages = self._sources.ListSources(sources_pb2.ListSourcesRequest(), timeout=self._timeout)
        return [source for page in self._stream(pages) for source in page.sources]

    def confirm(self, entity: str, relation: str, *, where: Conditions = ()) -> query_pb2.AskResponse:
        """Records that the present answer is right, and returns it."""
        request = feedback_pb2.ConfirmRequest(question=question(entity, relation, where=where))
        return self._call(self._feedback.Confirm, request).response

    def correct(
        self, entity: str, relation: str, values: Names, *, where: Conditions = ()
    ) -> query_pb2.AskResponse:
        """Records the true value or values, and returns the new answer."""
        request = feedback_pb2.CorrectRequest(
            question=question(entity, relation, where=where), values=messages.listed(values)
        )
        return self._call(self._feedback.Correct, request).response

    def withdraw(self, entity: str, relation: str, *, where: Conditions = ()) -> None:
        """Undoes a confirmation or a correction."""
        request = feedback_pb2.WithdrawRequest(question=question(entity, relation, where=where))
        self._call(self._feedback.Withdraw, request)

    def set_prior(self, source: str, prior: float | None) -> None:
        """Sets the trustworthiness that a source starts from. None leaves it to be learned."""
        self._call(self._feedback.SetPrior, feedback_pb2.SetPriorRequest(source=source, prior=prior))

    def set_multi_valued(self, relation: str, multi_valued: bool | None) -> None:
        """Says whether several values of a relation can be true at once. None leaves it to be learned."""
        request = feedback_pb2.SetMultiValuedRequest(relation=relation, multi_valued=multi_valued)
        self._call(self._feedback.SetMultiValued, request)

    def _call(self, method: "grpc.UnaryUnaryMultiCallable[Request, Response]", request: Request) -> Response:
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            raise service_error(error, self.address) from None

    def _stream(self, call: "grpc._CallIterator[Response]") -> Iterator[Response]:
        try:
            yield from call
        except grpc.RpcError as error:
            raise service_error(error, self.address) from None
        finally:
            call.cancel()  # Stops the server's work when the caller leaves early.
