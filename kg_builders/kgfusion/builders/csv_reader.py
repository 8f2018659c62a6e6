"""CSV, TSV and other delimited text."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.records import trimmed
from kgfusion.builders.tables import HEAD_ROWS, Row, Table, header_index, table_of
from kgfusion.builders.upload import Upload

SEPARATORS = "\t;,|"
"""In order of preference on a tie: values often hold commas and bars, and seldom tabs."""

_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')  # How exports stop Excel from dropping leading zeros.


def tables(upload: Upload) -> Iterator[Table]:
    csv.field_size_limit(limits.VALUE_CHARS.value)  # One for the whole process, and 128 KB by default.
    lines = upload.lines()
    head = list(islice(lines, HEAD_ROWS))
    separator, is_declared = separator_of(head)
    if is_declared:
        head[0] = "\n"
    if table := table_of("", _rows(chain(head, lines), separator), upload.report):
        yield table


def separator_of(head: list[str]) -> tuple[str, bool]:
    """Going by the first lines, and whether the very first only declares it."""
    if head and (declared := _DECLARED_SEPARATOR.fullmatch(head[0])):
        return declared[1], True
    return max(SEPARATORS, key=lambda candidate: _fit(head, candidate)), False


def _fit(head: list[str], separator: str) -> tuple[float, int]:
    """The share of rows that the separator splits in keeping with their header, and the number of columns."""
    grid: list[list[str]] = []
    with suppress(csv.Error):
        grid.extend(csv.reader(head, delimiter=separator, skipinitialspace=True))
    table = grid[header_index(grid) :]
    if not table or (width := len(table[0])) < 2:
        return 0, 0
    # A row of another width counts half, as long as it is split at all.
    fitting = sum((len(cells) == width) + (len(cells) > 1) for cells in table) / 2
    return fitting / sum(map(bool, grid)), width


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    width = 0  # Of the last two rows, if they had the same.
    previous = 0
    while True:
        place = f"line {reader.line_num + 1}"
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.value_too_long(place) from error
            if len(taken) > 1 or "end of data" in str(error):
                raise ReadError(
                    "a quoted value is never closed: the file is cut off, or a quote should be doubled", place
                ) from error
            cells = _split_loosely(taken[0], separator)
        if len(cells) == 1 and cells[0].startswith("```"):  # Left by pasting from Markdown.
            cells = []
        if len(cells) < width and not taken[-1].endswith(("\n", "\r")) and any(map(str.strip, cells)):
            raise ReadError(
                f"the last row stops after {len(cells)} of {width} cells: the file seems cut off; "
                "if it is whole, end it with a line break",
                place,
            )
        width, previous = (len(cells) if previous in (0, len(cells)) else 0), len(cells)
        if '="' in taken[0]:
            cells = [_KEPT_AS_TEXT.sub(r"\1", cell) for cell in cells]
        yield Row(list(map(trimmed, cells)), place)


def _split_loosely(line: str, separator: str) -> list[str]:
    """Splits a line that has text after a closing quote. Quotes that do not enclose a cell are part of it."""
    end = re.escape(separator)
    cell = re.compile(rf' *"((?:[^"]|"")*+)" *{end}|([^{end}]*){end}')
    return [
        bare or quoted.replace('""', '"') for quoted, bare in cell.findall(line.rstrip("\r\n") + separator)
    ]
