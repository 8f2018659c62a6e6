"""Whether a stated value is one that the sources give.

Fusion's equivalence decides first. A writer may also say less than a source does and still be right: a year
for a date, a rounded figure, a town without its region.
"""

import re
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache

from kgfusion.matching.names import SMALL_WORDS
from kgfusion.matching.relation_keys import singular
from kgfusion.matching.thesaurus import is_slip
from kgfusion.values.countries import country_named
from kgfusion.values.lookup import agreement
from kgfusion.values.moments import Moment, scan_moment
from kgfusion.values.quantities import Quantity, parse_quantity
from kgfusion.values.style import YEARS, Kind, Style
from kgfusion.values.text import text_key
from kgfusion.values.units import CURRENCIES, conversion
from kgfusion.verification.bounds import Limit, limits
from kgfusion.verification.wording import wording

# How far off a figure may be after "about".
ROUGHLY = Decimal("0.05")
# Zeros show that a whole number was rounded only from the thousands up: "360 pages" is exact.
ROUNDED_STEP = 1000
# A source's bare figure may be in another unit than the writer's: hours, kilo-, feet, miles, pounds.
_UNIT_RATIOS = tuple(map(Decimal, ("60", "3600", "1000", "100", "3.281", "1.609", "2.205")))
_CONVERTED = Decimal("0.01")
_MINUTES_AND_SECONDS = re.compile(r"(\d+):([0-5]\d)")
_ROUGH = re.compile(r"(?:about|around|roughly|approximately|approx\.?|circa|nearly|almost|some|~|≈) ?", re.I)
# Shorter names that are one slip apart are often two names.
_SHORTEST_MISSPELT = 10
# Fewer letters begin too many given names.
_SHORTEST_SHORTENED = 5
_DIGITS = re.compile(r"\d+")
_BRACKETED = re.compile(r" ?\(([^()]*)\)")


class Fit(IntEnum):
    DIFFERENT = 0
    NEAR = 1
    """Neither the same nor at odds."""
    IMPLIED = 2
    SAME = 3


@lru_cache(maxsize=1 << 14)
def fit(stated: str, known: str, style: Style) -> Fit:
    figures = any(map(str.isdigit, stated)) and any(map(str.isdigit, known))
    if figures and (bound := limits(stated)) and not limits(known):
        return min(_within(limit, known, style) for limit in bound)
    dates = _between_moments(stated, known, style) if figures and style.kind is not Kind.NUMBER else None
    # Fusion takes a year and a day in it for one value, but the year does not bear out the day.
    if dates is not Fit.NEAR and (agreement(stated, known, style) or stated.zfill(4) == known):
        return Fit.SAME
    if dates is not None:
        return dates
    amounts = _between_amounts(stated, known, style) if figures and style.kind is not Kind.CODE else None
    return _between_names(stated, known, style) if amounts is None else amounts


def unbracketed(text: str) -> str:
    return _BRACKETED.sub("", text).strip() or text


def moment_of(text: str, day_first: bool | None = None) -> Moment | None:
    scan = scan_moment(unbracketed(text), day_first)
    return scan.moment if scan and not scan.left else None


def quantity_of(text: str, decimal_comma: bool | None = None) -> Quantity | None:
    """A unit in brackets counts if it is one that converts."""
    opened = parse_quantity(_BRACKETED.sub(r" \1", text), decimal_comma)
    if opened and opened.unit and conversion(opened.unit):
        return opened
    return parse_quantity(text, decimal_comma)


def is_other_measure(stated: str, known: str) -> bool:
    """Whether the two have units of different things, as a price and a weight do."""
    measures = {measure_of(stated), measure_of(known)}
    return len(measures) == 2 and "" not in measures


def measure_of(text: str) -> str:
    """The SI unit of a figure or a bound, "money", or nothing."""
    figure = next((limit.figure for limit in limits(text)), text)
    unit = quantity.unit if (quantity := quantity_of(figure)) else ""
    return "money" if unit in CURRENCIES else unit


def _within(limit: Limit, known: str, style: Style) -> Fit:
    """NEAR if the two cannot be put in order."""
    when, then = moment_of(limit.figure), moment_of(known, style.day_first)
    said, true = quantity_of(limit.figure), quantity_of(known, style.decimal_comma)
    if when and then and when.year and then.year and style.kind is not Kind.NUMBER:
        parts = [(a, b) for a, b in zip(when[:3], then[:3], strict=True) if a is not None]
        gap = next((b - a for a, b in parts if b is not None and a != b), 0)
        if not gap and any(b is None for _, b in parts):
            return Fit.NEAR
    elif said and true and (said.unit == true.unit or (not true.unit and said.unit in CURRENCIES)):
        gap = int(true.amount.compare(said.amount))
    elif said and true and not said.unit:
        gap = int(true.figure.compare(said.figure))
    else:
        return Fit.NEAR
    return Fit.IMPLIED if (gap > 0) - (gap < 0) in limit.sides else Fit.DIFFERENT


def _between_moments(stated: str, known: str, style: Style) -> Fit | None:
    if not (true := moment_of(known, style.day_first)):
        return None
    readings = (moment_of(stated, day_first) for day_first in (False, True))
    return max((_between_parts(said, true) for said in readings if said), default=None)


