"""Names as words, so that `Chief_Executives` and `chief executive` are the same."""

import re
from functools import lru_cache

from kgfusion.matching.relation_keys import singular
from kgfusion.values.text import MARKS, fold

STOP_WORDS = frozenset(("a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"))

_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_WORD = re.compile(rf"\d+(?:st|nd|rd|th)\b|\d+|(?:[^\W\d_]|[{MARKS}])+(?:(?:\+\+|#)(?!\w))?")
_POSSESSIVE = re.compile(r"['’]s\b")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_NUMBERS = {word: str(n) for words in (_ORDINALS, _ROMAN) for n, word in enumerate(words.split(), 1)}


def readable(name: str) -> str:
    """As an encoder should see it."""
    return _HUMP.sub(" ", name).replace("_", " ").lower()


def words(name: str) -> list[str]:
    """Singular, without accents or stop words, and with ordinals and Roman numerals as digits."""
    found = _WORD.findall(fold(_POSSESSIVE.sub("", readable(name))))
    # A last "a" tells vitamin A from vitamin; it is no article.
    kept = [word for word in found[:-1] if word not in STOP_WORDS] + found[-1:]
    return list(map(_stem, kept)) or [name]


def key(name: str) -> str:
    """Equal for names with the same words in any order."""
    return " ".join(sorted(words(name)))


@lru_cache(2**17)
def _stem(word: str) -> str:
    return word.rstrip("stndrh") if word[0].isdigit() else _NUMBERS.get(word) or singular(word)
