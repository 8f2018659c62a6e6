"""What the rows at the top of a table are: column names on one row or two, or already values."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from kgfusion.builders import field_words

FIGURE = re.compile(r"[-+$€£]?\d[\d.,:/ -]*%?")

_YEAR = re.compile(r"(1[89]|20)\d\d")
_AMOUNT = re.compile(r"[-$€£]?[1-9][\d.,]*")
_EMAIL = re.compile(r"[^\s@]+@[\w-]+\.[\w.-]+")
_HEADINGS = field_words.THINGS | field_words.ATTRIBUTES | field_words.IDENTIFIERS

Cells = Sequence[str]


def is_data(cells: Cells, body: Sequence[Cells]) -> bool:
    """Whether a would-be header looks like the rows below it. Names over names show nothing either way."""
    figures = {n: cell for n, cell in enumerate(cells) if FIGURE.fullmatch(cell) and cell != "0"}
    forms = Counter(map(_form, figures.values()))
    is_series = len(figures) > 1 and len(forms) == 1 and all(map(_YEAR.match, figures.values()))
    if is_series or field_words.own_name(tuple(cells)):
        return False
    for n, cell in figures.items():
        if sum(_form(below) == _form(cell) for below in _column(body, n)) * 2 > len(body):
            return True
    if field_words.first_among(cells, _HEADINGS) or any(cell.islower() and cell.isalpha() for cell in cells):
        return False
    over_figures = [cell for n, cell in enumerate(cells) if _holds_figures(body, n)]
    if any(cell[:1].isalpha() for cell in over_figures):
        return False
    others = [row for row in body if row[:1] != cells[:1]]
    amounts = [cell for cell in over_figures if _AMOUNT.fullmatch(cell) and not _YEAR.match(cell)]
    return (
        0 < len(amounts) * 2 <= len(cells)
        or any(map(_EMAIL.fullmatch, cells))
        or any(cell[:1].isalpha() and cell in _column(others, n) for n, cell in enumerate(cells))
    )


def continues(upper: Cells, lower: Cells, body: Sequence[Cells]) -> bool:
    """Whether `lower` is the header's second row: the columns under a heading, or their units."""
    figures = [cell for cell in lower if FIGURE.fullmatch(cell)]
    if not body or not any(lower) or upper == lower or not all(map(_YEAR.fullmatch, figures)):
        return False
    spans = any(a and b in ("", a) and c for (a, b), c in zip(pairwise(upper), lower[1:], strict=False))
    unnamed = lower[0] in ("", upper[0]) and all(_column(body, 0))
    if spans and field_words.own_name(tuple(lower[:2])) and not field_words.suggests_record(tuple(upper)):
        return True
    if figures:
        return unnamed and spans and len(figures) > 1
    over_figures = [cell for n, cell in enumerate(lower) if n and _holds_figures(body, n)]
    if not any(over_figures) or any(cell and cell in _column(body, n) for n, cell in enumerate(lower)):
        return False
    return (unnamed and not lower[0]) or (spans and all(over_figures))


def heads_groups(upper: Cells, lower: Cells) -> bool:
    """Whether a row above the header tells apart the columns that it names alike."""
    names = [cell for cell in lower if cell]
    return len(set(names)) < len(names) and len(set(joined(upper, lower))) > len(set(lower))


def joined(upper: Cells, lower: Cells) -> list[str]:
    """One name for each column: `address.city` under a heading of several, and otherwise `height (m)`."""
    width = max(len(upper), len(lower))
    tops, bottoms = ([*row, *[""] * (width - len(row))] for row in (upper, lower))
    for n in range(1, width):
        if bottoms[n] and not tops[n]:
            tops[n] = tops[n - 1]
    columns = Counter(tops)
    names = []
    for top, bottom in zip(tops, bottoms, strict=True):
        if not top or not bottom or top == bottom:
            names.append(top or bottom)
        elif field_words.own_name((bottom,)) and not any(field_words.own_name((name,)) for name in names):
            names.append(bottom)
        else:
            names.append(f"{top}.{bottom}" if columns[top] > 1 else f"{top} ({bottom.strip('()[]')})")
    return names


def _column(body: Sequence[Cells], n: int) -> list[str]:
    return [row[n] for row in body if n < len(row)]


def _holds_figures(body: Sequence[Cells], n: int) -> bool:
    filled = [cell for cell in _column(body, n) if cell]
    return sum(bool(FIGURE.fullmatch(cell)) for cell in filled) * 2 > len(filled)


def _form(cell: str) -> str:
    return re.sub(r"\d", "0", cell)
