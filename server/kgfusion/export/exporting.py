"""Streams every entity of a store, once each."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from kgfusion.export.writing import Writer, Written, write_in_parallel
from kgfusion.query.graph import FusedGraph
from kgfusion.query.scan import Scan

# Enough that fusion's cost for each call does not show, and few enough to report progress twice a second.
RECORDS_AT_ONCE = 256
# A smaller store is exported in about the time that workers take to start.
PARALLEL_FROM_RECORDS = 5000


class Part(NamedTuple):
    text: str
    entities: int
    """Written so far."""
    fraction: float


def export(graph: FusedGraph, format: str, contested_only: bool) -> Iterator[Part]:
    writer, scan, total = Writer(graph, format, contested_only), Scan(), graph.reader.record_count()
    records = chain.from_iterable(map(graph.reader.records_in, graph.snapshot.catalog.files))
    batches = scan.unsettled(records, RECORDS_AT_ONCE)
    entities, ids = 0, set[str]()
    yield Part(writer.header, entities, 0.0)
    for batch in (
        write_in_parallel(writer, batches) if total >= PARALLEL_FROM_RECORDS else map(writer.write, batches)
    ):
        texts = [text for written in batch if (text := _once(written, writer, scan, ids))]
        entities += len(texts)
        yield Part("".join(texts), entities, len(scan.seen) / total)
    yield Part("", entities, 1.0)


def _once(written: Written, writer: Writer, scan: Scan, ids: set[str]) -> str:
    """Two names can both lay claim to a record that fits either. It counts for the first."""
    shared = scan.seen.intersection(written.members)
    if not scan.meets(written.record, written.members):
        if written.record in shared:
            return ""
        scan.take(written.record, written.members)  # Its entity has gone out without it.
    if len(shared) == len(written.members):
        return ""
    if shared or written.id in ids:
        return writer.rewrite(written, shared, ids)
    if written.id:
        ids.add(written.id)
    return written.text
