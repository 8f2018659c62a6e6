"""Reads one cell, on its own, into the values that it gives."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from kgfusion.values.codes import address_key, code_key, isbn_key
from kgfusion.values.countries import country_coded, country_named
from kgfusion.values.lists import SEPARATORS, split_list
from kgfusion.values.moments import Moment, scan_moment
from kgfusion.values.name_lists import Mention, is_organisation, mentions, name_of
from kgfusion.values.names import Name
from kgfusion.values.placeholders import is_placeholder, says_no_value
from kgfusion.values.quantities import Quantity, parse_quantity, reads_both_ways
from kgfusion.values.style import BOOLEANS, Kind, Style
from kgfusion.values.text import text_key, trimmed

LONGEST_CACHED = 400  # Characters. Prose is read again each time, so that the caches stay small.
_LONGEST_NAME_LIST = 4000  # Characters: some hundreds of authors with no semicolon among them.
_DIGIT = re.compile(r"\d")
_OPENING_NUMBER = re.compile(r"\W*\d")
_VERSION = re.compile(r"\d\.\d\d?\.\d\d?|\d\d\.\d\.\d")
_AND = re.compile(r" (?:and|&) ")
_TRUTH = BOOLEANS | {"1": True, "0": False}


class Reading(NamedTuple):
    """One value of a cell: its `text` as written, and what it means.

    A name keeps its `mention`, whose offsets are into `origin`, and a date or a number its `swapped`
    reading, because the item's other claims may yet split the one or settle the other.
    """

    text: str
    key: str
    kind: Kind = Kind.TEXT
    meaning: Quantity | Moment | Name | bool | None = None
    mention: Mention = ()
    origin: str = ""
    swapped: Moment | Quantity | None = None


def read(text: str, style: Style) -> tuple[Reading, ...]:
    """The values in a cell, in order. A placeholder has none, and what fits no kind is text."""
    return (_read if len(text) <= LONGEST_CACHED else _read.__wrapped__)(text, style)


def read_mention(origin: str, mention: Mention) -> Reading:
    name = name_of(mention)
    return Reading(origin[mention[0].start : mention[-1].end], name.key, Kind.PERSON, name, mention, origin)


def read_names(text: str, glued: Mapping[str, int]) -> list[Reading]:
    """The people in one item of a list, without the placeholders among them."""
    found = [read_mention(text, mention) for mention in mentions(text, glued)]
    stray_initials = [r for r in found if len(found) > 1 and len(r.key) == 1 and r.key.isascii()]
    return [
        reading for reading in found if not is_placeholder(reading.text) and reading not in stray_initials
    ]


@lru_cache(maxsize=1 << 15)
def _read(text: str, style: Style) -> tuple[Reading, ...]:
    text = trimmed(text)
    items = [text]
    if not address_key(text):
        separators = "|" if style.running_text else SEPARATORS + style.separators
        items = split_list(text, separators, prose=style.kind is not Kind.PERSON)
    return tuple(
        reading
        for item in items
        if not is_placeholder(item, short_codes=style.short_codes)
        for reading in _READERS[style.kind](item, style)
    )


def _anything(text: str, style: Style) -> list[Reading]:
    """Only spellings that leave no doubt are taken for numbers, dates or countries."""
    if _DIGIT.search(text):
        if number := _quantity(text, style, units=False):
            return [number]
        if isbn := isbn_key(text):
            return [Reading(text, isbn, Kind.CODE)]
        if not _VERSION.fullmatch(text) and "(" not in text and (found := _moments(text, style)):
            return found
    if address := address_key(text):
        return [Reading(text, address, Kind.CODE)]
    key = text_key(text)
    return [Reading(text, country_named(key) or key)]


def _people(text: str, style: Style) -> list[Reading]:
    if len(text) > _LONGEST_NAME_LIST or is_organisation(text) or address_key(text):
        return _anything(text, style)
    # A text that starts with a number is a date, an address or a firm.
    return (
        _anything(text, style)
        if _OPENING_NUMBER.match(text)
        else read_names(text, {}) or _anything(text, style)
    )


def _number(text: str, style: Style) -> list[Reading]:
    if number := _quantity(text, style, units=True):
        return [number]
    return [] if says_no_value(text) else _anything(text, style)


def _quantity(text: str, style: Style, *, units: bool) -> Reading | None:
    millions = units and style.millions
    quantity = parse_quantity(text, style.decimal_comma, units=units, millions=millions)
    if quantity is None:
        return None
    undecided = style.decimal_comma is None and reads_both_ways(text)
    swapped = parse_quantity(text, True, units=units, millions=millions) if undecided else None
    return Reading(text, quantity.key, Kind.NUMBER, quantity, swapped=swapped)


def _time(text: str, style: Style) -> list[Reading]:
    found = _moments(text, style)
    if found is not None:
        return found
    return [] if says_no_value(text) else _anything(text, style)


def _moments(text: str, style: Style) -> list[Reading] | None:
    """None if the text is not a moment, and no reading if it is "8 May: not available"."""
    scan = scan_moment(text, style.day_first)
    if scan is None:
        return None
    if scan.left:
        return [] if says_no_value(scan.left) else None
    moment = scan.moment
    if style.padded_years and moment.month == moment.day == 1:
        moment = Moment(moment.year)
    return [Reading(text, moment.key, Kind.TIME, moment, swapped=scan.swapped)]


def _countries(text: str, style: Style) -> list[Reading]:
    if whole := _country(text):
        return [whole]
    found = [
        _country(part)
        for item in split_list(text, ",/")
        for part in ([item] if _country(item) else _AND.split(item))
    ]
    return list(filter(None, found)) if all(found) else _anything(text, style)


def _country(text: str) -> Reading | None:
    key = text_key(text)
    country = country_named(key) or country_coded(key)
    return Reading(text, country, Kind.COUNTRY) if country else None


def _code(text: str, style: Style) -> list[Reading]:
    return [Reading(text, code_key(text), Kind.CODE)]


def _boolean(text: str, style: Style) -> list[Reading]:
    truth = _TRUTH.get(text.lower())
    return (
        _anything(text, style) if truth is None else [Reading(text, str(truth).lower(), Kind.BOOLEAN, truth)]
    )


_READERS = {
    Kind.TEXT: _anything,
    Kind.PERSON: _people,
    Kind.NUMBER: _number,
    Kind.TIME: _time,
    Kind.COUNTRY: _countries,
    Kind.CODE: _code,
    Kind.BOOLEAN: _boolean,
}
