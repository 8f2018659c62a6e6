"""SPARQL and export."""

import secrets
from collections.abc import Callable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Protocol

from kgfusion.client.connection import Connection
from kgfusion.client.messages import Names, listed
from kgfusion.client.results import Results
from kgfusion.v1 import sparql_pb2 as pb
from kgfusion.v1.sparql_pb2_grpc import SparqlServiceStub

EXPORT_SUFFIXES = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".ttl": "turtle"}


class Sink(Protocol):
    """A binary file, or anything like one."""

    def write(self, data: bytes, /) -> object: ...


class SparqlCalls(Connection):
    @cached_property
    def _sparql(self) -> SparqlServiceStub:
        return SparqlServiceStub(self._channel)

    def query(self, sparql: str, *, exact: bool = False, sources: Names = (), seconds: float = 0) -> Results:
        """Runs a SELECT, ASK or CONSTRUCT to its end. `seconds` shortens the server's time limit."""
        return Results(list(self.query_pages(sparql, exact=exact, sources=sources, seconds=seconds)))

    def query_pages(
        self, sparql: str, *, exact: bool = False, sources: Names = (), seconds: float = 0, format: str = ""
    ) -> Iterator[pb.QueryResponse]:
        """Yields the results as they come: as `rows`, or as the `data` of a document in `format`.

        The formats are json, xml, csv and tsv, and for CONSTRUCT also turtle and ntriples.
        """
        request = pb.QueryRequest(
            query=sparql,
            exact=exact,
            sources=listed(sources),
            format=pb.ResultFormat.Value(f"RESULT_FORMAT_{format.upper() or 'UNSPECIFIED'}"),
            timeout_seconds=seconds,
        )
        return self._stream(self._sparql.Query(request, timeout=self._timeout))

    def export(
        self,
        target: str | PathLike[str] | Sink,
        *,
        format: str = "",
        contested_only: bool = False,
        progress: Callable[[float], None] = lambda _: None,
    ) -> int:
        """Writes one fused record for each entity, and returns how many. It has no deadline.

        `format` is csv, jsonl or turtle. A path may give it by its suffix, and is replaced only on success.
        """
        if isinstance(target, str | PathLike):
            path = Path(target).resolve()
            format = format or EXPORT_SUFFIXES.get(Path(target).suffix.lower(), "")
            # A pipe or a device is written to, never replaced.
            in_place = path.exists() and not path.is_file()
            draft = path if in_place else path.with_name(f".{secrets.token_hex(8)}.part")
            try:
                with draft.open("wb") as file:
                    if path.is_file():
                        draft.chmod(path.stat().st_mode)
                    count = self.export(file, format=format, contested_only=contested_only, progress=progress)
                if not in_place:
                    draft.replace(path)
                return count
            finally:
                if not in_place:
                    draft.unlink(missing_ok=True)
        if format not in EXPORT_SUFFIXES.values():
            raise ValueError(
                "Give the format (csv, jsonl or turtle), or a path that ends in .csv, .jsonl or .ttl."
            )
        request = pb.ExportRequest(
            format=pb.ExportFormat.Value(f"EXPORT_FORMAT_{format.upper()}"), contested_only=contested_only
        )
        count = 0
        for part in self._stream(self._sparql.Export(request)):
            target.write(part.data)
            progress(part.fraction)
            count = part.entity_count
        return count
