import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.builders.reading import read, refusal


@pytest.mark.parametrize(
    "text",
    [
        'name,price\nAmber,"1,5"\nCedar,007\n',
        "name;price\r\nAmber;1,5\r\nCedar;007",
        "name\tprice\rAmber\t1,5\rCedar\t007\r",
        "name|price\nAmber|1,5\nCedar|007\n",
        "sep=:\nname:price\nAmber:1,5\nCedar:007\n",
        "Prices, spring\nname;price\nAmber;1,5\nCedar;007\n",
        'name , price\n Amber , "1,5" \n"Cedar" ,007\0\0\n',
        "```csv\nname;price\nAmber;1,5\nCedar;007\n```",
    ],
)
def test_ways_of_saving_one_table(text):
    assert read("a.csv", text).facts() == [("Amber", "price", "1,5"), ("Cedar", "price", "007")]


def test_lists_and_placeholders_stay_as_written():
    graph = read("a.csv", "name,tags\nAmber,a|b|c\nCedar,NA\nDelta,\n")
    assert graph.facts() == [("Amber", "tags", "a|b|c"), ("Cedar", "tags", "NA")]


def test_a_row_is_placed_at_its_first_line():
    graph = read("a.csv", 'name,note\nAmber,"two\nlines"\n\nCedar,x\n')
    assert [(t.value, t.place) for t in graph.triples[1::2]] == [("two\nlines", "line 2"), ("x", "line 5")]


def test_quotes_that_enclose_no_cell_are_text():
    graph = read("a.tsv", 'name\tnote\n"Big" Ida\t5" bolt\nOmar\tx\n')
    assert graph.facts()[0] == ('"Big" Ida', "note", '5" bolt')


@pytest.mark.parametrize("last", ['Cedar,"Li', "Cedar,Li"])
def test_a_cut_off_file_is_refused(last):
    message = refusal("a.csv", f"name,city,year\nAmber,Oslo,1990\n{last}")
    assert message.startswith("line 3: ")
    assert "cut off" in message


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text(' ,;\t|"\nab7é', min_size=1).filter(str.strip), min_size=1), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(values, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "note"), *(("Amber", v) for v in values)])
    graph = read("a.csv", text.getvalue(), encoding="utf-8")
    assert [value for _, _, value in graph.facts()] == [value.strip() for value in values]
