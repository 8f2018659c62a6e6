"""Lists in one cell: where they split, and which fields write them with commas or slashes."""

import re
from collections.abc import Sequence

from kgfusion.values.text import PAD, masked, text_key, trimmed

# These separate values wherever they stand. A comma or a slash does so only in some fields.
SEPARATORS = ";|\n•；、"
_LONGEST_ITEM = 6  # Words. A longer part is a clause, and the whole is prose.
_SHARE_REORDERED = 0.3  # Of lists whose last item opens another. "City, Region" fields are near zero.
_BRACKETS = re.compile(r"\([^()]{0,200}\)|(?<=\d),(?=\d{3}\b)|,(?= ?(?i:inc|ltd|llc|co|jr|sr)\b)")
_QUOTED_ITEM = r"""(?:"[^"]*"|'[^']*')"""
_ARRAY = re.compile(rf"\[ ?{_QUOTED_ITEM}(?:, ?{_QUOTED_ITEM})* ?\]")
_STREET = re.compile(
    r"\d+\w?,? (?:[\w.']+ ){1,3}(?:st|street|rd|road|ave|avenue|blvd|boulevard|lane|drive|way|square)\b"
    r"|\d+,? (?:rue|avenue|boulevard) "
    r"|[\w -]{0,40}(?:stra(?:ss|ß)e|str\.|weg|platz|gata|gatan|veien|straat) \d",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"(?:or|but|however),? |(?=[a-z])(?:\S+ )?(?:a|an|is|are|was|were|has|it) [a-z]")
_FINAL_AND = re.compile(r"^(?:and|&) ")


def split_list(text: str, separators: str, *, prose: bool = True) -> list[str]:
    """The trimmed items, as written. Brackets are never split, nor sentences if the text may be `prose`."""
    if text.startswith("[") and _ARRAY.fullmatch(text):
        return [trimmed(item[1:-1]) for item in re.findall(_QUOTED_ITEM, text)]
    if not any(mark in text for mark in separators):
        return [text]
    plain = _BRACKETS.sub(lambda kept: PAD * len(kept[0]), masked(text))
    spans = re.finditer(f"[^{re.escape(separators)}]+", plain)
    items = [trimmed(text[span.start() : span.end()]) for span in spans]
    if prose and (text.endswith((".", "!", "?")) and text[0].isupper() and _has_clause(items)):
        return [text]
    if prose and any(item.count(" ") >= _LONGEST_ITEM for item in items):
        return [text]
    if prose and (any(map(_CLAUSE.match, items[1:])) or _is_address(items)):
        return [text]
    return [_FINAL_AND.sub("", item) if i else item for i, item in enumerate(items) if item]


def lists_with(mark: str, samples: Sequence[str]) -> bool:
    """Whether `mark` joins items of one sort, which shows in their turning up both first and last."""
    split = (split_list(sample, mark) for sample in samples if mark in sample)
    ends = [(text_key(items[0]), text_key(items[-1])) for items in split if len(items) > 1]
    firsts = {first for first, last in ends if first != last}
    return sum(last in firsts and not last.isdigit() for _, last in ends) > _SHARE_REORDERED * len(ends)


def _is_address(items: Sequence[str]) -> bool:
    """One street among the parts makes one address, and several make a list of them."""
    return len(items) > 1 and sum(bool(_STREET.match(item)) for item in items) == 1


def _has_clause(items: Sequence[str]) -> bool:
    return any(item[:1].islower() for item in items[1:])
