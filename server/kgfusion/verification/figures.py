"""Finds the dates, amounts and codes in a text. The parsers of `values` say what each means."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from kgfusion.values.style import YEARS
from kgfusion.values.units import POWERS_OF_TEN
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
_MAGNITUDE = "|".join(word for word in POWERS_OF_TEN if len(word) > 3)
_UNIT = (
    r"(?:square |sq\.? ?|cubic )?(?:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))s?"
    r"|miles?|feet|foot|inch(?:es)?|(?:km|cm|mm|m|ft|mi)[2²]?|kms|kgs?|lbs?|g|tons?|tonnes?|acres?|hectares?)"
    r"(?:/[sh]| per (?:second|hour|sec))?|(?:second|minute|hour|day|week|month|year)s?|mins?|kelvins?|mph|kph"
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
    for found in _DATE.finditer(text):
        if moment_of(plain := _FILLERS.sub("", found[0])):
            yield Span(*found.span()), Shape.DATE, plain
    for found in _MINUTES_AND_SECONDS.finditer(text):
        minutes, seconds = (NUMBER_WORDS.get(count, count) for count in found.groups())
        yield Span(*found.span()), Shape.AMOUNT, f"{minutes}:{seconds:0>2}"
    for found in _CODE.finditer(text):
        yield Span(*found.span()), Shape.CODE, found[0]
    for found in _AMOUNT.finditer(text):
        plain = re.sub(r"(?<=\w)-|, | and ", " ", found[0].replace(" per ", "/"))
        plain = " ".join(str(NUMBER_WORDS.get(word, word)) for word in plain.split())
        is_year = len(plain) == 4 and plain.isdecimal() and int(plain) in YEARS
        yield Span(*found.span()), Shape.YEAR if is_year else Shape.AMOUNT, plain
