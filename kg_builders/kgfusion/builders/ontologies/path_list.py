"""Taxonomies as text with no header: a path on each line, such as `Food > Fruit` or `7 - Food > Fruit`."""

import re
from collections.abc import Iterable, Iterator

from kgfusion.builders.ontologies.table_ontology import STEP
from kgfusion.builders.tables import Row, Table

_NUMBERED = re.compile(r"(\d+) - (.+)")


def is_one(head: Iterable[str]) -> bool:
    """Whether the first line is the top of the first path, and so no header."""
    paths = [row.cells[1] for row in _rows(head)]
    tops = [path.partition(STEP)[0] for path in paths if STEP in path]
    return bool(tops) and paths[0].partition(STEP)[0] in tops


def table(lines: Iterable[str]) -> Table:
    return Table("", ["id", "path"], _rows(lines))


def _rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("#"):
            numbered = _NUMBERED.fullmatch(line)
            yield Row(list(numbered.groups()) if numbered else ["", line], f"line {number}")
