"""JSON and JSON Lines: finds the records, wherever the document keeps them."""

import re
from collections.abc import Iterator
from itertools import count, pairwise

from kgfusion.builders import field_words, limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.json_cursor import Cursor, Json, Object
from kgfusion.builders.records import OUTSIDE_RECORDS, Fields, Record, is_one_record
from kgfusion.builders.tables import Row, records_of, table_of
from kgfusion.builders.upload import Upload

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def records(upload: Upload) -> Iterator[Record]:
    return _Document(upload).records()


def line_records(upload: Upload) -> Iterator[Record]:
    return _Document(upload).lines()


def has_context(upload: Upload) -> bool:
    """Whether the document presents itself as JSON-LD."""
    start, followed = Cursor(upload.text()).preview()
    first = start[0] if isinstance(start, list) and start else start
    return not followed and isinstance(first, tuple) and "@context" in dict(first)


class _Document:
    def __init__(self, upload: Upload) -> None:
        self._cursor = Cursor(upload.text())
        self._upload = upload
        self._numbers = count(1)

    def records(self) -> Iterator[Record]:
        _, followed = self._cursor.preview()
        if not followed:
            yield from self._search(())
        yield from self.lines()

    def lines(self) -> Iterator[Record]:
        """The values that remain, each of them a record or an array of records."""
        while opening := self._cursor.peek():
            if opening == "[":
                yield from self._array(())
            else:
                place = self._cursor.place
                yield from self._record(self._cursor.value(), (), place)

    def _search(self, path: tuple[str, ...], columns: Json = None) -> Iterator[Record]:
        """The records in the next value, which stands alone at `path`."""
        if len(path) > limits.MAX_DEPTH:
            raise limits.too_deep(self._cursor.place)
        opening = self._cursor.peek()
        if opening == "[":
            yield from self._array(path, columns)
        elif opening == "{":
            yield from self._object(path)
        elif opening and self._cursor.value() is not None:
            self._upload.report.skipped[OUTSIDE_RECORDS] += 1

    def _array(self, path: tuple[str, ...], columns: Json = None) -> Iterator[Record]:
        start, _ = self._cursor.preview()
        values = (self._cursor.value() for _ in self._cursor.items())
        if _is_grid(start):
            table = table_of(".".join(path), self._rows(values, columns), self._upload.report)
            yield from records_of([table] if table else [])
        else:
            for value in values:
                for item in value if isinstance(value, list) else [value]:
                    yield from self._record(item, path)

    def _rows(self, values: Iterator[Json], columns: Json) -> Iterator[Row]:
        if isinstance(columns, list):
            yield Row([_text(column, "columns") for column in columns], "columns")
        for number, value in enumerate(values, 1):
            place = f"row {number}"
            if not isinstance(value, list) or not _is_grid([value]):
                raise ReadError("a table's row must be an array of plain values", place)
            yield Row([_text(cell, place) for cell in value], place)

    def _object(self, path: tuple[str, ...]) -> Iterator[Record]:
        start, _ = self._cursor.preview()
        members = start if isinstance(start, tuple) else ()
        plain = [key for key, value in members if not isinstance(value, tuple | list)]
        lists = _lists_of_records(members)
        if _is_by_column(members):
            for fields in _transposed(self._cursor.value()):
                yield from self._record(fields, path)
        elif _is_keyed(members, bool(lists)):
            for key in self._cursor.members():
                yield from self._record(_with_key(key, self._cursor.value()), path)
        elif is_one_record(plain, lists, self._upload.options.key) or not (
            path or lists or any(_is_envelope(key, value) for key, value in members)
        ):
            yield from self._record(self._cursor.value(), path)
        else:
            for key in self._cursor.members():
                yield from self._search((*path, key), dict(members).get("columns"))

    def _record(self, value: Json, path: tuple[str, ...], place: str = "") -> Iterator[Record]:
        if isinstance(value, tuple):
            place = place or f"record {next(self._numbers)}"
            if fields := _fields(value, len(path) + 1, place):
                yield Record(fields, place, ".".join(path))
        elif value is not None:
            self._upload.report.skipped[OUTSIDE_RECORDS] += 1


def _is_grid(value: Json) -> bool:
    """Whether a value is an array of rows."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, list) and bool(first) and not any(isinstance(c, list | tuple) for c in first)


def _lists_of_records(members: Object) -> dict[str, int]:
    """The length of each array of objects or rows, at any depth of objects."""
    lists: dict[str, int] = {}
    for key, value in members:
        if isinstance(value, tuple):
            lists |= _lists_of_records(value)
        elif isinstance(value, list) and (
            any(isinstance(item, tuple) for item in value)
            or (_is_grid(value) and key.casefold() in field_words.ENVELOPES)
        ):
            lists[key] = len(value)
    return lists


def _is_envelope(key: str, value: Json) -> bool:
    if isinstance(value, tuple) and len(value) > 1 and _is_keyed(value, False):
        return True
    return key.casefold() in field_words.ENVELOPES and isinstance(value, tuple | list)


def _is_keyed(members: Object, holds_lists: bool) -> bool:
    """Whether the keys are names: the values are objects, and neighbours have fields in common."""
    objects = [dict(value) for _, value in members if isinstance(value, tuple)]
    if not objects or any(value is not None and not isinstance(value, tuple) for _, value in members):
        return False
    if len(objects) == 1:
        return not holds_lists and not any(_is_envelope(*member) for member in members)
    if any(key.casefold() in field_words.ENVELOPES for key, _ in members[:2]) and len(members) == 2:
        return False
    alike = sum(not a.keys().isdisjoint(b) or not a or not b for a, b in pairwise(objects))
    return alike * 2 >= len(objects) or not holds_lists


def _with_key(key: str, value: Json) -> Json:
    if not isinstance(value, tuple):
        return value
    named = field_words.own_name(tuple(field for field, _ in value)) is not None
    return (("key" if named or key.isdigit() else "name", key), *value)


def _is_by_column(members: Object) -> bool:
    """Whether each member is a column: an array, or an object keyed by row number as pandas writes it."""
    return bool(members) and all(
        bool(column := _column(value)) and not any(isinstance(cell, tuple | list) for _, cell in column)
        for _, value in members
    )


def _column(value: Json) -> Object:
    if isinstance(value, list):
        return tuple((str(number), cell) for number, cell in enumerate(value))
    return value if isinstance(value, tuple) and value and value[0][0] == "0" else ()


def _transposed(columns: Json) -> Iterator[Object]:
    rows: dict[str, list[tuple[str, Json]]] = {}
    for field, column in columns if isinstance(columns, tuple) else ():
        for number, cell in _column(column):
            rows.setdefault(number, []).append((field, cell))
    return map(tuple, rows.values())


def _fields(members: Object, depth: int, place: str) -> Fields:
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep(place)
    fields: list[tuple[str, str | Fields]] = []
    for key, value in members:
        key = _text(key, place) or "unnamed"
        if isinstance(value, list):
            fields += _fields(tuple([(key, item) for item in value]), depth + 1, place)
        elif isinstance(value, tuple):
            fields.append((key, _fields(value, depth + 1, place)))
        else:
            fields.append((key, _text(value, place)))
    return tuple(fields)


def _text(value: Json, place: str) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    if not value.isascii() and (half := _HALF_CHARACTER.search(value)):
        raise ReadError(f"the escape \\u{ord(half[0]):x} is only half of a character", place)
    return value.strip()
