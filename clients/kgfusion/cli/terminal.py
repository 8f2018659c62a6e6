"""Writes lines, tables and JSON. What a file says is shown, and never acted on by the terminal."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

ACTIVE_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""Those that move the cursor, start an escape code, break a line or reverse the text after them."""

MAX_COLUMN_WIDTH = 48
"""One long value must not push the other columns off the screen."""


def inert(text: str) -> str:
    """Writes active characters as JSON would escape them."""
    return ACTIVE_CHARACTERS.sub(lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), text)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        print(inert(line))
    sys.stdout.flush()


def warn(line: str) -> None:
    print(inert(line), file=sys.stderr)


def json_fields(message: Message) -> dict[str, Any]:
    """The message under its proto field names. Empty lists and zeros are there too."""
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


def show_json(items: Iterable[Message | Mapping[str, object]]) -> None:
    """One line each, in UTF-8 whatever the locale."""
    for item in items:
        fields = json_fields(item) if isinstance(item, Message) else item
        sys.stdout.buffer.write(inert(json.dumps(fields, ensure_ascii=False)).encode() + b"\n")
    sys.stdout.buffer.flush()


def table(rows: Iterable[Sequence[str]], indent: str = "") -> Iterator[str]:
    """Aligns rows of equal length. Only the last column is never shortened."""
    cells = [[*(clipped(inert(cell), MAX_COLUMN_WIDTH) for cell in row[:-1]), row[-1]] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(row[:-1], widths, strict=False))
        yield (indent + "  ".join([*padded, row[-1]])).rstrip()


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