def _between_parts(said: Moment, true: Moment) -> Fit:
    pairs = [
        (said.year, true.year),
        (said.month, true.month),
        (said.day, true.day),
        (said.minute, true.minute),
    ]
    if any(a != b for a, b in pairs if a is not None and b is not None):
        return Fit.DIFFERENT
    return Fit.NEAR if any(a is not None and b is None for a, b in pairs) else Fit.IMPLIED


def _between_amounts(stated: str, known: str, style: Style) -> Fit | None:
    if clock := _MINUTES_AND_SECONDS.fullmatch(stated):
        # Sources give a length of 3:15 in seconds, as 3.25, or with a point for the colon.
        seconds = 60 * int(clock[1]) + int(clock[2])
        spellings = (f"{seconds} s", f"{seconds / 60:.2f} min", stated.replace(":", "."))
        return max(_between_amounts(spelling, known, style) or Fit.DIFFERENT for spelling in spellings)
    rough = _ROUGH.match(stated)
    said = quantity_of(stated[rough.end() :] if rough else stated)
    if not said or not (true := quantity_of(known, style.decimal_comma)):
        return None
    if said.unit == true.unit:
        converted = said.figure * true.amount != true.figure * said.amount
        if converted and 2 * abs(said.amount - true.amount) <= said.step:
            return Fit.IMPLIED
        return _between_figures(said.amount, true.amount, said.step, rough=bool(rough))
    if said.unit and true.unit:
        return Fit.NEAR  # Another currency, or another measure.
    step = said.step * said.figure / said.amount if said.amount else said.step
    found = _between_figures(said.figure, true.figure, abs(step), rough=bool(rough))
    ratios = (scale for ratio in _UNIT_RATIOS for scale in (ratio, 1 / ratio))
    share = max(
        _CONVERTED, min(abs(step / (said.figure or 1)) / 2, 2 * ROUGHLY) if said.unit == "s" else _CONVERTED
    )
    if not found and any(_is_roughly(said.figure * scale, true.figure, share) for scale in ratios):
        return Fit.NEAR
    return found


def _between_figures(said: Decimal, true: Decimal, step: Decimal, *, rough: bool) -> Fit:
    whole = true == true.to_integral_value()
    if said == true or (rough and not (whole and int(true) in YEARS) and _is_roughly(said, true, ROUGHLY)):
        return Fit.IMPLIED
    if step < ROUNDED_STEP:
        if whole and said == said.to_integral_value():
            return Fit.NEAR if rough and _is_roughly(said, true, 2 * ROUGHLY) else Fit.DIFFERENT
        step = min(step, Decimal(1))
    rounded, cut = 2 * abs(said - true) <= step, 0 <= abs(true) - abs(said) < step
    return Fit.IMPLIED if said * true >= 0 and (rounded or cut) else Fit.DIFFERENT


def _is_roughly(said: Decimal, true: Decimal, share: Decimal) -> bool:
    return abs(said - true) <= share * abs(true)


def _between_names(stated: str, known: str, style: Style) -> Fit:
    said, true = _parts(stated), _parts(known)
    if not said or not true:
        return Fit.DIFFERENT
    if style.kind is Kind.PERSON:
        return _between_people(" ".join(reversed(said)).split(), " ".join(reversed(true)).split())
    if said == true and stated != unbracketed(stated) and known != unbracketed(known):
        return Fit.NEAR  # The brackets differ, and may tell two things apart.
    if said[0] in true:
        return Fit.IMPLIED if set(said) <= set(true) else Fit.NEAR
    if style.kind is Kind.CODE or _DIGITS.findall(said[0]) != _DIGITS.findall(true[0]):
        return Fit.DIFFERENT
    one, other = ({singular(word) for word in part.split()} - SMALL_WORDS for part in (said[0], true[0]))
    if one == other or _is_misspelt(said[0], true[0]):
        return Fit.IMPLIED
    return Fit.NEAR if one and other and (one < other or other < one) else Fit.DIFFERENT


def _between_people(said: list[str], true: list[str]) -> Fit:
    """A surname stands for the person, as does a shortened given name. Other close names may be theirs."""
    if said[-1] == true[-1] and (len(said) == 1 or set(said) <= set(true)):
        return Fit.IMPLIED
    shared = {word for word in set(said) & set(true) if len(word) > 1}
    rest = [[word for word in name if word not in shared and len(word) > 1] for name in (said, true)]
    if shared and len(rest[0]) == len(rest[1]) == 1:
        short, full = sorted((rest[0][0], rest[1][0]), key=len)
        # "Daniela" is not Daniel.
        if len(short) >= _SHORTEST_SHORTENED and full.startswith(short) and full != f"{short}a":
            return Fit.IMPLIED
        if true[-1] in shared and short[0] == full[0]:
            return Fit.NEAR
    alike = len(shared) >= min(2, len(said), len(true)) or _is_misspelt(" ".join(said), " ".join(true))
    return Fit.NEAR if alike else Fit.DIFFERENT


def _is_misspelt(one: str, other: str) -> bool:
    return len(one) >= _SHORTEST_MISSPELT and is_slip(one, other, frozenset("aeiouy"))


def country_of(key: str) -> str | None:
    """The country that a `text_key` names, or whose people it names."""
    return country_named(key) or wording().peoples.get(singular(key))


def _parts(text: str) -> list[str]:
    keys = (text_key(part).removeprefix("the ") for part in unbracketed(text).split(","))
    return [country_of(key) or key for key in keys if key]
