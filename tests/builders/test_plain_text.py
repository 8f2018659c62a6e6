import pytest

from kgfusion.builders import formats
from kgfusion.builders.graph import ReadOptions, ReadReport
from kgfusion.builders.upload import Upload
from tests.builders.reading import read, refusal


@pytest.fixture
def is_document(write):
    return lambda text, name="a.txt", **options: formats.is_document(
        name, Upload(write("upload", text), ReadOptions(**options), ReadReport())
    )


@pytest.mark.parametrize(
    "text",
    [
        "name\tcity\nAmber\tOslo\n",
        "name,city\nAmber,Oslo",
        "name, city\nAmber, Oslo\n",
        "name|city\r\nAmber|Oslo\r\n",
        "```csv\nname,city\nAmber,Oslo\n```\n",
        "# Firms\n\n| name | city |\n|:--|---|\n| Amber | Oslo |\n",
        "name | city\n--- | ---\nAmber | Oslo",
        "sep=;\nname;city\nAmber;Oslo\n",
        "Firms, as exported on Monday\n\nname;city;No.\nAmber;Oslo;1\n",
        'name,city,note\nAmber,Oslo,"It is old, and small.\n\nIt is open."\n',
        'name, city, note\nAmber, Oslo, "It is old, and small."\n',
        "name\tcity\tWhy did you move?\nAmber\tOslo\n",
    ],
)
def test_a_table_is_read_as_one(is_document, text):
    assert not is_document(text)
    assert ("Amber", "city", "Oslo") in read("a.txt", text).facts()


def test_a_markdown_cell_keeps_its_bars_and_quotes():
    graph = read(
        "a.md", '| name | note | city |\n|-|-|-|\n| Amber | "a" \\| b | Oslo |\n| Birch | | Lima |\n'
    )
    assert graph.facts() == [
        ("Amber", "note", '"a" | b'),
        ("Amber", "city", "Oslo"),
        ("Birch", "city", "Lima"),
    ]


def test_two_markdown_tables_are_never_read_as_one(is_document):
    text = "|name|city|\n|-|-|\n|Amber|Oslo|\n\n|shop|owner|\n|-|-|\n|Birch|Ida|\n"
    assert is_document(text)
    assert refusal("a.md", text).startswith("line 5: a second table")


def test_a_workbook_saved_as_unicode_text():
    graph = read("a.TXT", "name\tcity\r\nCafé\tOslo\r\n".encode("utf-16"))
    assert (graph.facts(), graph.report.format) == ([("Café", "city", "Oslo")], "Delimited text")


@pytest.mark.parametrize(
    "text",
    [
        "Amber Mills is in Oslo.",
        "Amber Mills, a firm, is old.\nBirch Works, a shop, is new.\n",
        "Oslo, Norway.\nIt is a city, and old.\n",
        "In the spring of 1975, Amber Mills\nmoved to Oslo, where it stayed\n",
        "Amber Mills\n\nIt makes paper, card and ink.\nIt is in Oslo, Norway.\n",
        "Dear Ida,\nAmber Mills has moved,\nand is now in Oslo,\n",
        "\tAmber Mills is in Oslo.\n\tIt makes paper.\n",
        "1.\tAmber Mills is in Oslo.\n2.\tIt makes paper.\n",
        "# Firms\n\n- Amber Mills, in Oslo\n- Birch Works, in Lima\n",
        "Amber Mills is in Oslo.\n" * 9 + "name\tcity\nBirch\tLima\n",
    ],
)
def test_prose_is_a_document(is_document, text):
    assert is_document(text)


def test_a_key_or_a_suffix_says_that_it_is_a_table(is_document):
    assert is_document("name\nAmber\n")
    assert not is_document("name\nAmber\n", key="name")
    assert not is_document("name\nAmber\n", "a.csv")
