"""Dates and numbers that can be read in two ways, settled by the other claims on their item."""

from collections.abc import Hashable, Iterator
from datetime import date, datetime, timedelta

from kgfusion.values.moments import Moment
from kgfusion.values.quantities import Quantity
from kgfusion.values.reading import Reading, read
from kgfusion.values.style import Kind, Style

_SERIAL_ORIGIN = date(1899, 12, 30)  # Day 0 of a spreadsheet, for every date from March 1900.
_UNIX_ORIGIN = datetime(1970, 1, 1)
_SERIAL_DIGITS = 5  # 1927 to 2173. Shorter serials look like years.
_UNIX_TICKS = {9: 1, 10: 1, 12: 1000, 13: 1000}  # Per second, by the number of digits.


def settle_orders(found: list[tuple[Reading, ...]]) -> list[tuple[Reading, ...]]:
    """Read 03/04/2020 and 1.234 in the way that another claim spells out.

    If claims spell out both ways, it votes for neither. If they spell out none, claims of the same digits
    are one value whatever their marks.
    """
    readings = [reading for cell in found for reading in cell]
    certain = {_gist(r.meaning) for r in readings if r.swapped is None}
    guesses: dict[tuple[str, frozenset[Hashable]], set[Hashable]] = {}
    for reading in readings:
        if reading.swapped is not None:
            guesses.setdefault(_spelling(reading), set()).add(_gist(reading.meaning))

    def settle(reading: Reading) -> Reading:
        guess, other = reading.meaning, reading.swapped
        if other is None or not isinstance(guess, Moment | Quantity) or guess == other:
            return reading
        if _gist(guess) in certain and _gist(other) in certain:
            return Reading(reading.text, " or ".join(sorted((guess.key, other.key))), reading.kind)
        by_digits = _gist(guess) not in certain and len(guesses[_spelling(reading)]) > 1
        if _gist(other) in certain or (by_digits and other.key > guess.key):
            return Reading(reading.text, other.key, reading.kind, other)
        return reading

    return [tuple(map(settle, cell)) for cell in found]


def settle_numbers_among_dates(found: list[tuple[Reading, ...]]) -> list[tuple[Reading, ...]]:
    """Read 1971 as a year, and a spreadsheet's serial or a Unix time as the day that another claim gives."""
    days = {r.meaning[:3] for cell in found for r in cell if isinstance(r.meaning, Moment)}

    def settle(reading: Reading) -> Reading:
        if reading.kind not in (Kind.NUMBER, Kind.CODE) or not reading.text.isdecimal():
            return reading
        for day in _counted_days(reading.text):
            if (moment := Moment(day.year, day.month, day.day))[:3] in days:
                return Reading(reading.text, moment.key, Kind.TIME, moment)
        return read(reading.text, Style(Kind.TIME))[0] if reading.kind is Kind.NUMBER else reading

    return [tuple(map(settle, cell)) for cell in found]


def _counted_days(digits: str) -> Iterator[date]:
    if len(digits) == _SERIAL_DIGITS:
        yield _SERIAL_ORIGIN + timedelta(days=int(digits))
    elif ticks := _UNIX_TICKS.get(len(digits)):
        yield _UNIX_ORIGIN + timedelta(seconds=int(digits) // ticks)


def _gist(meaning: object) -> Hashable:
    """The part of a meaning that the two readings differ in."""
    if isinstance(meaning, Moment):
        return meaning[:3]
    return meaning.figure if isinstance(meaning, Quantity) else None


def _spelling(reading: Reading) -> tuple[str, frozenset[Hashable]]:
    digits = "".join(filter(str.isdigit, reading.text))
    return digits, frozenset((_gist(reading.meaning), _gist(reading.swapped)))
