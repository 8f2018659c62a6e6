"""How far claiming one value bears out another: near numbers and times, and a part for its whole."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from kgfusion.values.moments import Moment, may_coincide
from kgfusion.values.quantities import Quantity
from kgfusion.values.reading import Reading, read
from kgfusion.values.style import YEARS, Kind, Style

Support = dict[tuple[int, int], float]
_T = TypeVar("_T")

VAGUER = 0.5  # A region for a town in it, a year for a day in it: true of other values as well.
_SHORTER = 0.8  # "Portland" for "Portland, Oregon", 1.2 million for 1,234,567: hardly a disagreement.
_NEAREST = 0.7  # For the smallest difference. It falls in a line to nothing at the limits below.
_NEAR_SHARE = 0.03  # Counts and measurements taken at different times differ by about this.
_NEAR_MINUTES = 10  # Clocks, and ways of timing one event, differ by about this.
_SMALLEST_AMOUNT = 100  # Smaller whole numbers are ranks, labels and exact counts.
_NEIGHBOURS = 6  # Values compared on each side in sorted order. Keeps the result sparse.
_MOST_PARTS = 4  # "District, town, region, country". More commas than that are prose.
_QUALIFIER = re.compile(r" [-–] |: ")


def support_among(values: Sequence[Reading]) -> Support:
    """The support between values, each given by one reading, as {(claimed, true): degree}."""
    support: Support = {}
    quantities = [(v.meaning, i) for i, v in enumerate(values) if isinstance(v.meaning, Quantity)]
    amounts = sorted(
        (pair for pair in quantities if _is_amount(pair[0])), key=lambda p: (p[0].unit, p[0].amount)
    )
    for (a, i), (b, j) in _neighbours(amounts):
        if a.unit == b.unit:
            support[i, j], support[j, i] = _between_amounts(a, b)
    times = [
        (v.meaning, i) for i, v in enumerate(values) if isinstance(v.meaning, Moment) and v.meaning.clock
    ]
    for (x, i), (y, j) in _neighbours(sorted(times, key=lambda pair: (pair[0].minute, pair[0].key))):
        support[i, j] = support[j, i] = _between_times(x, y)
    support |= _between_parts(values)
    return {pair: degree for pair, degree in support.items() if degree > 0}


def _neighbours(ordered: Sequence[_T]) -> Iterator[tuple[_T, _T]]:
    for place, first in enumerate(ordered, start=1):
        for second in ordered[place : place + _NEIGHBOURS]:
            yield first, second


def _is_amount(quantity: Quantity) -> bool:
    amount = quantity.amount
    if quantity.unit or amount != int(amount):
        return True
    return abs(amount) >= _SMALLEST_AMOUNT and int(amount) not in YEARS


def _between_amounts(low: Quantity, high: Quantity) -> tuple[float, float]:
    """How far the lower bears out the higher, and the reverse."""
    gap = high.amount - low.amount
    if not gap:
        return _NEAREST, _NEAREST
    near = _NEAREST * (1 - float(gap / max(-low.amount, high.amount)) / _NEAR_SHARE)
    if low.step == high.step or 2 * gap > max(low.step, high.step):
        return near, near
    return (_SHORTER, near) if low.step > high.step else (near, _SHORTER)


def _between_times(a: Moment, b: Moment) -> float:
    gap = abs((a.minute or 0) - (b.minute or 0))
    if gap > _NEAR_MINUTES or not may_coincide(
        Moment(*a[:3], offset=a.offset), Moment(*b[:3], offset=b.offset)
    ):
        return 0.0
    return _NEAREST * (1 - gap / (_NEAR_MINUTES + 1))


def _between_parts(values: Sequence[Reading]) -> Support:
    support: Support = {}
    places = {value.key: i for i, value in enumerate(values)}

    def place_of(text: str, kind: Kind) -> int | None:
        found = read(text, Style(kind))
        return places.get(found[0].key) if len(found) == 1 else None

    for whole, value in enumerate(values):
        if value.kind is Kind.TEXT and 0 < value.text.count(",") < _MOST_PARTS:
            parts = value.text.split(",")
            for end in range(1, len(parts)):
                for text in (parts[end], ",".join(parts[end:])):
                    if (region := place_of(text, Kind.TEXT)) is not None:
                        support[region, whole] = VAGUER
                if (head := place_of(",".join(parts[:end]), Kind.TEXT)) is not None:
                    support[head, whole], support[whole, head] = _SHORTER, VAGUER
        elif value.kind is Kind.CODE and len(parts := _QUALIFIER.split(value.text)) > 1:
            code = place_of(parts[-1], Kind.CODE)  # "Hall 2 - B7" states B7, and says where it is.
            if code is not None:
                support[whole, code] = _SHORTER
    return {(claimed, true): degree for (claimed, true), degree in support.items() if claimed != true}
