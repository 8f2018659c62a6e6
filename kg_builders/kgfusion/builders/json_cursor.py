"""Walks a JSON text of any size, decoding one value at a time.

The standard decoder does the parsing because it hands over numbers as they are spelled, which ijson cannot.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias, cast

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError

Object: TypeAlias = tuple[tuple[str, "Json"], ...]
"""Pairs rather than a dict, so that a repeated key loses nothing."""
Json: TypeAlias = "str | bool | list[Json] | Object | None"
"""A number is the string that spells it."""

PREVIEW_CHARS = 2**17
"""How far `preview` looks: hundreds of ordinary records."""

_LONGEST_TOKEN = 16
"""An error this close to the end of what has been read may only be half a keyword or escape."""

_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str, strict=False
)
_SIGNIFICANT = re.compile(r"[^ \t\r\n]")
_CUT_OFF = "the JSON ends in the middle of a value: the file is cut off"


class Cursor:
    """A position in a JSON text."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text = ""
        self._at = 0
        self._line = 1
        self._line_at = 0

    @property
    def place(self) -> str:
        self._line += self._text.count("\n", self._line_at, self._at)
        self._line_at = self._at
        return f"line {self._line}"

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while not (found := _SIGNIFICANT.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read(1):
                return ""
        self._at = found.start()
        return found[0]

    def value(self) -> Json:
        """Decodes the next value whole."""
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise limits.too_deep(self.place) from None
            except json.JSONDecodeError as error:
                unclosed = error.msg.startswith("Unterminated")
                unfinished = unclosed or error.pos > len(self._text) - _LONGEST_TOKEN
                if unfinished and self._read_more():
                    continue
                self._at = error.pos
                raise (ReadError(_CUT_OFF, self.place) if unclosed else self._invalid(error.msg)) from error
            # A number at the end of what has been read may go on.
            if end < len(self._text) - _LONGEST_TOKEN or not self._read_more():
                self._at = end
                return cast(Json, value)

    def items(self) -> Iterator[None]:
        """Stops before each item of the array that comes next. The caller consumes the item."""
        return self._entries("]")

    def members(self) -> Iterator[str]:
        """Gives each key of the object that comes next. The caller consumes its value."""
        for _ in self._entries("}"):
            if self.peek() != '"':
                raise self._invalid("expecting a key in double quotes")
            key = str(self.value())
            self._take(":")
            yield key

    def preview(self) -> tuple[Json, bool]:
        """The start of the next value, and whether another is seen to follow it. The cursor stays."""
        self.peek()
        self._read(PREVIEW_CHARS)
        ahead = Cursor(iter([self._text[self._at : self._at + PREVIEW_CHARS]]))
        value, whole = ahead._as_far_as_valid(limits.NESTING.value)
        return value, whole and bool(ahead.peek())

    def _as_far_as_valid(self, depth: int) -> tuple[Json, bool]:
        opening, start = self.peek(), self._at
        with suppress(ReadError):
            return self.value(), True
        self._at = start
        pairs: list[tuple[str, Json]] = []
        if depth and opening in ("[", "{"):
            with suppress(ReadError):
                for key in self.members() if opening == "{" else self.items():
                    value, whole = self._as_far_as_valid(depth - 1)
                    pairs.append((key or "", value))
                    if not whole:
                        break
        if opening == "[":
            return [value for _, value in pairs], False
        return (tuple(pairs) if opening == "{" else None), False

    def _entries(self, closing: str) -> Iterator[None]:
        self._take("[{")
        if self.peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _take(self, expected: str) -> str:
        character = self.peek()
        if not character or character not in expected:
            raise self._invalid("expecting " + " or ".join(map(repr, expected)))
        self._at += 1
        return character

    def _invalid(self, reason: str) -> ReadError:
        if not self.peek():
            return ReadError(_CUT_OFF, self.place)
        near = self._text[self._at : self._at + 2 * _LONGEST_TOKEN].partition("\n")[0].strip()
        return ReadError(f"not valid JSON: {reason[0].lower()}{reason[1:]}, at {near!r}", self.place)

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long value is decoded only a few times."""
        held = len(self._text) - self._at
        if held > limits.RECORD_CHARS.value:
            raise limits.record_too_long(self.place)
        return self._read(min(2 * held, limits.RECORD_CHARS.value) + 1)

    def _read(self, wanted: int) -> bool:
        """Reads until `wanted` characters lie ahead, and says whether any were added."""
        held = len(self._text) - self._at
        added: list[str] = []
        while held < wanted and (piece := next(self._pieces, None)) is not None:
            added.append(piece)
            held += len(piece)
        if not any(added):
            return False
        self._line += self._text.count("\n", self._line_at, self._at)
        self._text, self._at, self._line_at = "".join([self._text[self._at :], *added]), 0, 0
        return True
