"""What kind of value a column holds, by its declared type and by its name."""

import re
from enum import IntEnum

from kgfusion.schema_matching.wording import Words


class Kind(IntEnum):
    UNKNOWN = 0
    TEXT = 1
    NUMBER = 2
    TIME = 3
    BOOLEAN = 4
    IDENTIFIER = 5


_TYPES = {
    Kind.TIME: re.compile(r"date|time|year"),
    Kind.BOOLEAN: re.compile(r"bool|^bit\b|yesno|logical"),
    Kind.TEXT: re.compile(r"char|text|str|clob|enum|uuid|categor"),
    Kind.NUMBER: re.compile(r"int(eger|\d*)\b|serial|num|dec|float|double|real|money|long"),
}
_LAST_WORDS = {
    word: kind
    for kind, listed in {
        Kind.TIME: "date time datetime timestamp year month at",
        Kind.IDENTIFIER: "id identifier key",
        Kind.NUMBER: "amount quantity count total price cost percent rate size weight height length age",
        Kind.TEXT: "name title description text label comment note",
        Kind.BOOLEAN: "flag indicator",
    }.items()
    for word in listed.split()
}


def declared_kind(type_: str) -> Kind:
    bare = type_.casefold().partition("(")[0]
    return next((kind for kind, pattern in _TYPES.items() if pattern.search(bare)), Kind.UNKNOWN)


def meant_kind(name: Words, description: Words, declared: Kind, is_key: bool) -> Kind:
    """Dates are often stored as numbers or text, and identifiers as either, so the name goes first."""
    if declared is Kind.TIME:
        return declared
    if is_key:
        return Kind.IDENTIFIER
    head = name[name.index("of") - 1] if "of" in name[1:] else name[-1]
    if head in _LAST_WORDS:
        return _LAST_WORDS[head]
    if name[0] in ("is", "has"):
        return Kind.BOOLEAN
    opening = [word for word in description[:3] if word not in ("the", "a")]
    return Kind.TIME if opening[:1] in (["date"], ["time"]) else Kind.UNKNOWN
