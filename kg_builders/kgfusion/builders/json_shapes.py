"""Tells from the start of a JSON value how it holds its records."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from kgfusion.builders import field_words
from kgfusion.builders.json_cursor import Json, Object
from kgfusion.builders.records import is_one_record

_MIN_MAP_SIZE = 3
"""With fewer members, capitalised keys are no evidence that the keys are names."""


class Shape(Enum):
    """What an object that stands alone is."""

    RECORD = auto()
    ENVELOPE = auto()
    """`{"page": 1, "results": [...]}`"""
    KEYED = auto()
    """`{"Oslo": {...}, "Lima": {...}}` or `{"Oslo": 709037, ...}`"""
    GROUPS = auto()
    """`{"Oslo": [{...}, {...}], "Lima": [{...}]}`"""
    COLUMNS = auto()
    """`{"name": [...], "city": [...]}` or `{"name": {"0": ...}, ...}`, as pandas writes them."""


def shape_of(members: Object, path: tuple[str, ...], key: str) -> Shape:
    """The shape of the object at `path`. `key` is the user's naming field."""
    lists = _lists_of_records(members)
    if path and path[-1].casefold() in field_words.METADATA:
        return Shape.ENVELOPE
    if _is_by_column(members):
        return Shape.COLUMNS
    if _is_keyed(members):
        return Shape.KEYED
    if _is_grouped(members):
        return Shape.GROUPS
    if is_one_record([k for k, value in members if not isinstance(value, tuple | list)], lists, key):
        return Shape.RECORD
    holds_data = not path or path[-1].casefold() in field_words.ENVELOPES
    if lists or not holds_data or any(_is_envelope(*member) for member in members):
        return Shape.ENVELOPE
    is_map = len(members) >= _MIN_MAP_SIZE and not any(name[:1].islower() for name, _ in members)
    return Shape.KEYED if is_map else Shape.RECORD


def is_grid(value: Json) -> bool:
    """Whether a value is an array of rows."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, list) and bool(first) and not any(isinstance(c, list | tuple) for c in first)


def with_key(key: str, value: Json) -> Object:
    """The record that a member of a keyed object stands for."""
    fields = value if isinstance(value, tuple) else (("value", value),)
    named = field_words.own_name(tuple(field for field, _ in fields)) is not None
    return (("key" if named or key.isdigit() else "name", key), *fields)


def transposed(columns: Json) -> Iterator[Object]:
    """The records of an object whose members are columns."""
    rows: dict[str, list[tuple[str, Json]]] = {}
    for field, column in columns if isinstance(columns, tuple) else ():
        for number, cell in _cells(column):
            rows.setdefault(number, []).append((field, cell))
    return map(tuple, rows.values())


def _lists_of_records(members: Object) -> dict[str, int]:
    """The length of each list of objects or rows, at any depth of objects."""
    lists: dict[str, int] = {}
    for key, value in members:
        in_envelope = key.casefold() in field_words.ENVELOPES
        if isinstance(value, tuple):
            lists |= {key: len(value)} if in_envelope and _is_keyed(value) else _lists_of_records(value)
        elif isinstance(value, list) and (
            any(isinstance(item, tuple) for item in value) or (in_envelope and is_grid(value))
        ):
            lists[key] = len(value)
    return lists


def _is_envelope(key: str, value: Json) -> bool:
    if key.casefold() in field_words.ENVELOPES:
        return isinstance(value, tuple | list)
    return isinstance(value, tuple) and len(value) > 1 and _is_keyed(value)


def _is_keyed(members: Object) -> bool:
    """Whether the keys are names: the values are objects that are alike, or that hold no records."""
    objects = [value for _, value in members if isinstance(value, tuple)]
    if not objects or any(value is not None and not isinstance(value, tuple) for _, value in members):
        return False
    if len(members) < _MIN_MAP_SIZE and any(key.casefold() in field_words.ENVELOPES for key, _ in members):
        return False
    alike = sum(not dict(a).keys().isdisjoint(dict(b)) for a, b in pairwise(objects))
    if alike * 2 >= len(objects):
        return True
    return not any(_is_envelope(*member) for member in members) and not _lists_of_records(members)


def _is_grouped(members: Object) -> bool:
    """Whether the values are lists of objects that all have the same fields."""
    if len(members) < 2 or not all(isinstance(value, list) for _, value in members):
        return False
    firsts = [value[0] for _, value in members if isinstance(value, list) and value]
    fields = [dict(first).keys() for first in firsts if isinstance(first, tuple)]
    return len(fields) == len(firsts) > 1 and sum(a == b for a, b in pairwise(fields)) * 2 >= len(fields)


def _is_by_column(members: Object) -> bool:
    if not members or not all(_cells(value) for _, value in members):
        return False
    if any(isinstance(cell, tuple | list) for _, value in members for _, cell in _cells(value)):
        return False
    names = tuple(name for name, _ in members)
    return isinstance(members[0][1], tuple) or field_words.suggests_record(names) or names[0].islower()


def _cells(column: Json) -> Object:
    """A column's values by row number, or nothing if it is no column."""
    if isinstance(column, list):
        return tuple((str(number), cell) for number, cell in enumerate(column))
    return column if isinstance(column, tuple) and column and column[0][0] == "0" else ()
