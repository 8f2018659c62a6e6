import pytest

from kgfusion.values.quantities import parse_quantity, shows_decimal_comma


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("1,234,567.50", "1234567.5"),
        ("1.234.567,50", "1234567.5"),
        ("1\xa0234\xa0567", "1234567"),
        ("12,34,567", "1234567"),
        ("1'234", "1234"),
        ("1,5", "1.5"),
        ("−0.50", "-0.5"),
        ("1.2 million", "1200000"),
        ("3.4bn", "3400000000"),
        ("1.5e3", "1500"),
        ("$5m", "5000000 usd"),
        ("5 million euros", "5000000 eur"),
        ("EUR 12,50", "12.5 eur"),
        ("about 12 %", "12 %"),
        ("4,120 (2019)", "4120"),
        ("5 km", "5000 m"),
        ("3 km²", "3000000 m**2"),
        ("212 °F", "373.15 K"),
        ("1h 30m", "5400 s"),
        ("5'10\"", "1.778 m"),
        ("40 employees", "40 employees"),
        ("123456789012345678901234567890123", "123456789012345678901234567890123"),
    ],
)
def test_keys(text: str, key: str) -> None:
    quantity = parse_quantity(text)
    assert quantity is not None
    assert quantity.key == key


@pytest.mark.parametrize("text", ["0870", "1.2.3", "12-14", '5" bolt', "A12", "1,23,4", "7 2**9**9", ""])
def test_what_is_not_a_number(text: str) -> None:
    assert parse_quantity(text) is None


def test_the_source_settles_a_lone_separator() -> None:
    assert [q.key for comma in (False, True) if (q := parse_quantity("1,250", comma))] == ["1250", "1.25"]
    assert [shows_decimal_comma(text) for text in ("1,250", "1,25", "1.25")] == [None, True, False]


def test_m_is_metres_unless_the_field_counts_millions() -> None:
    assert [q.key for m in (False, True) if (q := parse_quantity("5m", millions=m))] == ["5 m", "5000000"]
