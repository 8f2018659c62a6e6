"""Reads the table that `ask --batch` takes."""

from collections.abc import Iterator
from pathlib import Path

from kgfusion.builders.formats import format_of, read_tables
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.tables import Table
from kgfusion.errors import UnreadableFileError

COLUMNS = ("entity", "relation")


def read_questions(path: Path) -> list[tuple[str, str]]:
    """The entity and relation of each row that is not blank. A file of no known format is read as CSV."""
    filename = path.name if format_of(path.name) else "questions.csv"
    try:
        return [
            pair
            for table in read_tables(path, filename, ReadOptions(), ReadReport())
            for pair in _pairs(table)
        ]
    except ReadError as error:
        raise UnreadableFileError(f"{path}: {error}") from error


def _pairs(table: Table) -> Iterator[tuple[str, str]]:
    header = [name.casefold() for name in table.header]
    if not set(COLUMNS) <= set(header):
        raise ReadError(f"it needs the columns entity and relation, and has: {', '.join(table.header)}")
    entity, relation = map(header.index, COLUMNS)
    return ((row.cells[entity], row.cells[relation]) for row in table.rows)
