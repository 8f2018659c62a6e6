"""Writes CSV in which no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# A spreadsheet that is set to split at semicolons or tabs starts a cell after each, quoted or not.
_FORMULA_WITHIN = re.compile(r"(?<=[;\t\r\n])(?=[ \"]*(?:[=@]|[+-](?![ 0-9.]*(?:[;\r\n]|$))))")


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a cell text."""
    return _FORMULA_WITHIN.sub("'", f"'{cell}" if looks_like_formula(cell) else cell)


def csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(as_text, cells))
    return line.getvalue()
