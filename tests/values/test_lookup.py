from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest

from kgfusion.values.lookup import agreement, keys, probe_keys, search_keys, typed
from kgfusion.values.style import Kind, Style


@pytest.mark.parametrize(
    ("stated", "stored", "style"),
    [
        ("Mei Lund", "Reyes, Omar; Lund, Mei T.", Style(Kind.PERSON)),
        ("M. Lund", "Mei Lund", Style(Kind.PERSON)),
        ("Mei Lund", "Lund, M.", Style(Kind.PERSON)),
        ("Mei Lund", "tove reyes mei lund", Style(Kind.PERSON)),
        ("Mei Karin Lund", "Mei Lund", Style(Kind.PERSON)),
        ("Ida Berg", "Berg, Ida", Style()),
        ("science fiction", "Drama|Science-Fiction", Style()),
        ("1.2 million", "1.200.000", Style(Kind.NUMBER, decimal_comma=True)),
        ("1.250", "1,25", Style(Kind.NUMBER, decimal_comma=True)),
        ("5000 m", "5 km", Style(Kind.NUMBER)),
        ("120", "120 min", Style(Kind.NUMBER)),
        ("3 April 2020", "03/04/2020", Style(Kind.TIME, day_first=True)),
        ("2020", "2020-04-03", Style(Kind.TIME)),
        ("5:05 pm", "2020-04-03 17:05", Style(Kind.TIME)),
        ("Germany", "DEU", Style(Kind.COUNTRY)),
        ("de", "Germany", Style(Kind.COUNTRY)),
        ("9780306406157", "0-306-40615-2", Style(Kind.CODE)),
        ("true", "Y", Style(Kind.BOOLEAN)),
    ],
)
def test_a_users_spelling_finds_the_stored_value(stated: str, stored: str, style: Style) -> None:
    assert probe_keys(stated) & search_keys(stored, style)
    assert agreement(stated, stored, style)


@pytest.mark.parametrize(
    ("stated", "stored", "style"),
    [
        ("Mona Lund", "Mei Lund", Style(Kind.PERSON)),
        ("Mei Lund and Ida Berg", "Mei Lund", Style(Kind.PERSON)),
        ("4 March 2020", "03/04/2020", Style(Kind.TIME, day_first=True)),
        ("1201", "1200", Style(Kind.NUMBER)),
        ("Unknown", "Unknown", Style()),
    ],
)
def test_disagreement(stated: str, stored: str, style: Style) -> None:
    assert not agreement(stated, stored, style)


def test_keys_agree_across_styles() -> None:
    assert keys("Reyes, Omar T.; Lund, Mei", Style(Kind.PERSON)) == ("omar reyes", "lund mei")
    assert keys("Mei Lund", Style()) == ("lund mei",)
    assert keys("Jun 23 5:05pm", Style(Kind.TIME)) == keys("1984-06-23 17:05", Style()) == ("17:05",)
    assert keys("n/a", Style()) == ()


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("9223372036854775809", Kind.NUMBER, Decimal(9223372036854775809)),
        ("5 km", Kind.NUMBER, Decimal(5000)),
        ("1984", Kind.TIME, Decimal(1984)),
        ("23 June 1984", Kind.TIME, date(1984, 6, 23)),
        ("1984-06-23T17:05Z", Kind.TIME, datetime(1984, 6, 23, 17, 5, tzinfo=UTC)),
        ("5:05 pm", Kind.TIME, time(17, 5)),
        ("no", Kind.BOOLEAN, False),
        ("17", Kind.CODE, Decimal(17)),
        ("0870", Kind.CODE, None),
        ("1; 2", Kind.NUMBER, None),
        ("Oslo", Kind.TEXT, None),
    ],
)
def test_typed(text: str, kind: Kind, value: object) -> None:
    assert typed(text, Style(kind)) == value


def test_a_stated_number_does_not_settle_a_decimal_mark() -> None:
    assert not agreement("1.25", "1,250", Style(Kind.NUMBER))
    assert agreement("1250", "1,250", Style(Kind.NUMBER))
