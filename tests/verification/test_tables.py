import json

import pytest

from kgfusion.client import Client, ServiceError
from kgfusion.client.verification import table
from kgfusion.v1 import verification_pb2 as pb

MARKDOWN = """Here you are:

| # | Film | Director | Year |
|--:|:--|---|---|
| 1 | **Harbor Lights** | Tomas Eklund | 1998 |
| 2 | Low Tide | | 1971 |
| 3 | Silent Moon | Bo Lund | N/A |
"""


def test_markdown_is_checked_corrected_and_filled(films: Client) -> None:
    response = films.verify(table(MARKDOWN))
    assert [(claim.cell.row, claim.cell.column, claim.verdict) for claim in response.claims] == [
        (1, "Director", pb.VERDICT_REFUTED),
        (1, "Year", pb.VERDICT_SUPPORTED),
        (2, "Year", pb.VERDICT_SUPPORTED),
        (3, "Director", pb.VERDICT_UNKNOWN),
    ]
    assert [(claim.cell.row, claim.correction) for claim in response.filled] == [(2, ["Ida Berg"])]
    assert response.corrected == MARKDOWN.replace("Tomas Eklund", "Maren Okafor").replace(
        "| |", "| Ida Berg |"
    )


def test_csv_keeps_its_separator_and_finds_its_key(films: Client) -> None:
    response = films.verify(table("year;title;writer\r\n2005;The Glass Orchard;Bo Lund"))
    assert response.corrected == 'year;title;writer\r\n2006;The Glass Orchard;"Priya Raman; Jonas Whitlock"'


def test_json_keeps_its_shape_and_types(films: Client) -> None:
    rows = [
        {"name": "Winter Ferry", "year": 2012, "writers": ["Bo Lund"]},
        {"name": "Copper Sunday", "year": None, "writers": []},
    ]
    assert json.loads(films.verify(table(json.dumps({"films": rows}))).corrected)["films"] == [
        {"name": "Winter Ferry", "year": 2011, "writers": ["Lucia Ferrante"]},
        {"name": "Copper Sunday", "year": 1987, "writers": ["Odile Renard"]},
    ]


@pytest.mark.parametrize(
    ("writers", "verdict"),
    [
        ("Jonas Whitlock and Priya Raman", pb.VERDICT_SUPPORTED),
        ("Priya Raman", pb.VERDICT_SUPPORTED),
        ("Priya Raman, Jonas Whitlock, Bo Lund", pb.VERDICT_UNKNOWN),
        ("Bo Lund", pb.VERDICT_REFUTED),
    ],
)
def test_a_list_in_a_cell(films: Client, writers: str, verdict: int) -> None:
    [claim] = films.verify(table([{"film": "The Glass Orchard", "writers": writers}])).claims
    assert claim.verdict == verdict


def test_nothing_doubtful_is_filled(films: Client) -> None:
    response = films.verify(table("title,runtime\nPaper Kites,\nLow Tide,\n"))
    assert (response.verdict, list(response.filled)) == (pb.VERDICT_UNKNOWN, [])


def test_a_table_of_triples(films: Client) -> None:
    response = films.verify(table("subject,predicate,object\nWinter Ferry,year,2012\n"))
    assert response.corrected.endswith("Winter Ferry,year,2011\n")


def test_a_sources_text_stays_text_in_the_copy(films: Client) -> None:
    own = {"odd": [{"title": "Silent Moon", "motto": "=HYPERLINK(1)", "logo": "![x](y)"}]}
    assert ",'=HYPERLINK(1)" in films.verify(table("title,motto\nSilent Moon,\n"), own_sources=own).corrected
    markdown = table("|title|logo|\n|-|-|\n|Silent Moon||")
    assert r"!\[x\](y)" in films.verify(markdown, own_sources=own).corrected


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        (table("title,year\nLow Tide,1971\n", key="film"), "no column 'film'"),
        (table("[1, 2]"), "array of objects"),
        (table('[{"title": '), "not valid JSON"),
        (table("title\nLow Tide\n"), "at least one of values"),
        (table("no table", format="markdown"), "no Markdown table"),
        (table("title,year\n" + "Low Tide,1971\n" * 5001), "10,000 triples or cells"),
    ],
)
def test_refusals(films: Client, stated: pb.StatedTable, message: str) -> None:
    with pytest.raises(ServiceError, match=message):
        films.verify(stated)
