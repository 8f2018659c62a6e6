"""Reads a file given as text or bytes, and shows its graph by name."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from kgfusion.builders import formats
from kgfusion.builders.graph import Entity, ReadError, ReadOptions, ReadReport, Role, Triple


@dataclass
class Graph:
    entities: list[Entity]
    triples: list[Triple]
    report: ReadReport

    @property
    def names(self) -> list[str]:
        return [entity.name for entity in self.entities if entity.name]

    def facts(self, role: Role = Role.FACT) -> list[tuple[str, str, str]]:
        """The triples of one role whose subject has a name."""
        found = ((self.entities[t.subject].name, t.relation, t.value) for t in self.triples if t.role is role)
        return [fact for fact in found if fact[0]]


def read(filename: str, content: str | bytes, **options: str) -> Graph:
    """Also checks what every stream promises."""
    graph = Graph([], [], ReadReport())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        for item in formats.read(path, filename, ReadOptions(**options), graph.report):
            if isinstance(item, Entity):
                assert item.id == len(graph.entities)
                graph.entities.append(item)
            else:
                assert max(item.subject, item.link or 0) < len(graph.entities)
                assert item.place
                graph.triples.append(item)
    assert (graph.report.triples, graph.report.fraction_read) == (len(graph.triples), 1.0)
    return graph


def refusal(filename: str, content: str | bytes, **options: str) -> str:
    with pytest.raises(ReadError) as caught:
        read(filename, content, **options)
    return str(caught.value)
