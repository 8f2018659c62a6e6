"""Walks over records and meets each of their entities once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from kgfusion.matching.identity import Entity
from kgfusion.matching.name_scores import EXACT
from kgfusion.matching.names import parse
from kgfusion.query.graph import FusedGraph

# Records looked up at a time: few, so that the first solutions come soon.
RECORDS_AT_ONCE = 32

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def member_scores(entity: Entity) -> dict[int, float]:
    """How well each record's name matches. The first is the entity's core: the best named and fullest."""
    return {member.record.id: member.score for member in entity.members}


class Scan:
    """Matching is not symmetric: a sequel may take in a record of the first film, and not the reverse."""

    def __init__(self) -> None:
        self.seen: set[int] = set()
        """The records of the entities met so far."""
        self._settled: set[int] = set()
        """The records that have been met under their own names."""

    def unsettled(self, records: Iterable[int], size: int) -> Iterator[list[int]]:
        return batches((id for id in records if id not in self._settled), size)

    def meets(self, record: int, members: Mapping[int, float]) -> bool:
        """Whether a record's entity is a new one."""
        # Another spelling may gather other records around the same core. It is still one entity.
        telling = members if record in self.seen else (record, next(iter(members)))
        if not self._settled.isdisjoint(telling):
            return False
        self.take(record, members)
        return True

    def take(self, record: int, members: Mapping[int, float]) -> None:
        self.seen.update(members)
        self._settled.update((record, *(id for id, score in members.items() if score == EXACT)))


def entities_among(graph: FusedGraph, records: Iterable[int], size: int) -> Iterator[list[Entity]]:
    scan = Scan()
    for ids in scan.unsettled(records, size):
        yield [
            entity
            for id, entity in entities_by_record(graph, ids).items()
            if scan.meets(id, member_scores(entity))
        ]


def entities_by_record(graph: FusedGraph, ids: Sequence[int]) -> dict[int, Entity]:
    """Each as its usual spelling finds it, where that holds the record: rare ones gather fewer records."""
    records = graph.lookups.records(ids)
    found = dict(zip(records, graph.entities_of(list(records.values())), strict=True))
    usual = {id: name for id, entity in found.items() if (name := _usual_name(entity, records[id].name))}
    for id, resolution in zip(usual, graph.resolve(list(usual.values())), strict=True):
        holding = (e for e in resolution.entities if e.score == EXACT and id in member_scores(e))
        found[id] = next(holding, found[id])
    return found


def _usual_name(entity: Entity, own: str) -> str:
    """The name that most of the entity's records have, or else the shortest. Empty if that is `own`."""
    names = [member.record.name for member in entity.members if member.record.name]
    counts = Counter(parse(name).key for name in names)
    usual = min(names, key=lambda name: (-counts[parse(name).key], len(name), name), default=own)
    return "" if parse(usual).key == parse(own).key else usual
