"""Walks over records and meets each of their entities once."""

from collections.abc import Iterable, Iterator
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


class Scan:
    def __init__(self, graph: FusedGraph, size: int) -> None:
        self._graph, self._size = graph, size
        self.seen: set[int] = set()
        """The records of the entities met so far."""

    def entities(self, records: Iterable[int]) -> Iterator[list[Entity]]:
        graph, seen = self._graph, self.seen
        for ids in batches((id for id in records if id not in seen), self._size):
            found = list(graph.lookups.records(ids).values())
            entities = []
            for record, entity in zip(found, graph.entities_of(found), strict=True):
                # Another spelling may gather other records around the same core. It is still one entity.
                if record.id not in seen and entity.members[0].record.id not in seen:
                    entities.append(entity)
                    seen.update(member.record.id for member in entity.members)
                seen.add(record.id)
            yield entities
