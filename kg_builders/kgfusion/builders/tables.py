"""A grid of cells becomes a table: a header, and rows that know their place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from kgfusion.builders import field_words, headers
from kgfusion.builders.graph import ReadError, ReadReport
from kgfusion.builders.records import Record

HEAD_ROWS = 100
"""The rows that settle the header: more than any preamble, with some data after it."""

_RULE = re.compile(r"[-+=:]{3,}")
_ROW_COUNT = re.compile(r"\(\d+ rows?(?: affected)?\)")


class Row(NamedTuple):
    cells: list[str]
    """Trimmed. In a `Table`, exactly one for each column."""
    place: str


@dataclass(frozen=True)
class Table:
    name: str
    """The sheet's name, or empty."""
    header: list[str]
    """A blank name is given as `column 3`. Names may repeat."""
    rows: Iterator[Row]
    """Read them before asking for the file's next table."""


def table_of(name: str, grid: Iterable[Row], report: ReadReport) -> Table | None:
    """The table in a grid, or None if the grid is blank."""
    rows = iter(grid)
    first = next((row for row in rows if any(row.cells)), None)
    if first is None:
        return None
    head = [first, *islice(rows, HEAD_ROWS)]
    start = header_index([row.cells for row in head])
    written, body = head[start], head[start + 1 :]
    if body and _RULE.fullmatch("".join(body[0].cells)) and "-" not in body[0].cells:
        del body[0]  # Database shells underline the header.
    names, below = written.cells, [row.cells for row in body if any(row.cells)]
    repeated = [names]
    if (
        start
        and sum(map(bool, head[start - 1].cells)) > 1
        and headers.heads_groups(head[start - 1].cells, names)
    ):
        start -= 1
        names = headers.joined(head[start].cells, names)
    elif body and headers.continues(names, body[0].cells, below[1:]):
        repeated.append(body.pop(0).cells)
        names = headers.joined(*repeated)
    elif headers.is_data(names, below):
        raise ReadError("the first row holds values, not column names; add a header row", written.place)
    if titles := sum(any(row.cells) for row in head[:start]):
        report.skipped["rows above the header"] += titles
    header = [" ".join(cell.split()) or f"column {n}" for n, cell in enumerate(names, 1)]
    return Table(name, header, _body(chain(body, rows), len(header), repeated, report))


def records_of(tables: Iterable[Table]) -> Iterator[Record]:
    for table in tables:
        for cells, place in table.rows:
            yield Record(tuple(zip(table.header, cells, strict=True)), place, table.name)


def header_index(head: Sequence[Sequence[str]]) -> int:
    """Which row is the header: the first that is not a title, a comment or a note on the export."""
    extents = Counter(_extent(cells) for cells in head if sum(map(bool, cells)) > 1)
    width = max(extents, key=lambda extent: (extents[extent], extent), default=1)
    for index, cells in enumerate(head[:-1]):
        if any(cells) and not _is_preamble(cells, head[index + 1], width):
            return index
    return next((index for index, cells in enumerate(head) if _extent(cells) >= width), 0)


def _extent(cells: Sequence[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell), default=0)


def _is_preamble(cells: Sequence[str], following: Sequence[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    if _extent(cells) >= width:
        return len(filled) <= 2 and filled[0].endswith(":") and not filled[-1].endswith(":")
    if len(filled) == 1 or filled[0].startswith("#") or filled[0].endswith(":") or not any(following):
        return True
    is_sparse = len(filled) * 2 <= width and not field_words.suggests_record(tuple(filled))
    return is_sparse or any(cell[0].isdigit() for cell in filled)


def _body(rows: Iterable[Row], width: int, header: list[list[str]], report: ReadReport) -> Iterator[Row]:
    before: Row | None = None
    last: Row | None = None
    after_gap = False
    for row in rows:
        if len(row.cells) != width:
            row = _fitted(row, width)
        if row.cells in header:
            report.skipped["repeats of the header"] += 1
        elif after_gap and field_words.own_name((row.cells[0],)):
            raise ReadError("a second table starts here; give it a sheet or a file of its own", row.place)
        elif any(row.cells):
            if last:
                yield last
            before, last = last, row
        after_gap = not any(row.cells)
    if before and last and (_is_total(last.cells, before.cells) or _ROW_COUNT.fullmatch("".join(last.cells))):
        report.skipped["rows of totals"] += 1
    elif last:
        yield last


def _fitted(row: Row, width: int) -> Row:
    if any(row.cells[width:]):
        raise ReadError(
            f"the row has {_extent(row.cells)} cells and the header {width}; "
            "quote a value that holds the separator, or name the extra column",
            row.place,
        )
    return Row(row.cells[:width] + [""] * (width - len(row.cells)), row.place)


def _is_total(cells: list[str], above: list[str]) -> bool:
    """Whether a last row adds up the others. A company called Total has its other columns filled too."""
    label, *rest = filter(None, cells)
    return (
        field_words.first_among([label], field_words.TOTALS) is not None
        and all(map(headers.FIGURE.fullmatch, rest))
        and 1 + len(rest) < sum(map(bool, above))
    )
