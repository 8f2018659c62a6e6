"""Incremental learning: questions queue what they saw, and a single writer counts each item once."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from kgfusion.errors import StoreError
from kgfusion.fusion import em
from kgfusion.fusion.claims import Item
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.tally import Tally, combined
from kgfusion.learning import learned, thresholds
from kgfusion.matching.entities import Trial
from kgfusion.query.asking import Outcome
from kgfusion.query.graph import FusedGraph
from kgfusion.query.snapshot import Snapshot
from kgfusion.store.writer import Writer

# Lessons are gathered for this long before they are written, so that a busy server publishes few snapshots.
GATHER_SECONDS = 2.0
# Lessons past this many are dropped: what questions may weigh is capped long before.
MAX_QUEUED = 5000

_log = logging.getLogger(__name__)


class Lesson(NamedTuple):
    """One thing that a question showed: how the sources fared on an item, or how inexact names did."""

    id: str
    entity: str
    relation: str
    item: Item | None
    trials: tuple[Trial, ...]


def lessons(graph: FusedGraph, outcome: Outcome) -> list[Lesson]:
    """Nothing is learned from a question that picks its sources or records, or of what the sample showed."""
    question, choice, _, fact = outcome
    if not question.learn or question.sources or question.where or not choice.entities:
        return []
    entity, fitted, found = choice.entities[0], graph.snapshot.fitted, []
    words, records = (question.entity, question.relation), [member.record.id for member in entity.members]
    if choice.resolution.trials and fitted.tried.isdisjoint(records):
        found.append(Lesson(f"{entity.anchor}", *words, None, choice.resolution.trials))
    item = fact.claims.item if fact else None
    if item and len(item.reports) > 1 and item.truth is None and fitted.sampled.isdisjoint(records):
        found.append(Lesson(f"{entity.anchor} {item.relation}", *words, item, ()))
    return found


def trust_counts(items: Sequence[Item], knowledge: Knowledge) -> Tally:
    """What the items show of their own sources, and of nothing wider."""
    return {key: counts for key, counts in em.count(items, knowledge).items() if key[0] == "right"}


def record(writer: Writer, taught: Sequence[Lesson], knowledge: Knowledge) -> bool:
    """Adds the lessons that are new to the store. Returns whether there were any."""
    known = writer.known_questions([lesson.id for lesson in taught])
    new = list({lesson.id: lesson for lesson in taught if lesson.id not in known}.values())
    if new:
        counts = combined(
            learned.tally_from_json(writer.document(learned.ASKED)),
            trust_counts([lesson.item for lesson in new if lesson.item], knowledge),
            thresholds.tally(trial for lesson in new for trial in lesson.trials),
        )
        writer.put_document(learned.ASKED, learned.tally_to_json(counts))
        writer.add_questions(lesson[:3] for lesson in new)
    return bool(new)


class Learner:
    """The single writer. It never waits for another change to the store: its lessons can be had again."""

    def __init__(self, write: Callable[[float], AbstractContextManager[Writer]]) -> None:
        self._write = write
        self._queued: dict[str, Lesson] = {}
        self._snapshot: Snapshot | None = None
        self._timer: threading.Timer | None = None
        self._queue_lock, self._flush_lock = threading.Lock(), threading.Lock()

    def observe(self, graph: FusedGraph, outcome: Outcome) -> None:
        if taught := lessons(graph, outcome):
            with self._queue_lock:
                if self._snapshot and self._snapshot.fitted_version != graph.snapshot.fitted_version:
                    self._queued = {}
                self._snapshot = graph.snapshot
                if len(self._queued) < MAX_QUEUED:
                    self._queued.update((lesson.id, lesson) for lesson in taught)
                if self._timer is None:
                    self._timer = threading.Timer(GATHER_SECONDS, self.flush)
                    self._timer.daemon = True
                    self._timer.start()

    def flush(self) -> None:
        with self._flush_lock:
            with self._queue_lock:
                taught, snapshot, self._queued, self._snapshot = (
                    list(self._queued.values()),
                    self._snapshot,
                    {},
                    None,
                )
                if self._timer:
                    self._timer.cancel()
                self._timer = None
            if snapshot is None:
                return
            try:
                with self._write(0.0) as writer:
                    current = writer.document_versions().get(learned.FITTED) == snapshot.fitted_version
                    if not current or not record(writer, taught, snapshot.knowledge):
                        writer.discard()
            except StoreError as error:
                _log.debug("lessons were not recorded: %s", error)
