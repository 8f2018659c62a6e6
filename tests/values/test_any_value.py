"""Any text can be read, and a date or a number is the same value however a locale writes it."""

from datetime import date
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from kgfusion.values.grouping import group
from kgfusion.values.lookup import agreement, keys, probe_keys, search_keys, typed
from kgfusion.values.style import Kind, Style, infer_style

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)

PIECES = [
    *["0", "1", "12", "234", "000", "2024", "45323", "1706745600", "01/02/", "9" * 30, "²", "٣", "５", "e99"],
    *["-", "+", ".", ",", ":", "/", ";", " ", "(", ")", "%", "€", "$", "'", "T", "Z", "+19:45", "23:59"],
    *["km", "°C", "dB", "bn", "feb", "set", "Ida", "Berg", "J.", "&#0;", "\n"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=8)
FIELDS = st.sampled_from(["x", "date", "author", "revenue", "zip", "country", "address", "tags"])


@SEEDED
@given(FIELDS, st.lists(TEXTS, min_size=1, max_size=4), st.sampled_from(Kind))
def test_any_text_is_read_and_agrees_with_itself(field, texts, kind):
    for style in (infer_style(field, texts), Style(kind)):
        values = group([(text, style) for text in texts]).values
        assert len({value.key for value in values}) == len(values)
        for text in texts:
            typed(text, style)
            probe_keys(text)
            if keys(text, style):
                assert search_keys(text, style)
                assert agreement(text, text, style)


@SEEDED
@given(
    st.dates(date(1940, 1, 1), date(2039, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d. %m. %Y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"]),
)
def test_a_date_joins_its_iso_form(day, form):
    cells = [(text, Style(Kind.TIME)) for text in (day.strftime(form), day.isoformat())]
    assert [value.key for value in group(cells).values] == [day.isoformat()]


@SEEDED
@given(
    st.integers(-(10**9), 10**9),
    st.sampled_from([0, 1, 2, 4]),
    st.sampled_from([",.", ".,", "\u202f,", "’."]),
)
def test_a_number_joins_its_plain_form(digits, places, marks):
    number = Decimal(digits).scaleb(-places)
    written = f"{number:,f}".translate(str.maketrans(",.", marks))
    assert len(group([(text, Style(Kind.NUMBER)) for text in (written, f"{number:f}")]).values) == 1
