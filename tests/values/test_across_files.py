"""Two files spell one value differently, and a question gets one answer that both bear out."""

import csv
import io

import pytest

from tests.query.stores import Store, word

SAME = [
    ("founded", "01/02/2024", "1 February 2024"),
    ("founded", "01/02/2024", "01.02.2024"),
    ("founded", "45323", "2024-02-01"),
    ("founded", "1706745600", "1 февраля 2024 г."),
    ("staff", "1.234", "1234"),
    ("staff", "1.234", "1,234"),
    ("profit", "(1,234.50)", "-1234.5"),
    ("profit", "1.234,50-", "－１２３４．５"),
    ("price", "12,- €", "EUR 12"),
    ("share", "12,5 %", "0.125"),
    ("zip", "97201.0", "97201"),
    ("phone", "+47 22 33 44 55", "4722334455"),
    ("listed", "WAHR", "true"),
    ("address", "12 Mill Lane\nLeeds\nUK", "12 Mill Lane; Leeds; UK"),
    ("site", "12 Mill Lane; Leeds", "12 Mill Lane, Leeds"),
    ("notes", "Closed on Monday; call ahead", "Closed on Monday, call ahead"),
    ("book", "Frankenstein; or, The Modern Prometheus", "Frankenstein, or the Modern Prometheus"),
]


def claim(case: int, field: str, value: str) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([("name", field), (word(case), value)])
    return text.getvalue()


@pytest.fixture(scope="module")
def spellings(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("spellings")) as store:
        store.add(
            {
                f"{case}-{side}.csv": claim(case, field, value)
                for case, (field, *values) in enumerate(SAME)
                for side, value in enumerate(values)
            }
        )
        yield store


@pytest.mark.parametrize("case", range(len(SAME)), ids=[" = ".join(values) for _, *values in SAME])
def test_spellings_are_fused(spellings, case):
    field, *values = SAME[case]
    result = spellings.ask(word(case), field)
    assert [(answer.value in values, len(answer.evidence)) for answer in result.answers] == [(True, 2)]
    assert not result.rejected


def test_the_spelling_that_leaves_no_doubt_is_shown(spellings):
    assert spellings.values(word(2), "founded") == ["2024-02-01"]
    assert spellings.values(word(4), "staff") == ["1234"]


def test_columns_under_a_heading_answer(tmp_path):
    with Store(tmp_path) as store:
        header = "Firm,Sales,,Address,,Height\n,2023,2024,city,country,m\n"
        store.add({"a.csv": header + "Amber,10,12,Oslo,Norway,7\nCedar,20,22,Lima,Peru,9\n"})
        asked = ("sales 2024", "city", "height")
        assert [store.values("Amber", relation) for relation in asked] == [["12"], ["Oslo"], ["7"]]
