"""Numbers as people write them: separators, currencies, magnitudes and units. Never through a float."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from kgfusion.values.text import decoded
from kgfusion.values.units import CURRENCIES, POWERS_OF_TEN, conversion

_LONGEST = 80  # Longer digit strings are identifiers, and are compared as text.
_EXACT = Context(prec=2 * _LONGEST)
_CONVERTED = Context(prec=12)  # Enough to tell measurements apart, and to hide a factor's repeating decimal.
_NUMBER = re.compile(
    r"(?:(?:~|≈|about|approx\.?|ca\.|circa) ?)?(?P<sign>[-+−])?"
    r"(?:(?P<currency>[A-Za-z]{0,2}[$€£¥₹₩₽]|[A-Za-z]{3}|Rs)\.? ?)?(?P<late_sign>[-−])?"
    r"(?P<digits>\d+(?:[.,'’]\d+| \d{3}(?!\d))*|\.\d+)(?:[eE](?P<exponent>[-+]?\d{1,2}))?"
    r"(?P<gap> ?)(?P<rest>[^\d\s.,:;/+(-][^\s,;(]{0,19}(?: [^\s,;(]{1,20}){0,2})?",
    re.ASCII,
)
_UNIT = re.compile(r"""[%"']|°?[^\W\d_]+[23]?(?:[ /][^\W\d_]+[23]?)?""")
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:[,'’ ]\d{3})+|(?:,\d\d)+,\d{3}))(?:\.\d+)?")
_WITH_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?")
_BOTH_WAYS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_SEPARATORS = str.maketrans("", "", ",'’ ")
_BARE = re.compile(r"[0-9.,]+")
# Full-width, Arabic, Persian and Devanagari digits, with their marks.
_TO_ASCII = str.maketrans(
    {chr(zero + digit): str(digit) for zero in (0xFF10, 0x0660, 0x06F0, 0x0966) for digit in range(10)}
    | dict(zip("．，－％￥\u066b\u066c", ".,-%¥.,", strict=True))
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_UNITS_TOO = frozenset({"m", "mm", "t", "T", "b", "mil"})  # Magnitudes only among sums and counts.
_REMARK = re.compile(r"(?<=[^\s$€£¥]) ?(?:\([^()]*\)|\[[^][]*\])$")
# Amounts as ledgers write them: (1,234.50) and 1234.50- are negative, and 12,- has no cents.
_LEDGER_FORMS = (
    (re.compile(r"([$€£¥]?) ?\((?=.*(?:[$€£¥%]|\d[.,]\d))([$€£¥]?\d[\d.,]*(?: ?[€%])?)\)"), r"-\1\2"),
    (re.compile(r"(\d[\d.,]*[.,]\d\d?)-"), r"-\1"),
    (re.compile(r"(\D{0,4}\d[\d.'’ ]*)[.,][-–—]{1,2}( ?\D{0,4})"), r"\1\2"),
    (re.compile(r"–(\d.*)"), r"-\1"),
)
# Measures written in two units, each with the smaller unit and how many of it make the larger.
_MIXED = (
    (re.compile(r"(\d+) ?h(?:rs?|ours?)?,? ?(\d\d?) ?m(?:ins?|inutes?)?\.?"), "min", 60),
    (re.compile(r"""(\d+) ?(?:ft|feet|') ?(\d\d?) ?(?:in|inches|")\.?"""), "inch", 12),
)


class Quantity(NamedTuple):
    """`amount` is in `unit` (SI, a currency code or ""); `figure` is the number before conversion.

    `step` is the place value of the last digit that looks significant, in `unit`.
    """

    amount: Decimal
    unit: str
    figure: Decimal
    step: Decimal

    @property
    def key(self) -> str:
        return f"{plain_number(self.amount)} {self.unit}".rstrip()


def plain_number(number: Decimal) -> str:
    """Digits with no exponent and no trailing zeros after the point."""
    return f"{number.normalize(_EXACT):f}" if number else "0"


def parse_quantity(
    text: str, decimal_comma: bool | None = None, *, units: bool = True, millions: bool = False
) -> Quantity | None:
    """The quantity that the whole text states.

    Without `units`, "5 km" and "44B" are not numbers. With `millions`, "5m" is not five metres.
    """
    found = _match(_REMARK.sub("", text) if units and len(text) <= _LONGEST else text)
    number = _number(found["digits"], decimal_comma) if found else None
    if found is None or number is None:
        return None
    if found["exponent"] and found["exponent"][0].isdigit() and not units:
        return None  # "12E4" is as likely a seat or a part.
    currency = CURRENCIES.get((found["currency"] or "").lower(), "")
    if found["currency"] and not currency:
        return None
    rest = (found["rest"] or "").removesuffix(".").split()
    if rest and rest[-1].lower() in CURRENCIES:
        currency = CURRENCIES[rest.pop().lower()]
    power = int(found["exponent"] or 0)
    if rest and rest[0].lower() in POWERS_OF_TEN and (currency or millions or rest[0] not in _UNITS_TOO):
        if len(rest[0]) == 1 and not (units or currency):
            return None
        power += POWERS_OF_TEN[rest.pop(0).lower()]
    step = _step(number).scaleb(power)
    number = number.scaleb(power, _EXACT)
    if (found["sign"] or found["late_sign"] or "+") != "+":
        number = number.copy_negate()
    unit = " ".join(rest)
    if not unit:
        return Quantity(number, currency, number, step)
    if unit in ("%", "percent", "per cent"):
        return Quantity(number, "%", number, step)
    if currency or not units or not _UNIT.fullmatch(unit):
        return None
    if known := conversion(unit):
        amount = _CONVERTED.plus(number * known.factor + known.offset)
        return Quantity(amount, known.base, number, step * known.factor)
    return Quantity(number, unit.casefold(), number, step) if found["gap"] else None


def reads_both_ways(text: str) -> bool:
    """Whether a number's only mark could be decimal or could group thousands."""
    return _BOTH_WAYS.search(text) is not None


def looks_numeric(text: str) -> bool:
    """A cheap test that every quantity passes, and that loads no table of units."""
    return _match(text) is not None


def shows_decimal_comma(text: str) -> bool | None:
    """True for "1,5" and "1.234.567", False for "1.5", None where the text could be read both ways."""
    found = _match(text)
    if found is None:
        return None
    point, comma = (bool(form.fullmatch(found["digits"])) for form in (_WITH_POINT, _WITH_COMMA))
    return None if point == comma else comma


def shows_magnitude(text: str) -> bool:
    """Whether the text has a currency or a magnitude that could be no unit, such as "bn"."""
    found = _match(text)
    if found is None:
        return False
    word = (found["rest"] or "").split(" ")[0]
    return bool(found["currency"]) or (word.lower() in POWERS_OF_TEN and word not in _UNITS_TOO)


def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    text = " ".join(decoded(text).split())
    if bare := _BARE.fullmatch(text) and _NUMBER.fullmatch(text):
        return bare
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    for form, plain in _LEDGER_FORMS:
        if entry := form.fullmatch(text):
            text = entry.expand(plain)
    for form, unit, ratio in _MIXED:
        if mixed := form.fullmatch(text):
            text = f"{int(mixed[1]) * ratio + int(mixed[2])} {unit}"
    return _NUMBER.fullmatch(text)


def _number(digits: str, decimal_comma: bool | None) -> Decimal | None:
    if digits[0] == "0" and digits[1:2].isdigit():
        return None
    point = _WITH_POINT.fullmatch(digits)
    if (decimal_comma or not point) and _WITH_COMMA.fullmatch(digits):
        digits = digits.translate(_SWAP_MARKS)
    elif not point:
        return None
    return Decimal(digits.translate(_SEPARATORS))


def _step(number: Decimal) -> Decimal:
    """Trailing zeros are taken for rounding, though two digits always count: 1,000 is 950 to 1,050."""
    last = int(number.normalize(_EXACT).as_tuple().exponent)
    return Decimal(1).scaleb(min(last, max(number.adjusted() - 1, 0)))
