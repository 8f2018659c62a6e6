"""Finds the dates, amounts and codes in a text. The parsers of `values` say what each means."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from kgfusion.values.style import YEARS
from kgfusion.values.units import POWERS_OF_TEN
from kgfusion.verification.bounds import DECADE, LEADING, TRAILING
from kgfusion.verification.comparing import moment_of
from kgfusion.verification.verdicts import Span


class Shape(Enum):
    NAME = auto()
    DATE = auto()
    YEAR = auto()
    """Or an amount that looks like one."""
    AMOUNT = auto()
    CODE = auto()


_NUMBER_WORDS = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
NUMBER_WORDS = {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 2)}
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?(?!\d)"
_DATE = re.compile(
    rf"\b(?:{_DAY}(?: of)? {_MONTH}(?:,? (?:of |in )?\d{{4}})?"
    rf"|{_MONTH},? (?:the )?{_DAY}(?:[,.]? ?(?:of |in )?\d{{4}})?"
    rf"|\d{{4}},? (?:on )?{_MONTH},? {_DAY}|{_MONTH},? (?:of )?\d{{4}}|\d{{4}}[-/]\d\d?[-/]\d\d?"
    r"|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d\d?:\d\d ?[apAP]\.?[mM]\b|\d\d? ?[apAP][mM])(?![\w-])"
)
_FILLERS = re.compile(r"\b(?:the|of|in|on) |(?<=\d)(?:st|nd|rd|th)|[,.](?= )")
_CODE = re.compile(r"(?<![\w.-])(?:[A-Z]{1,5}-?\d[\dA-Z.-]*|\d+(?:-[\dX]+)+|\d+[A-Z]+\d\w*)(?<![.-])(?!\w)")
_ADDRESS = re.compile(r"(?<![\w.+-])\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_BETWEEN, _RANGE_JOINT = re.compile(r"\b[Bb]etween "), re.compile(r" and | to |[-–]")
_MAGNITUDE = "|".join(word for word in POWERS_OF_TEN if len(word) > 3)
_ONE_MAGNITUDE = re.compile(rf"(?<!half )(?<!of )\b(?:a|one) ({_MAGNITUDE})\b")
_UNIT = (
    r"(?:square |sq\.? ?|cubic )?(?:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))s?"
    r"|miles?|feet|foot|inch(?:es)?|(?:km|cm|mm|m|ft|mi)[2²]?|kms|kgs?|lbs?|g|tons?|tonnes?|acres?|hectares?)"
    r"(?:/[sh]| per (?:second|hour|sec))?|(?:second|minute|hour|day|week|month|year)s?|mins?|kelvins?|mph|kph"
    r"|mg|mcg|[µμ]g|micrograms?|m[lL]|oz|ounces?|[KkMGT]B|[kMG]?Hz|[kM]?Wh?|watts?|volts?|mAh|°[CF]"
    r"|percent|dollars|euros|USD|EUR|GBP"
)
_COUNT = rf"(\d+|{'|'.join(NUMBER_WORDS)})"
_MINUTES_AND_SECONDS = re.compile(rf"\b{_COUNT} minutes?,? (?:and )?{_COUNT} seconds?\b")
_AMOUNT = re.compile(
    r"(?<![\w.])(?:(?i:about|around|roughly|approximately|circa|nearly) |~)?"
    r"(?:\d+ ?h(?:ours?|rs?)?,? (?:and )?\d\d? ?m(?:in(?:ute)?s?)?\b|\d+:\d\d(?![\w:])"
    rf"|(?:(?<!\S)[-−])?[$€£¥]?(?:\d+(?:[.,]\d+)*|\b(?:{'|'.join(NUMBER_WORDS)})\b)"
    rf"(?: (?:{_MAGNITUDE})\b|(?:bn|[MBk])\b)?(?:%|[ -]?(?:{_UNIT})(?!\w)| ?\((?:{_UNIT})\)|(?!\w)))"
)


def figures(text: str) -> Iterator[tuple[Span, Shape, str]]:
    """Each with its shape and a spelling that parses. They may overlap."""
    exact = sorted(_exact(text), key=lambda figure: figure[0])
    yield from exact
    for found in DECADE.finditer(text):
        yield Span(*found.span()), Shape.YEAR, found[0]
    leading = {found.end(): found for found in LEADING.finditer(text)}
    ranges = {found.end(): found.start() for found in _BETWEEN.finditer(text)}
    starting = {span.start: (span.end, shape, plain) for span, shape, plain in exact}
    for (start, end), shape, plain in exact:
        if shape is Shape.CODE:
            continue
        if before := leading.get(start):
            yield Span(before.start(), end), shape, before[0] + plain
        elif after := TRAILING.match(text, end):
            yield Span(start, after.end()), shape, plain + after[0]
        elif (joint := _RANGE_JOINT.match(text, end)) and joint.end() in starting:
            last, last_shape, high = starting[joint.end()]
            if start in ranges or (joint[0] != " and " and shape is last_shape is Shape.AMOUNT):
                yield Span(ranges.get(start, start), last), last_shape, f"between {plain} and {high}"


def _exact(text: str) -> Iterator[tuple[Span, Shape, str]]:
    for found in _ADDRESS.finditer(text):
        yield Span(*found.span()), Shape.CODE, found[0]
    for found in _DATE.finditer(text):
        if moment_of(plain := _FILLERS.sub("", found[0])):
            yield Span(*found.span()), Shape.DATE, plain
    for found in _MINUTES_AND_SECONDS.finditer(text):
        minutes, seconds = (NUMBER_WORDS.get(count, count) for count in found.groups())
        yield Span(*found.span()), Shape.AMOUNT, f"{minutes}:{seconds:0>2}"
    for found in _ONE_MAGNITUDE.finditer(text):
        yield Span(*found.span()), Shape.AMOUNT, f"1 {found[1]}"
    for found in _CODE.finditer(text):
        yield Span(*found.span()), Shape.CODE, found[0]
    for found in _AMOUNT.finditer(text):
        plain = re.sub(r"(?<=\w)-|, | and ", " ", found[0].replace(" per ", "/"))
        plain = " ".join(str(NUMBER_WORDS.get(word, word)) for word in plain.split())
        is_year = len(plain) == 4 and plain.isdecimal() and int(plain) in YEARS
        yield Span(*found.span()), Shape.YEAR if is_year else Shape.AMOUNT, plain
