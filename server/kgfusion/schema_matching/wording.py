"""Spells a name out in words: `DISCHTIME` is "discharge time", and `clm_thru_dt` "claim through date"."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from rapidfuzz.distance import LCSseq

from kgfusion.builders.field_words import words
from kgfusion.builders.schemas.model import Schema
from kgfusion.matching.relation_keys import singular
from kgfusion.matching.thesaurus import thesaurus

Words = tuple[str, ...]

SHORTEST_PIECE = 3
"""Shorter pieces turn up by chance inside unrelated words."""

LONGEST_COMPOUND = 32
"""Four words run together. Anything longer is a code, and the ways to split it multiply."""

_BOUNDARY = re.compile(r"(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")


def plain_words(text: str) -> Words:
    return words(_BOUNDARY.sub(" ", text))


def abbreviates(short: str, word: str) -> bool:
    """Whether `short` is the start of `word`, or its first letter and some of its consonants in order."""
    if not SHORTEST_PIECE <= len(short) < len(word) or short[0] != word[0]:
        return False
    vowels = sum(letter in "aeiou" for letter in short[1:])
    return word.startswith(short) or (
        4 * vowels < len(short) and LCSseq.similarity(short, word) == len(short)
    )


class Speller:
    """Knows general words and abbreviations, and the words in the descriptions of some schemas."""

    def __init__(self, schemas: Sequence[Schema]) -> None:
        self._known = set(thesaurus().known).union(*_abbreviations().values())
        for schema in schemas:
            names = [plain_words(part) for column in schema.columns for part in column.name]
            prose = " ".join((*schema.tables.values(), *(column.description for column in schema.columns)))
            # A description that quotes a name does not make a word of it.
            used = set(re.findall(r"\b[^\W\d_]+\b", prose.casefold())) - {
                word for name in names for word in name
            }
            self._known |= {singular(word) for word in used}
        self._pieces = self._known.union(
            word for schema in schemas for c in schema.columns for word in plain_words(c.name.column)
        )

    def spell(self, name: str, description: str) -> Words:
        hints = tuple(dict.fromkeys(plain_words(description)))
        spelt = (piece for word in plain_words(name) for piece in self._word(word, hints))
        return tuple(map(singular, spelt)) or (name,)

    def _word(self, word: str, hints: Sequence[str]) -> Words:
        if word in _abbreviations():
            return _abbreviations()[word]
        if singular(word) in self._known or not word.isalpha() or len(word) > LONGEST_COMPOUND:
            return (word,)
        others = [hint for hint in hints if not hint.startswith(word) or word not in hints]
        return self._split(word, others) or _hinted(word, others) or (word,)

    def _split(self, word: str, hints: Sequence[str], most: int = 3) -> Words:
        """Into two known words if it can be, and else into at most `most`."""
        cuts = range(len(word) - 2, SHORTEST_PIECE - 1, -1)
        heads = [(head, word[cut:]) for cut in cuts if (head := self._piece(word[:cut], hints, word))]
        for head, rest in heads:
            if rest == "id" and len(word) > SHORTEST_PIECE + 2:
                return (*head, rest)
            if tail := self._piece(rest, (), word):
                return head + tail
        for head, rest in heads if most > 2 else ():
            if tail := self._split(rest, (), most - 1):
                return head + tail
        return ()

    def _piece(self, piece: str, hints: Sequence[str], whole: str) -> Words:
        if len(piece) < SHORTEST_PIECE:
            return ()
        if piece in _abbreviations():
            return _abbreviations()[piece]
        if len(singular(piece)) >= SHORTEST_PIECE and singular(piece) in self._pieces:
            return (piece,)
        starts = (h for h in hints if len(piece) > SHORTEST_PIECE and h.startswith(piece))
        return next(((hint,) for hint in starts if not hint.startswith(whole[: len(piece) + 2])), ())


def _hinted(word: str, hints: Sequence[str]) -> Words:
    return () if word in hints else next(((hint,) for hint in hints if abbreviates(word, hint)), ())


@cache
def _abbreviations() -> dict[str, Words]:
    text = files("kgfusion.schema_matching").joinpath("abbreviations.txt").read_text("utf-8")
    lines = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {short: tuple(meaning) for short, *meaning in lines}
