"""Walks over records and meets each of their entities once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from kgfusion.matching.identity import Entity
from kgfusion.query.graph import FusedGraph

# Records looked up at a time: few, so that the first solutions come soon.
RECORDS_AT_ONCE = 32

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def member_ids(entity: Entity) -> tuple[int, ...]:
    """The entity's records, starting with its core: the best named and fullest."""
    return tuple(member.record.id for member in entity.members)


class Scan:
    def __init__(self) -> None:
        self.seen: set[int] = set()
        """The records of the entities met so far."""

    def unseen(self, records: Iterable[int], size: int) -> Iterator[list[int]]:
        return batches((id for id in records if id not in self.seen), size)

    def meets(self, record: int, members: Sequence[int]) -> bool:
        """Whether a record's entity is a new one."""
        # Another spelling may gather other records around the same core. It is still one entity.
        new = record not in self.seen and members[0] not in self.seen
        self.seen.update(members if new else (record,))
        return new


def entities_among(graph: FusedGraph, records: Iterable[int], size: int) -> Iterator[list[Entity]]:
    scan = Scan()
    for ids in scan.unseen(records, size):
        yield [
            entity
            for id, entity in entities_by_record(graph, ids).items()
            if scan.meets(id, member_ids(entity))
        ]


def entities_by_record(graph: FusedGraph, ids: Sequence[int]) -> dict[int, Entity]:
    records = graph.lookups.records(ids)
    return dict(zip(records, graph.entities_of(list(records.values())), strict=True))
