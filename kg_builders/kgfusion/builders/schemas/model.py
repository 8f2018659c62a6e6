"""A schema: columns in tables, with whatever is known of their types, meanings and keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError

MAX_NAME_CHARS = 500
"""A column may be named by a whole survey question."""

KEPT_DESCRIPTION_CHARS = 600
"""Matching reads only the start of a description, and so does a person who compares three of them."""


class Name(NamedTuple):
    table: str
    column: str

    def __str__(self) -> str:
        return f"{self.table}.{self.column}" if self.table else self.column


@dataclass(frozen=True)
class Column:
    name: Name
    type: str = ""
    description: str = ""
    primary_key: bool = False
    references: str = ""
    """The table that it is a foreign key to."""


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    tables: Mapping[str, str]
    """Each table's description, which may be empty, in the order of the file."""
    named_after_file: bool = False
    """Its one table has no name but the file's, which the next version of the file may not share."""


def schema_of(columns: Iterable[Column], descriptions: Mapping[str, str]) -> Schema:
    """Checks the limits, and merges the mentions of a column that is listed more than once."""
    found: dict[Name, Column] = {}
    for column in columns:
        if max(map(len, (*column.name, column.references))) > MAX_NAME_CHARS:
            raise ReadError(f"a name is longer than the limit of {MAX_NAME_CHARS} characters")
        first = found.get(column.name, column)
        found[column.name] = replace(
            first,
            type=_short(first.type or column.type),
            description=_short(first.description or column.description),
            primary_key=first.primary_key or column.primary_key,
            references=first.references or column.references,
        )
        if len(found) > limits.SCHEMA_COLUMNS.value:
            raise ReadError(f"it goes past the limit of {limits.SCHEMA_COLUMNS}; match it in parts")
    if not found:
        raise ReadError("it describes no columns")
    return Schema(tuple(found.values()), {table: _short(descriptions.get(table, "")) for table, _ in found})


def _short(text: str) -> str:
    # JSON escapes can spell lone surrogates, which no message or database can hold.
    return " ".join(text.split())[:KEPT_DESCRIPTION_CHARS].encode(errors="replace").decode()
