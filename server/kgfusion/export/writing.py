"""Writes the entities of a batch of records, here or in worker processes.

Matching and fusion are mostly Python, so threads would share one core, and slow the server's other calls.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from kgfusion.encoding.encoder import LazyEncoder
from kgfusion.export.formats import LAYOUTS
from kgfusion.export.records import fused_records, relation_names, unused_name
from kgfusion.matching.identity import Entity
from kgfusion.query.engine import Engine
from kgfusion.query.graph import FusedGraph
from kgfusion.query.nodes import entity_iri
from kgfusion.query.scan import entities_by_record, member_scores

MAX_WORKERS = 4
"""Each holds a copy of the name index and of what has been learned."""
CHECK_SECONDS = 0.1
# Collecting cycles at Python's default pace took a fifth of a worker's time, walking its caches.
GC_THRESHOLDS = (50_000, 20, 20)

_workers_in_use = threading.Lock()


class Written(NamedTuple):
    """The entity of one record."""

    record: int
    members: dict[int, float]
    id: str
    text: str
    """Empty if there is nothing to export of it."""


class Writer:
    def __init__(self, graph: FusedGraph, format: str, contested_only: bool) -> None:
        self.graph, self.settings = graph, (format, contested_only)
        self._names, self._contested_only = relation_names(graph), contested_only
        self.header, self._write = LAYOUTS[format](list(self._names.values()))

    def write(self, ids: Sequence[int]) -> list[Written]:
        found = entities_by_record(self.graph, ids)
        distinct = {id(entity): entity for entity in found.values()}
        records = fused_records(self.graph, list(distinct.values()), self._names, self._contested_only)
        texts = {
            key: (r.id, self._write(r)) if r else ("", "") for key, r in zip(distinct, records, strict=True)
        }
        return [
            Written(record, member_scores(entity), *texts[id(entity)]) for record, entity in found.items()
        ]

    def rewrite(self, written: Written, without: Collection[int], taken: set[str]) -> str:
        """The entity without the records that another has, and under an id that no other has."""
        [whole] = entities_by_record(self.graph, [written.record]).values()
        entity = Entity([member for member in whole.members if member.record.id not in without])
        [record] = fused_records(self.graph, [entity], self._names, self._contested_only)
        if record is None:
            return ""
        id = unused_name(record.id, taken, "{}-{}")
        subject = record.subject if record.iri else entity_iri(self.graph, entity, id)
        return self._write(record._replace(id=id, subject=subject))


def write_in_parallel(writer: Writer, batches: Iterator[list[int]]) -> Iterator[list[Written]]:
    """In order. One export at a time has workers, and the others do their own work."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cores < 2 or not _workers_in_use.acquire(blocking=False):
        yield from map(writer.write, batches)
        return
    with ExitStack() as stack:
        stack.callback(_workers_in_use.release)
        count, graph = min(cores, MAX_WORKERS), writer.graph
        # The server may have been given a folder in place of the model that the store names.
        model = graph.encoder.model if isinstance(graph.encoder, LazyEncoder) else ""
        settings = graph.reader.folder(), model, graph.snapshot.version, *writer.settings
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker, settings)
        stack.callback(pool.shutdown, cancel_futures=True)
        running: deque[tuple[list[int], Future[list[Written] | None]]] = deque()
        while True:
            while len(running) < 2 * count and (ids := next(batches, None)):
                running.append((ids, pool.submit(_work, ids)))
            if not running:
                return
            ids, future = running.popleft()
            while not wait([future], CHECK_SECONDS).done:
                graph.check()
            graph.check()
            yield future.result() or writer.write(ids)


_worker: Callable[[Sequence[int]], list[Written]] | None = None
_worker_resources = ExitStack()


def _start_worker(store: Path, model: str, version: int, format: str, contested_only: bool) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends it to all. The server ends its workers.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(*GC_THRESHOLDS)
    view = _worker_resources.enter_context(Engine(store, model).read())
    if view.version == version:
        _worker = Writer(view.graph, format, contested_only).write


def _work(ids: Sequence[int]) -> list[Written] | None:
    """None if the store changed before this worker could open it."""
    return _worker(ids) if _worker else None


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
