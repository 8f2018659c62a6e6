"""Checking text, triples and tables against the sources."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from kgfusion.client.connection import Connection
from kgfusion.v1 import verification_pb2 as pb
from kgfusion.v1.verification_pb2_grpc import VerificationServiceStub

MESSAGE_BYTES = 2**18
"""Statements are sent in messages of about this size, far below what a server accepts."""

Triple: TypeAlias = tuple[str, str, str] | pb.StatedTriple
Statement: TypeAlias = str | Triple | list[Triple] | pb.StatedTable
"""A text, one triple, a list of triples, or a `table(...)`."""
Records: TypeAlias = Sequence[Mapping[str, object]]
OwnSources: TypeAlias = Mapping[str, str | bytes | Records]
"""A file's content by its filename, or records by the name of their source."""


def table(content: str | Records, *, format: str = "", key: str = "") -> pb.StatedTable:
    """A table to verify. `format` is markdown, csv or json, and `key` the column that names each row."""
    return pb.StatedTable(
        content=content if isinstance(content, str) else _json(content),
        format=pb.TableFormat.Value(f"TABLE_FORMAT_{format.upper() or 'UNSPECIFIED'}"),
        key=key,
    )


class VerificationCalls(Connection):
    @cached_property
    def _verification(self) -> VerificationServiceStub:
        return VerificationServiceStub(self._channel)

    def verify(
        self, statement: Statement, *, min_probability: float = 0, own_sources: OwnSources | None = None
    ) -> pb.VerifyResponse:
        """Gives a `verdict` on the whole, one for each of its `claims`, and a `corrected` copy.

        A verdict less sure than `min_probability` becomes UNKNOWN. `own_sources` are fused with the stored
        ones for this call alone.
        """
        request = pb.VerifyRequest(
            statement=_statement(statement), options=_options(min_probability, own_sources)
        )
        return self._call(self._verification.Verify, request)

    def verify_batch(
        self,
        statements: Iterable[Statement],
        *,
        min_probability: float = 0,
        own_sources: OwnSources | None = None,
    ) -> Iterator[pb.VerifyBatchResponse]:
        """Yields a `response` or an `error` for each statement, in order."""
        options = _options(min_probability, own_sources)
        # Built here, because gRPC would swallow an exception raised while it reads the statements.
        requests = [
            pb.VerifyBatchRequest(statements=some, options=options)
            for some in _batches(map(_statement, statements))
        ]
        return self._stream(self._verification.VerifyBatch(iter(requests), timeout=self._timeout))


def _batches(statements: Iterable[pb.Statement]) -> Iterator[list[pb.Statement]]:
    batch, size = list[pb.Statement](), 0
    for statement in statements:
        if batch and size + statement.ByteSize() > MESSAGE_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(statement)
        size += statement.ByteSize() + 1
    if batch:
        yield batch


def _statement(statement: Statement) -> pb.Statement:
    if isinstance(statement, str):
        return pb.Statement(text=statement)
    if isinstance(statement, pb.StatedTable):
        return pb.Statement(table=statement)
    triples = statement if isinstance(statement, list) else [statement]
    return pb.Statement(triples=pb.StatedTriples(triples=map(_triple, triples)))


def _triple(triple: Triple) -> pb.StatedTriple:
    if isinstance(triple, pb.StatedTriple):
        return triple
    if isinstance(triple, str):
        raise TypeError("A triple is a (subject, relation, value) tuple. For many texts, use verify_batch.")
    subject, relation, value = triple
    return pb.StatedTriple(subject=subject, relation=relation, value=str(value))


def _options(min_probability: float, own_sources: OwnSources | None) -> pb.VerifyOptions:
    sources = [_source(name, content) for name, content in (own_sources or {}).items()]
    return pb.VerifyOptions(min_probability=min_probability, sources=sources)


def _source(name: str, content: str | bytes | Records) -> pb.RequestSource:
    if not isinstance(content, str | bytes):
        name, content = f"{name.removesuffix('.json')}.json", _json(content)
    return pb.RequestSource(filename=name, content=content.encode() if isinstance(content, str) else content)


def _json(records: Records) -> str:
    return json.dumps([dict(record) for record in records], ensure_ascii=False, default=str)
