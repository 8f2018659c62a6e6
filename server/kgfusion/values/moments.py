"""Dates and times, whole or partial.

dateutil is not used: it fills in the parts that a text leaves out, which are what matters here.
"""

import re
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from kgfusion.values.calendar_words import ALSO_WORDS, MONTHS, WEEKDAYS
from kgfusion.values.text import fold

MINUTES_PER_DAY = 24 * 60
_LONGEST = 80  # No spelling of a date is longer; prose that holds one is.
_LAST_SHORT_YEAR = 39  # Two-digit years up to this one are 20xx, and later ones 19xx.
_LEAP_YEAR = 2000  # Stands in for a missing year, so that 29 February is allowed.
# Hours from UTC. Abbreviations that name several zones (CST, IST, BST, AST) are read but say nothing.
_ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "kst": 9, "aest": 10,
    "aedt": 11, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "hst": -10,
}  # fmt: skip
_MONTH = "(?P<month>" + "|".join(sorted(MONTHS, key=len, reverse=True)) + r")(?![a-z])\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?(?!\d)"
_ZONE = r"(?:z|utc|gmt|[a-z]{1,3}[sd]t|[ce]et|[ecmp]t)\b"
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))(?!\d)"
    rf" ?(?P<half>[ap]\.? ?m\b\.?|[ap]m|noon|midnight|[ap](?=$|[^a-z]|{_MONTH}))?"
    rf"(?: ?\(?(?=[-+]\d|{_ZONE})(?P<zone>{_ZONE})?"
    r"(?:(?P<sign>[-+])(?P<hours>[01]?\d):?(?P<minutes>[03]0|45)?(?![\d:/-]))?\)?)?"
)
_DATES = (
    r"(?P<year>\d{4})(?P<mark>[-/.]|\. )(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<first>\d\d?)(?P<mark>[-/.]|\. )(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)",
    rf"(?P<year>\d{{4}})(?:[-/ ]|\. ){_MONTH}(?:[-/ ]{_DAY})?",
    rf"{_DAY}(?:[-/. ]{{0,2}}| of | de ){_MONTH}(?:(?:[-/, ]{{0,2}}| de )(?P<year>\d{{4}}|\d\d))?",
    rf"{_MONTH}[-/ ]?{_DAY}(?:[-/, ]{{1,2}}(?P<year>\d{{4}}|\d\d))?",
    rf"{_MONTH}(?:[-/, ]{{1,2}}| of | de )(?P<year>\d{{4}})",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일])?",
    r"(?P<year>[12]\d{3})[-/](?P<month>[01]\d)",
    r"(?P<month>\d\d?)/(?P<year>[12]\d{3})",
    r"(?P<year>[12]\d{3})(?P<month>[01]\d)(?P<day>[0-3]\d)",
    r"(?P<year>[12]\d{3})",
)
_YEARLESS = re.compile(r"(?P<first>\d\d?)(?P<mark>/)(?P<second>\d\d?)")
_FINAL_YEAR = re.compile(r" ?[12]\d{3}")
_FILLER = re.compile(
    rf"\([^()]*\)|\b(?:{WEEKDAYS}|г|года|р|року|r|roku|le|den"
    r"|t|at|on|the|c|ca|circa|h|hrs|uhr|local|estimated|actual|scheduled)\b|[-,.*@]"
)


