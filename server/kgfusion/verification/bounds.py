"""Figures that only limit a value: "under $500", "1,000+", "$3-$5", "before 1998", "the 1990s"."""

import re
from typing import NamedTuple

BELOW, AT, ABOVE = -1, 0, 1

_BEFORE_FIGURE: dict[tuple[int, ...], str] = {
    (BELOW,): "less than|fewer than|lower than|earlier than|under|below|before|prior to|<",
    (BELOW, AT): "no more than|no later than|at most|up to|<=|≤",
    (AT, ABOVE): "no less than|no fewer than|no earlier than|at least|>=|≥",
    (ABOVE,): "more than|greater than|higher than|later than|in excess of|over|above|after|>",
}
_AFTER_FIGURE: dict[tuple[int, ...], str] = {
    (BELOW, AT): "or less|or fewer|or earlier",
    (AT, ABOVE): "or more|or later|+",
}
_SIDES = {
    words: sides
    for table in (_BEFORE_FIGURE, _AFTER_FIGURE)
    for sides, listed in table.items()
    for words in listed.split("|")
}


def _any_of(table: dict[tuple[int, ...], str]) -> str:
    phrases = sorted("|".join(table.values()).split("|"), key=len, reverse=True)
    return "|".join(map(re.escape, phrases))


LEADING = re.compile(rf"(?<!\w)({_any_of(_BEFORE_FIGURE)}) ?", re.IGNORECASE)
TRAILING = re.compile(rf" ?({_any_of(_AFTER_FIGURE)})(?![\w+])", re.IGNORECASE)
DECADE = re.compile(r"\b(?:[Tt]he )?([12]\d\d)0['’]?s\b")
_RANGE = re.compile(r"between (.+?) and (.+)|([$€£¥][\d.,]+) ?[-–] ?([$€£¥].+)", re.IGNORECASE)
_UNIT_AFTER = re.compile(r"(?<=\d)\D*$")


class Limit(NamedTuple):
    figure: str
    sides: tuple[int, ...]
    """Where the true value may lie, seen from the figure."""


def limits(text: str) -> list[Limit]:
    """All must hold. Empty for a text that is no bound."""
    if not any(map(str.isdigit, text)):
        return []
    if decade := DECADE.fullmatch(text):
        return [Limit(f"{decade[1]}0", (AT, ABOVE)), Limit(f"{decade[1]}9", (BELOW, AT))]
    if both := _RANGE.fullmatch(text):
        low, high = filter(None, both.groups())
        unit = _UNIT_AFTER.search(high) if low[-1].isdigit() else None
        return [Limit(low + (unit[0] if unit else ""), (AT, ABOVE)), Limit(high, (BELOW, AT))]
    if words := LEADING.match(text):
        return [Limit(text[words.end() :], _SIDES[words[1].lower()])]
    words = TRAILING.search(text)
    if words and words.end() == len(text):
        return [Limit(text[: words.start()], _SIDES[words[1].lower()])]
    return []
