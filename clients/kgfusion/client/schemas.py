"""Matching schemas, and reviewing the matches."""

import gzip
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import grpc

from kgfusion.client.connection import Connection
from kgfusion.client.errors import ServiceError
from kgfusion.client.uploads import as_text
from kgfusion.v1 import errors_pb2
from kgfusion.v1 import schemas_pb2 as pb
from kgfusion.v1.schemas_pb2_grpc import SchemaServiceStub

MAX_FILE_BYTES, MAX_SENT_BYTES = 32_000_000, 1_300_000
"""Of one file as it is, and once gzipped if it must be: three of them fit in one message."""

SchemaLike: TypeAlias = Path | str | pb.SchemaFile
"""A file, or as a string the name of a loaded source."""
ColumnLike: TypeAlias = str | tuple[str, str] | pb.ColumnName
"""`table.column`, a column's name if only one table has it, or the table and the column."""
Options: TypeAlias = pb.MatchingOptions | None
Settings: TypeAlias = pb.MatcherSettings | None


def schema_file(path: Path, encoding: str = "") -> pb.SchemaFile:
    """A schema's or a mapping's file, ready to send."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        reason = errors_pb2.ERROR_REASON_UNREADABLE_FILE
        raise ServiceError(f"{path}: {error.strerror}", grpc.StatusCode.INVALID_ARGUMENT, reason) from None
    if MAX_SENT_BYTES < len(content) <= MAX_FILE_BYTES:
        content = gzip.compress(content, compresslevel=6)
    if len(content) > MAX_SENT_BYTES:
        raise ServiceError(
            f"{path}: it is past the limit of {MAX_FILE_BYTES:,} bytes, or {MAX_SENT_BYTES:,} once gzipped. "
            "A schema needs no rows: leave them out.",
            grpc.StatusCode.RESOURCE_EXHAUSTED,
            errors_pb2.ERROR_REASON_LIMIT_EXCEEDED,
        )
    return pb.SchemaFile(filename=as_text(path.name), content=content, encoding=encoding)


def decision(action: str, source: ColumnLike, *targets: ColumnLike) -> pb.MatchDecision:
    """`action` is accept, reject, label or clear."""
    return pb.MatchDecision(
        action=pb.MatchAction.Value(f"MATCH_ACTION_{action.upper()}"),
        source=_column(source),
        targets=map(_column, targets),
    )


class SchemaCalls(Connection):
    @cached_property
    def _schemas(self) -> SchemaServiceStub:
        return SchemaServiceStub(self._channel)

    def match_schemas(
        self,
        source: SchemaLike,
        target: SchemaLike,
        *,
        labels: Path | pb.SchemaFile | None = None,
        settings: Settings = None,
        options: Options = None,
    ) -> pb.MatchSchemasResponse:
        """Suggests matches, learning from an earlier mapping if there is one, and keeps nothing."""
        request = pb.MatchSchemasRequest(
            source=_input(source),
            target=_input(target),
            settings=settings,
            options=options,
            labels=None if labels is None else _file(labels),
        )
        return self._call(self._schemas.MatchSchemas, request)

    def open_review(
        self,
        name: str,
        source: SchemaLike,
        target: SchemaLike,
        *,
        settings: Settings = None,
        options: Options = None,
    ) -> pb.SchemaReview:
        """Starts a review, or gives one new schemas and keeps the decisions that still apply."""
        request = pb.OpenReviewRequest(
            name=name, source=_input(source), target=_input(target), settings=settings, options=options
        )
        return self._call(self._schemas.OpenReview, request).review

    def reviews(self) -> list[pb.ReviewSummary]:
        return list(self._call(self._schemas.ListReviews, pb.ListReviewsRequest()).reviews)

    def review(self, name: str, *, options: Options = None) -> pb.SchemaReview:
        return self._call(self._schemas.GetReview, pb.GetReviewRequest(name=name, options=options)).review

    def decide_matches(
        self, name: str, decisions: Iterable[pb.MatchDecision], *, options: Options = None
    ) -> pb.SchemaReview:
        """Records several `decision(...)`s as one step of a review."""
        request = pb.DecideMatchesRequest(name=name, decisions=decisions, options=options)
        return self._call(self._schemas.DecideMatches, request).review

    def accept_match(
        self, name: str, source: ColumnLike, *targets: ColumnLike, options: Options = None
    ) -> pb.SchemaReview:
        """The targets are right, beside any already accepted."""
        return self.decide_matches(name, [decision("accept", source, *targets)], options=options)

    def reject_match(
        self, name: str, source: ColumnLike, *targets: ColumnLike, options: Options = None
    ) -> pb.SchemaReview:
        return self.decide_matches(name, [decision("reject", source, *targets)], options=options)

    def label_column(
        self, name: str, source: ColumnLike, *targets: ColumnLike, options: Options = None
    ) -> pb.SchemaReview:
        """The targets are right and no others are. With none, the column has no match."""
        return self.decide_matches(name, [decision("label", source, *targets)], options=options)

    def import_mapping(
        self, name: str, mapping: Path | pb.SchemaFile, *, options: Options = None
    ) -> pb.ImportMappingResponse:
        request = pb.ImportMappingRequest(name=name, mapping=_file(mapping), options=options)
        return self._call(self._schemas.ImportMapping, request)

    def undo_review_step(self, name: str, *, options: Options = None) -> pb.UndoReviewStepResponse:
        return self._call(self._schemas.UndoReviewStep, pb.UndoReviewStepRequest(name=name, options=options))

    def download_review(self, name: str, *, options: Options = None) -> pb.MatchingFiles:
        return self._call(
            self._schemas.DownloadReview, pb.DownloadReviewRequest(name=name, options=options)
        ).files

    def apply_mapping(self, name: str, source: str = "", *, table: str = "") -> pb.ApplyMappingResponse:
        """Makes questions in the target's words find a loaded source's fields, by the accepted matches."""
        return self._call(
            self._schemas.ApplyMapping, pb.ApplyMappingRequest(name=name, source=source, table=table)
        )

    def clear_mapping(self, source: str) -> None:
        self._call(self._schemas.ClearMapping, pb.ClearMappingRequest(source=source))

    def delete_review(self, name: str) -> None:
        self._call(self._schemas.DeleteReview, pb.DeleteReviewRequest(name=name))


def _file(given: Path | pb.SchemaFile) -> pb.SchemaFile:
    return given if isinstance(given, pb.SchemaFile) else schema_file(given)


def _input(given: SchemaLike) -> pb.SchemaInput:
    return (
        pb.SchemaInput(loaded_source=given) if isinstance(given, str) else pb.SchemaInput(file=_file(given))
    )


def _column(given: ColumnLike) -> pb.ColumnName:
    if isinstance(given, pb.ColumnName):
        return given
    table, column = ("", given) if isinstance(given, str) else given
    return pb.ColumnName(table=table, column=column)
