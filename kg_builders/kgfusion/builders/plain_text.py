"""Tells a table saved as plain text, as spreadsheets and databases export one, from prose."""

import csv
import re
from contextlib import suppress
from itertools import islice

from kgfusion.builders.csv_reader import SEPARATORS
from kgfusion.builders.tables import HEAD_ROWS, header_index
from kgfusion.builders.upload import Upload

MAX_PREAMBLE_LINES = 5
"""A title and some notes on the export. With more text above its table, a file is a document."""

FITTING_SHARE = 0.8
"""Of the rows that must fit the header. Below 1, so that a table with a bad row is refused as a table."""

MAX_HEADER_WORDS, MAX_SPACED_HEADER_WORDS = 8, 3
"""In one column's name. The second is for a header with a space after each comma, as a sentence has."""

_SENTENCE_END = re.compile(r"(\w{3}| \w\w)[.!?]$")
_LIST_ITEM = re.compile(r"([-*•]|\d+[.)])(\s|$)")
_MARKDOWN_RULE = re.compile(r"\s*+\|?\s*+:?-++:?\s*+\|[-:|\s]*+")


def is_table(upload: Upload) -> bool:
    """Whether the first lines are a header of short names over rows of the same width."""
    head = list(islice(upload.during(0, 0).lines(), HEAD_ROWS))
    if any(map(_MARKDOWN_RULE.fullmatch, head)):
        return False
    return any(_is_delimited(head, separator) for separator in SEPARATORS)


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