class Moment(NamedTuple):
    """The parts of a date and time that a text gave. `minute` counts from midnight, `offset` from UTC."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    minute: int | None = None
    second: int | None = None
    offset: int | None = None

    @property
    def clock(self) -> str:
        return "" if self.minute is None else f"{self.minute // 60:02}:{self.minute % 60:02}"

    @property
    def calendar(self) -> str:
        """The date in ISO 8601: "1971-03-31", "1971-03", "1971", "--03-31" or ""."""
        rest = "".join(f"-{part:02}" for part in (self.month, self.day) if part)
        return f"{self.year:04}{rest}" if self.year else rest and f"-{rest}"

    @property
    def key(self) -> str:
        second = f":{self.second:02}" if self.second else ""
        zone = "" if self.offset is None else f"{self.offset / 60:+g}"
        return f"{self.calendar} {self.clock}{second}{zone}".strip()

    @property
    def instant(self) -> int | None:
        """Minutes in UTC from a fixed origin, if the date, the time and the zone are all known."""
        if not (self.year and self.month and self.day) or self.minute is None or self.offset is None:
            return None
        return date(self.year, self.month, self.day).toordinal() * MINUTES_PER_DAY + self.minute - self.offset


class Scan(NamedTuple):
    """A moment found in a text, and the words `left` over.

    `day_first` is the order that the text itself proves; `swapped` is the other reading, where neither the
    text nor the caller settled it.
    """

    moment: Moment
    left: str
    day_first: bool | None = None
    swapped: Moment | None = None


def scan_moment(text: str, day_first: bool | None = None) -> Scan | None:
    """Find a date, a time or both. With no order known, 01/02 is 2 January and 01.02 is 1 February."""
    if len(text) > _LONGEST:
        return None
    plain = " ".join(fold(text).split())
    clock: tuple[int | None, int | None, int | None] | None = (None, None, None)
    timed = _CLOCK.search(plain)
    if timed:
        clock = _clock(timed)
        plain = _without_clock(plain, timed)
    if clock is None:
        return None
    found = next(filter(None, (form.search(plain) for form in _date_forms())), None)
    parts: dict[str, Any] = found.groupdict() if found else {}
    left = _left(f"{plain[: found.start()]} {plain[found.end() :]}" if found else plain)
    # Beside a time, 12/7 is its day and not a fraction.
    if timed and (short := _YEARLESS.fullmatch(left)):
        parts, left = {"year": parts.get("year"), **short.groupdict()}, ""
    if not parts:
        return Scan(Moment(None, None, None, *clock), left) if timed else None
    year = _year(parts.get("year"))
    if "first" not in parts:
        month = parts.get("month")
        if month in ALSO_WORDS and not (year and parts.get("day")):
            return None
        month_number = (MONTHS.get(month) or int(month)) if month else None
        moment = Moment(year, month_number, int(parts["day"]) if parts.get("day") else None, *clock)
        return Scan(moment, left) if _exists(moment) else None
    first, second = int(parts["first"]), int(parts["second"])
    orders = {False: Moment(year, first, second, *clock), True: Moment(year, second, first, *clock)}
    possible = [order for order, moment in orders.items() if _exists(moment)]
    if len(possible) < len(orders):
        return Scan(orders[possible[0]], left, possible[0]) if possible else None
    if day_first is not None:
        return Scan(orders[day_first], left)
    dotted = parts["mark"][0] == "."
    return Scan(orders[dotted], left, swapped=orders[not dotted])


def may_coincide(a: Moment, b: Moment) -> bool:
    """Whether the two are one instant, or differ in no part that both give."""
    if a.offset != b.offset and a.instant is not None and a.instant == b.instant:
        return (a.second or 0) == (b.second or 0)
    return all(x == y or x is None or y is None for x, y in zip(a, b, strict=True))


@cache
def _date_forms() -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(rf"(?<![\da-z]){form}(?!\d)") for form in _DATES)


def _without_clock(plain: str, timed: re.Match[str]) -> str:
    """A gap is left, so that nothing joins across it but the year of "Feb 1 09:30:00 UTC 2024"."""
    before, after = plain[: timed.start()], plain[timed.end() :]
    return before + after.strip() if _FINAL_YEAR.fullmatch(after) else f"{before} {after}"


def _clock(found: re.Match[str]) -> tuple[int, int | None, int | None] | None:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"][0] in "pn" else 0)
    if hour > 23 or minute > 59 or second > 59:
        return None
    offset = None
    if found["sign"]:
        offset = (int(found["hours"]) * 60 + int(found["minutes"] or 0)) * (-1 if found["sign"] == "-" else 1)
    elif found["zone"] in _ZONES:
        offset = _ZONES[found["zone"]] * 60
    return hour * 60 + minute, second if found["second"] else None, offset


def _year(digits: str | None) -> int | None:
    if digits is None:
        return None
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def _exists(moment: Moment) -> bool:
    try:
        date(moment.year or _LEAP_YEAR, moment.month or 1, moment.day or 1)
    except ValueError:
        return False
    return 0 not in moment[:3]


def _left(plain: str) -> str:
    """What remains beside the filler. A minus before a year is no filler: it would be another era."""
    return "-" if plain.startswith("- ") else _FILLER.sub(" ", plain).strip()
