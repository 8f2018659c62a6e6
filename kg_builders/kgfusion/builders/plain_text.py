"""A table saved as plain text or Markdown, and how to tell one from prose."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from kgfusion.builders import csv_reader
from kgfusion.builders.graph import ReadError
from kgfusion.builders.tables import HEAD_ROWS, Table, header_index
from kgfusion.builders.upload import Upload

MAX_PREAMBLE_LINES = 5
"""A title and some notes on the export. With more text above its table, a file is a document."""

FITTING_SHARE = 0.8
"""Of the rows that must fit the header. Below 1, so that a table with a bad row is refused as a table."""

MAX_HEADER_WORDS, MAX_SPACED_HEADER_WORDS = 8, 3
"""In one column's name. The second is for a header with a space after each comma, as a sentence has."""

_SENTENCE_END = re.compile(r"(\w{3}| \w\w)[.!?]$")
_LIST_ITEM = re.compile(r"([-*•]|\d+[.)])(\s|$)")
CELL_BAR = re.compile(r"(?<!\\)\|")
MARKDOWN_RULE = re.compile(r"\s*+\|?\s*+:?-++:?\s*+\|[-:|\s]*+")


def is_table(upload: Upload) -> bool:
    """Whether the first lines are a header of short names over rows of the same width."""
    lines = islice(_as_delimited(upload.during(0, 0)), HEAD_ROWS)
    try:
        head = [line for line in lines if not line.startswith("```")]
    except ReadError:
        return False  # If it cannot be read as a document either, that reader says why.
    return any(_is_delimited(head, separator) for separator in csv_reader.SEPARATORS)


def tables(upload: Upload) -> Iterator[Table]:
    return csv_reader.tables(_Delimited(upload.path, upload.options, upload.report, upload.progress))


class _Delimited(Upload):
    """The file as the CSV reader can take it."""

    def lines(self) -> Iterator[str]:
        return _as_delimited(Upload(self.path, self.options, self.report, self.progress))


def _as_delimited(upload: Upload) -> Iterator[str]:
    """A Markdown table is bar-separated text, once its rule is blanked and its cells are quoted."""
    in_markdown = False
    for number, line in enumerate(upload.lines(), 1):
        if MARKDOWN_RULE.fullmatch(line):
            if in_markdown:
                raise ReadError("a second table starts here; give it a file of its own", f"line {number - 1}")
            in_markdown, line = True, "\n"
        elif in_markdown and "|" in line:
            cells = (cell.strip().replace("\\|", "|").replace('"', '""') for cell in CELL_BAR.split(line))
            line = "|".join(f'"{cell}"' for cell in cells) + "\n"
        yield line


def _is_delimited(head: list[str], separator: str) -> bool:
    grid: list[list[str]] = []
    with suppress(csv.Error):
        rows = csv.reader(head, delimiter=separator, skipinitialspace=True)
        grid.extend(cells for cells in rows if any(map(str.strip, cells)))
    start = header_index(grid)
    if start > MAX_PREAMBLE_LINES or len(grid) < start + 2:
        return False
    header, *body = grid[start:]
    names = [name for cell in header if (name := cell.strip())]
    if len(names) < 2 or _LIST_ITEM.match(names[0]):
        return False
    longest = max(len(name.split()) for name in names)
    if separator not in ",;":  # No sentence has a tab or a bar in it, so rows may be short.
        return longest <= MAX_HEADER_WORDS and _mostly([len(cells) > 1 for cells in body])
    spaced = any(f"{separator} {names[1]}" in line for line in head)
    if longest > (MAX_SPACED_HEADER_WORDS if spaced else MAX_HEADER_WORDS):
        return False
    is_sentence = spaced and _SENTENCE_END.search(names[-1])
    return not is_sentence and _mostly([len(cells) == len(header) for cells in body])


def _mostly(fits: list[bool]) -> bool:
    return sum(fits) >= FITTING_SHARE * len(fits)
