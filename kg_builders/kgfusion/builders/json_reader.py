"""JSON and JSON Lines: finds the records, wherever the document keeps them."""

import re
from collections.abc import Iterator
from itertools import count

from kgfusion.builders import json_shapes, limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.json_cursor import Cursor, Json, Object
from kgfusion.builders.json_shapes import Shape
from kgfusion.builders.records import OUTSIDE_RECORDS, Fields, Record, trimmed
from kgfusion.builders.tables import Row, records_of, table_of
from kgfusion.builders.upload import Upload

_TERM_KEYS = frozenset({"type", "value", "datatype", "xml:lang"})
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
            try:
                yield from self._search(())
            except RecursionError:  # Shapes are judged before the depth of the records is checked.
                raise limits.too_deep(self._cursor.place) from None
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
        if len(path) > limits.NESTING.value:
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
        values = self._one_or_many()
        if json_shapes.is_grid(start):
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
            if not isinstance(value, list) or not json_shapes.is_grid([value]):
                raise ReadError("a table's row must be an array of plain values", place)
            yield Row([_text(cell, place) for cell in value], place)

    def _object(self, path: tuple[str, ...]) -> Iterator[Record]:
        start, _ = self._cursor.preview()
        members = start if isinstance(start, tuple) else ()
        match json_shapes.shape_of(members, path, self._upload.options.key):
            case Shape.RECORD:
                yield from self._record(self._cursor.value(), path)
            case Shape.ENVELOPE:
                columns = dict(members).get("columns")
                for key in self._cursor.members():
                    yield from self._search((*path, key), columns)
            case Shape.KEYED:
                for key in self._cursor.members():
                    yield from self._record(json_shapes.with_key(key, self._cursor.value()), path)
            case Shape.GROUPS:
                for key in self._cursor.members():
                    for item in self._one_or_many():
                        yield from self._record(
                            (("group", key), *item) if isinstance(item, tuple) else item, path
                        )
            case Shape.COLUMNS:
                for fields in json_shapes.transposed(self._cursor.value()):
                    yield from self._record(fields, path)

    def _one_or_many(self) -> Iterator[Json]:
        """The items of the array that comes next, or the next value if it is no array."""
        if self._cursor.peek() == "[":
            yield from (self._cursor.value() for _ in self._cursor.items())
        else:
            yield self._cursor.value()

    def _record(self, value: Json, path: tuple[str, ...], place: str = "") -> Iterator[Record]:
        if isinstance(value, tuple):
            place = place or f"record {next(self._numbers)}"
            if fields := _fields(value, len(path) + 1, place):
                yield Record(fields, place, ".".join(path))
        elif value is not None:
            self._upload.report.skipped[OUTSIDE_RECORDS] += 1


def _fields(members: Object, depth: int, place: str) -> Fields:
    if depth > limits.NESTING.value:
        raise limits.too_deep(place)
    fields: list[tuple[str, str | Fields]] = []
    for key, value in members:
        key = _text(key, place) or "unnamed"
        if isinstance(value, list):
            fields += _fields(tuple([(key, item) for item in value]), depth + 1, place)
        elif isinstance(value, tuple) and (term := _rdf_term(value)) is not None:
            fields.append((key, _text(term, place)))
        elif isinstance(value, tuple):
            fields.append((key, _fields(value, depth + 1, place)))
        else:
            fields.append((key, _text(value, place)))
    return tuple(fields)


def _rdf_term(members: Object) -> Json:
    """The value of `{"type": "literal", "value": "Oslo"}`, as SPARQL endpoints write each cell."""
    term = dict(members)
    is_term = term.keys() <= _TERM_KEYS and term.get("type") in ("literal", "typed-literal", "uri", "bnode")
    return term["value"] if is_term and isinstance(term.get("value"), str) else None


def _text(value: Json, place: str) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    if not value.isascii() and (half := _HALF_CHARACTER.search(value)):
        raise ReadError(f"the escape \\u{ord(half[0]):x} is only half of a character", place)
    return trimmed(value)
