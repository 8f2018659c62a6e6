"""Tables as models write them, read into cells and written back with some of them changed."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from kgfusion.builders.csv_reader import separator_of
from kgfusion.builders.formats import read_tables
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.plain_text import CELL_BAR, MARKDOWN_RULE
from kgfusion.builders.tables import HEAD_ROWS
from kgfusion.errors import InvalidRequestError
from kgfusion.query.spreadsheets import as_text
from kgfusion.values.text import trimmed
from kgfusion.verification.rewriting import Edit, edited
from kgfusion.verification.verdicts import Span, TableFormat

Place = tuple[int, int]
"""A row and a column, from 0."""
Changes = Mapping[Place, Sequence[str]]

LIST_SEPARATOR = "; "

_LINE = re.compile(r"[^\r\n]+")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\\\w])[*_`]+|(?<!\\)[*_`]+(?!\w)")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ESCAPED = re.compile(r"\\([|\\*_`\[\]<>])")
_ACTIVE = re.compile(r"[|\\*_`\[\]<>]")
_FENCE = re.compile(r"^\s*```\w*[^\S\n]*\n|\n```\s*$")


class Grid(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    """Each as long as the header."""
    write: Callable[[Changes], str]


class MarkdownTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    spans: dict[Place, Span]
    span: Span

    def edits(self, changes: Changes) -> list[Edit]:
        return [
            (span, text if span.end > span.start else f" {text}")
            for place, values in changes.items()
            if (span := self.spans.get(place))
            for text in [markdown_text(LIST_SEPARATOR.join(values))]
        ]


def read_grid(content: str, format: TableFormat | None) -> Grid:
    plain = _FENCE.sub("", content.lstrip("\ufeff"))
    if format in (None, TableFormat.MARKDOWN):
        if len(tables := list(markdown_tables(content))) == 1:
            [table] = tables
            return Grid(table.header, table.rows, lambda changes: edited(content, table.edits(changes)))
        if tables:
            raise InvalidRequestError(f"there are {len(tables)} tables: send each alone, or all as a text")
        if format:
            raise InvalidRequestError("there is no Markdown table: it needs a header, and |---| below that")
    is_json = format is TableFormat.JSON or (format is None and plain.lstrip().startswith(("[", "{")))
    grid = _json_grid(plain) if is_json else _csv_grid(plain)
    return grid._replace(write=lambda changes: content.replace(plain, grid.write(changes), 1))


def markdown_text(text: str) -> str:
    """The text on one line, with nothing that Markdown would act on."""
    return _ACTIVE.sub(r"\\\g<0>", " ".join(text.split()))


def markdown_tables(text: str) -> Iterator[MarkdownTable]:
    """The pipe tables of a text. Parsers are no help here, as they do not give the places of cells."""
    run: list[re.Match[str]] = []
    for line in (*_LINE.finditer(text), None):
        if run and not (line and "|" in line[0] and text.count("\n", run[-1].end(), line.start()) < 2):
            yield from _markdown_table(text, run)
            run = []
        if line and "|" in line[0]:
            run.append(line)


def _markdown_table(text: str, lines: Sequence[re.Match[str]]) -> Iterator[MarkdownTable]:
    spans = [_cell_spans(line) for line in lines]
    cells = [[text[start:end] for start, end in row] for row in spans]
    rule = next((n for n, line in enumerate(lines) if n and MARKDOWN_RULE.fullmatch(line[0])), 0)
    if not rule:
        return
    header = [_plain(cell) or f"column {n}" for n, cell in enumerate(cells[rule - 1], 1)]
    rows = []
    for number, row in enumerate(cells[rule + 1 :], 1):
        if any(row[len(header) :]):
            raise InvalidRequestError(
                f"row {number} of the table has {len(row)} cells and the header {len(header)}: "
                "write a bar within a cell as \\|"
            )
        rows.append([*map(_plain, row), *[""] * len(header)][: len(header)])
    places = {(r, c): span for r, row in enumerate(spans[rule + 1 :]) for c, span in enumerate(row)}
    yield MarkdownTable(header, rows, places, Span(lines[rule - 1].start(), lines[-1].end()))


def _cell_spans(line: re.Match[str]) -> list[Span]:
    bars = [-1, *(bar.start() for bar in CELL_BAR.finditer(line[0])), len(line[0])]
    spans = []
    for number in range(len(bars) - 1):
        cell = line[0][bars[number] + 1 : bars[number + 1]]
        if (bare := cell.strip(" \t\xa0\ufeff")) or 0 < number < len(bars) - 2:
            start = line.start() + bars[number] + 1 + cell.find(bare)
            spans.append(Span(start, start + len(bare)))
    return spans


def _plain(cell: str) -> str:
    text = _EMPHASIS.sub("", _LINK.sub(r"\1", _BREAK.sub(LIST_SEPARATOR, cell)))
    return _ESCAPED.sub(r"\1", text).strip()


def _csv_grid(content: str) -> Grid:
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        # A table that is sent whole is not cut off, however its last row ends.
        path.write_bytes(f"{content}\n".encode())
        try:
            tables = read_tables(path, path.name, ReadOptions(encoding="utf-8"), ReadReport())
            found = [(table.header, list(table.rows)) for table in tables]
        except ReadError as error:
            raise InvalidRequestError(f"the table cannot be read: {error}") from error
    if not found:
        raise InvalidRequestError("the table is empty")
    [(header, rows)] = found

    def write(changes: Changes) -> str:
        """Writes anew only the rows that change, so that titles, totals and quoting elsewhere stay."""
        lines = io.StringIO(content, newline="").readlines()
        separator, _ = separator_of(lines[:HEAD_ROWS])
        for r in sorted({r for r, _ in changes}):
            start = int(rows[r].place.removeprefix("line ")) - 1
            rest = (lines[number] for number in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
            cells, count = next(reader), reader.line_num
            for c in range(len(header)):
                if (r, c) in changes:
                    cells += [""] * (c + 1 - len(cells))
                    cells[c] = as_text(LIST_SEPARATOR.join(changes[r, c]))
            last, output = lines[start + count - 1], io.StringIO()
            csv.writer(output, delimiter=separator).writerow(cells)
            row = output.getvalue().removesuffix("\r\n") + last[len(last.rstrip("\r\n")) :]
            lines[start : start + count] = [row, *[""] * (count - 1)]
        return "".join(lines)

    return Grid(header, [row.cells for row in rows], write)


def _json_grid(content: str) -> Grid:
    try:
        document = json.loads(content)
        records = [dict(_fields(record)) for record in _records(document)]
    except (ValueError, RecursionError) as error:
        raise InvalidRequestError(f"the table is not valid JSON: {error}") from error
    header = list(dict.fromkeys(name for record in records for name in record))
    if len(header) * len(records) > len(content):
        raise InvalidRequestError("the table's objects share too few keys to be its rows")
    rows = [[_json_text(*record[name]) if name in record else "" for name in header] for record in records]

    def write(changes: Changes) -> str:
        for (row, column), values in changes.items():
            if slot := records[row].get(header[column]):
                others = (record.get(header[column]) for record in records)
                model = next((o[0][o[1]] for o in (slot, *others) if o and o[0][o[1]] not in (None, "")), "")
                slot[0][slot[1]] = _json_value(values, model)
        indent = 2 if "\n" in content.strip() else None
        return json.dumps(document, ensure_ascii=False, indent=indent) if changes else content

    return Grid(header, rows, write)


def _records(document: Any) -> list[dict[str, Any]]:
    if isinstance(document, dict):
        arrays = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        document = arrays[0] if len(arrays) == 1 else [document]
    if not isinstance(document, list) or not all(isinstance(record, dict) for record in document):
        raise InvalidRequestError("a JSON table is an array of objects, one for each row")
    return document


def _fields(record: dict[str, Any], path: str = "") -> Iterator[tuple[str, tuple[dict[str, Any], str]]]:
    """Each column's name, with the object and the key that hold its value."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{path}{key}.")
        else:
            yield path + key, (record, key)


def _json_text(holder: Mapping[str, Any], key: str) -> str:
    items = holder[key] if isinstance(holder[key], list) else [holder[key]]
    texts = (item if isinstance(item, str) else json.dumps(item) for item in items if item is not None)
    # JSON can escape half of a surrogate pair, which no response could carry.
    return LIST_SEPARATOR.join(map(trimmed, texts)).encode(errors="replace").decode().strip()


def _json_value(values: Sequence[str], model: object) -> object:
    """The values in the type that the column has."""
    if isinstance(model, list):
        return list(values)
    text = LIST_SEPARATOR.join(values)
    is_number = isinstance(model, int | float) and re.fullmatch(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?", text)
    return json.loads(text) if is_number else text
