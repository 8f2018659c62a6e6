"""Cuts a text into passages that a model can read at once."""

import re
from collections.abc import Iterator

PASSAGE_CHARS = 1500
"""A long paragraph. Its claims, each with its quotation, fit in one reply."""

# Best first: before a heading, between paragraphs, between sentences, between lines, between words.
_BREAKS = tuple(
    map(re.compile, (r"\n(?=#+ )", r"\n[ \t\r]*\n", r"(?<=\w\w[.!?])\s+|(?<=[。！？])", r"\n", r"\s+"))
)


def passages(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each, in order, leaving out those that are blank."""
    start = 0
    while start < len(text):
        end = _end(text, start)
        if not text[start:end].isspace():
            yield start, end
        start = end


def _end(text: str, start: int) -> int:
    limit = start + PASSAGE_CHARS
    if limit >= len(text):
        return len(text)
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, start + PASSAGE_CHARS // 3, limit)]:
            return ends[-1]
    return limit
