"""Cuts a SQL script into statements. A dump holds much that is not SQL, and that no parser takes whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgfusion.builders.graph import ReadError

_COMMENT = r"--[^\n]*+|/\*.*?(?:\*/|\Z)|^[ \t]*+\#[^\n]*+"
_STRINGS = {False: r"'[^']*+'", True: r"'(?:[^'\\]|\\.)*+'"}
"""By whether a backslash escapes, as it does in MySQL."""
_OTHER_PIECES = (
    r"""|"[^"]*+"|`[^`]*+`|\[[^\]\[\n]*+\]|(?<!\w)(?P<tag>\$\w*+\$).*?(?:(?P=tag)|\Z)"""
    r"|(?P<end>;|^[ \t]*+(?:go|/|```\w*+|\\[^\n]*+)[ \t\r]*+$|^copy\s[^\n]*from\sstdin;.*?(?:^\\\.|\Z)|\Z)"
    r"|(?P<start>^[ \t]*+(?=(?:create|alter)\s++table\b))|(?P<open>')"
)
_LEADING = re.compile(rf"\s*+(?P<comment>{_COMMENT})", re.S | re.M)
_BLANK_LINE = re.compile(r"\n\s*\n")
_DUMP_HEADING = re.compile(r"Name: .*; Type: |Table structure for|Object: ")


class Statement(NamedTuple):
    code: str
    comment: str
    """What is written just above it."""
    line: int


def statements(text: str) -> Iterator[Statement]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    escapes = bool(re.search(r"`\w+`|\w\\'\w", text))
    pieces = re.compile(f"{_COMMENT}|{_STRINGS[escapes]}{_OTHER_PIECES}", re.S | re.M | re.I)
    start, line = 0, 1
    for piece in pieces.finditer(text):
        if piece["open"]:
            raise ReadError("a quote is never closed", f"line {text.count(chr(10), 0, piece.start()) + 1}")
        if piece["end"] is None and piece["start"] is None:
            continue
        statement = _statement(text[start : piece.start()], line)
        if statement.code:
            yield statement
        elif piece["start"] is not None:  # Only its own comments lie before it.
            continue
        line += text.count("\n", start, piece.end())
        start = piece.end()


def _statement(text: str, line: int) -> Statement:
    comments: list[str] = []
    at = 0
    while found := _LEADING.match(text, at):
        if _BLANK_LINE.search(text, at, found.start("comment")):
            comments.clear()
        comments.append(found["comment"].strip(" \t\n-/*#="))
        at = found.end()
    code = text[at:].lstrip()
    comment, begins = " ".join(comments).strip(), len(text) - len(code)
    if _BLANK_LINE.search(text, at, begins) or _DUMP_HEADING.search(comment[:200]):
        comment = ""
    return Statement(code.rstrip(), comment, line + text.count("\n", 0, begins))
