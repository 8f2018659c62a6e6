"""Currencies, magnitudes and physical units, by the names that sources give them."""

from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pint import UnitRegistry

CURRENCIES = {
    name: names.split()[0]
    for names in (
        "usd $ us$ dollar dollars", "eur € euro euros", "gbp £", "jpy ¥ yen", "inr ₹ rs rupees", "krw ₩",
        "cny rmb yuan", "cad c$ ca$", "aud a$ au$", "brl r$", "hkd hk$", "nzd nz$", "sgd s$", "rub ₽",
        "chf", "sek", "nok", "dkk", "pln", "czk", "mxn", "zar",
    )
    for name in names.split()
}  # fmt: skip
POWERS_OF_TEN = {
    name: power
    for power, names in {
        3: "k thousand",
        5: "lakh",
        6: "m mm mn mio mil mln million millions millionen",
        7: "crore",
        9: "b bn bln mrd billion billions milliarden",
        12: "t tn trillion",
    }.items()
    for name in names.split()
}
# Spellings that pint lacks or reads as something else.
_PINT_NAMES = {
    "km2": "km²", "m2": "m²", "m3": "m³", "sq km": "km²", "sq m": "m²", "sq mi": "mi²", "sq ft": "ft²",
    "kph": "km/h", "kmh": "km/h", '"': "inch", "'": "foot", "kb": "kB", "mb": "MB", "gb": "GB", "tb": "TB",
    "kg": "kg", "km": "km", "cm": "cm", "min": "minute", "mins": "minute",
}  # fmt: skip


class Conversion(NamedTuple):
    """An amount in some unit is `amount * factor + offset` in the SI unit `base`."""

    base: str
    factor: Decimal
    offset: Decimal


@lru_cache(maxsize=1024)
def conversion(unit: str) -> Conversion | None:
    """How to convert from the unit, or None if it names none."""
    registry = _registry()
    for name in (_PINT_NAMES.get(unit.lower(), unit), unit.lower()):
        try:
            zero, one = (registry.Quantity(Decimal(n), name).to_base_units() for n in (0, 1))
        except Exception:  # pint evaluates the name as an expression, which can fail in any of Python's ways.
            continue
        base = f"{one.units:~C}"
        return (
            Conversion(base, Decimal(one.magnitude - zero.magnitude), Decimal(zero.magnitude))
            if base
            else None
        )
    return None


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Decimal)
