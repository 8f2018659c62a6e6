"""A text as words and marks with their places, without Markdown's decoration."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kgfusion.values.text import MARKS, fold
from kgfusion.verification.verdicts import Span

BREAK, BULLET = "\n", "•"

_LETTERS = rf"(?:[^\W_]|[{MARKS}])+"
_TOKEN = re.compile(
    r"(?P<bullet>^[ \t]{0,16}(?:[-*+•]|\d{1,3}[.)])(?=[ \t]))"
    r"|(?P<target>\]\([^()\s]{0,2000}\)|\[\^?\d{1,3}\])"
    r"|(?P<negation>n['’]t\b|\b(?i:cannot|no longer)\b)|\d+(?:[.,:]\d+)+|(?:[A-Z]\.){2,}|['’]s\b"
    rf"|(?i:(?:is|are|was|were|has|have|had|do|does|did|ca|could|wo|would|should)(?=n['’]t\b))"
    rf"|{_LETTERS}(?:['’](?!s\b){_LETTERS})*|\n|\S",
    re.MULTILINE,
)
_DECORATION = frozenset('*_`#>[]"“”«»„\\\ufeff')
_QUOTES = frozenset('*_`"“«„[')
_CONTRACTED = re.compile(r"'(?:m|re|ve|ll|d)$")
_ABBREVIATIONS = frozenset(
    {"mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr", "sr", "approx", "vs", "sq", "no"}
)


class Token(NamedTuple):
    word: str
    """Folded."""
    start: int
    end: int
    capital: bool
    opening: bool
    """It begins a sentence, a line or what follows a colon, so that its capital shows nothing."""
    quoted: bool
    """It comes just after an opening quotation mark or emphasis."""

    @property
    def is_word(self) -> bool:
        return self.word[0].isalnum()


def tokenize(text: str, skipped: Iterable[Span] = ()) -> list[Token]:
    for start, end in skipped:
        text = text[:start] + BREAK.ljust(end - start) + text[end:]
    tokens: list[Token] = []
    opening = True
    for found in _TOKEN.finditer(text):
        written, (start, end) = found[0], found.span()
        is_bound = written == ">" and text[start - 1 : start] not in ("", "\n") and text[end : end + 1] != " "
        if found["target"] or (written in _DECORATION and not (found["bullet"] or is_bound)):
            continue
        word = (
            BULLET if found["bullet"] else "not" if found["negation"] else _CONTRACTED.sub("", fold(written))
        )
        if not word or (word == "." and _is_abbreviated(tokens, text, start)):
            continue
        quoted = text[start - 1 : start] in _QUOTES
        tokens.append(Token(word, start, end, written[0].isupper(), opening, quoted))
        opening = word in (".", "!", "?", BREAK, BULLET) or (opening and not tokens[-1].is_word)
    return tokens


def _is_abbreviated(tokens: list[Token], text: str, dot: int) -> bool:
    """Whether a full stop ends an initial or an abbreviation, and not the sentence."""
    if not tokens or tokens[-1].end != dot:
        return False
    last, following = tokens[-1], text[dot + 1 : dot + 4].lstrip(" ")[:1]
    if last.word == "no":
        return following.isdigit()
    initial = last.capital and len(last.word) == 1
    return (
        initial
        or last.word in _ABBREVIATIONS
        or following == ","
        or (last.capital and following.islower() and len(last.word) < 5)
    )
