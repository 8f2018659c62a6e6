"""Values outside a grouping: keys for indexes, a user's spelling against a source's, and Python values."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from kgfusion.values.grouping import group
from kgfusion.values.moments import Moment
from kgfusion.values.name_lists import name_of
from kgfusion.values.name_runs import split_unaided
from kgfusion.values.name_words import GIVEN_NAMES
from kgfusion.values.names import Name
from kgfusion.values.quantities import Quantity, parse_quantity, plain_number
from kgfusion.values.reading import Reading, read, read_mention
from kgfusion.values.style import Kind, Style

_LONGEST_REORDERED = 4  # Words. Text this short may be a name in a field that was not seen to hold names.
_PROBED_STYLES = (*(Style(kind, short_codes=True) for kind in Kind), Style(Kind.NUMBER, decimal_comma=True))


@lru_cache(maxsize=1 << 14)
def keys(text: str, style: Style) -> tuple[str, ...]:
    """One key per value in the cell, for comparing fields that may differ in style.

    These are coarser than `Value.key`: they leave out word order, a time's date and an amount's currency.
    """
    return tuple(dict.fromkeys(map(_coarse_key, _read_alone(text, style))))


def search_keys(text: str, style: Style) -> set[str]:
    """The keys to index a stored cell under. `probe_keys` of any value in it meets one of them."""
    found: set[str] = set()
    for reading in _read_alone(text, style):
        found |= _shared_keys(reading)
        meaning = reading.meaning
        if isinstance(meaning, Name):
            found.update(_abbreviations(meaning))
            spelled = [token for token in reading.mention if token.spelled]
            if len(spelled) > 2:
                found.update(name_of(pair).key for pair in (*pairwise(spelled), (spelled[0], spelled[-1])))
        elif isinstance(meaning, Moment):
            found.update(filter(None, (meaning.calendar, Moment(meaning.year).key)))
    return found


def probe_keys(text: str) -> set[str]:
    """The keys to look up for a value of unknown kind. Confirm what they find with `agreement`."""
    found: set[str] = set()
    for style in _PROBED_STYLES:
        for reading in read(text, style):
            found |= _shared_keys(reading)
            meaning = reading.meaning
            if isinstance(meaning, Name) and len(meaning.words) > 1:
                found.update(_abbreviations(meaning))
                found.add(Name((meaning.words[0], meaning.words[-1])).key)
            elif isinstance(meaning, Moment) and meaning.calendar:
                found.add(meaning.calendar)
    return found


def agreement(stated: str, value_text: str, style: Style) -> bool:
    """Whether everything that `stated` gives is among the values of `value_text`, which is in `style`."""
    # The user's spelling owes nothing to the source's order of day and month, or to its decimal mark.
    own = replace(style, day_first=None, decimal_comma=False, padded_years=False)
    # Nor does it settle that mark: to ask for 1.25 must not find a source's 1,250.
    style = replace(style, decimal_comma=bool(style.decimal_comma))
    for stated_style in dict.fromkeys((own, style)):
        said, known = group([(stated, stated_style), (value_text, style)]).members
        if said and set(said) <= set(known):
            return True
    return False


def typed(text: str, style: Style) -> Decimal | date | datetime | time | bool | None:
    """The cell's one value, to compare and sort by.

    Measures are in SI units. A bare year is a number, and a month is its first day.
    """
    found = read(text, style)
    if len(found) != 1:
        return None
    meaning = found[0].meaning
    if found[0].kind is Kind.CODE and found[0].text.isdecimal():
        meaning = parse_quantity(found[0].text)
    if isinstance(meaning, Quantity):
        return meaning.amount
    if isinstance(meaning, Moment):
        return _typed_moment(meaning)
    return meaning if isinstance(meaning, bool) else None


def _typed_moment(moment: Moment) -> Decimal | date | datetime | time | None:
    day = date(moment.year, moment.month, moment.day or 1) if moment.year and moment.month else None
    if moment.minute is None:
        return day or (Decimal(moment.year) if moment.year else None)
    zone = None if moment.offset is None else timezone(timedelta(minutes=moment.offset))
    clock = time(moment.minute // 60, moment.minute % 60, moment.second or 0, tzinfo=zone)
    return datetime.combine(day, clock) if day else clock


def _read_alone(text: str, style: Style) -> list[Reading]:
    found: list[Reading] = []
    for reading in read(text, style):
        pieces = split_unaided(reading.mention)
        found += [read_mention(reading.origin, piece) for piece in pieces] if len(pieces) > 1 else [reading]
    return found


def _coarse_key(reading: Reading) -> str:
    meaning = reading.meaning
    if isinstance(meaning, Moment):
        return meaning.clock or meaning.calendar
    if isinstance(meaning, Quantity):
        return plain_number(meaning.amount)
    if reading.kind in (Kind.TEXT, Kind.COUNTRY) and 0 < reading.key.count(" ") < _LONGEST_REORDERED:
        return " ".join(sorted(reading.key.split()))
    return reading.key


def _shared_keys(reading: Reading) -> set[str]:
    found = {reading.key, _coarse_key(reading)}
    if isinstance(reading.meaning, Quantity):
        found.add(plain_number(reading.meaning.figure))
    if isinstance(reading.swapped, Moment):
        found.add(reading.swapped.calendar)
    return found


def _abbreviations(name: Name) -> list[str]:
    """The key of "O. Reyes" for Omar Reyes. Unless a known given name leads, both orders are tried."""
    if len(name.words) < 2:
        return []
    first, last = name.words[0], name.words[-1]
    orders = [(first, last)]
    if first not in GIVEN_NAMES and len(first) > 1:
        orders.append((name.words[1], first))
    return [Name((given[0], surname)).key for given, surname in orders if len(surname) > 1]
