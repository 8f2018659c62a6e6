import pytest

from kgfusion.builders import formats
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.tables import Row
from tests.builders.reading import read, refusal

TABLE = "firm,city,staff\nAmber,Oslo,12\nCedar,Lima,30\n"


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Firms 2026,,\n,,\n" + TABLE, {"rows above the header": 1}),
        ("# made by hand, in May\nExported:,2026-05-01\n" + TABLE, {"rows above the header": 2}),
        ("\n\n" + TABLE.replace("\n", "\n,,\n"), {}),
        (TABLE.replace("Cedar", "firm,city,staff\nCedar"), {"repeats of the header": 1}),
        (TABLE + "Total,,42\n", {"rows of totals": 1}),
        (TABLE.replace("12", "12,,"), {}),
        (TABLE.replace("Amber", "----,----,-----\nAmber") + "\n(2 rows affected)\n", {"rows of totals": 1}),
        (TABLE.replace("12", '="12"'), {}),
    ],
)
def test_rows_that_are_not_data(text, skipped):
    graph = read("a.csv", text)
    assert (graph.names, graph.facts()) == (["Amber", "Cedar"], read("a.csv", TABLE).facts())
    assert graph.report.skipped == skipped


def test_a_company_may_be_called_total():
    assert read("a.csv", TABLE + "Total,Paris,42\n").names[-1] == "Total"


def test_blank_and_repeated_headers_and_short_rows_lose_nothing():
    graph = read("a.csv", "name,,tag,tag\nAmber,x,a,b\nCedar,y\n")
    assert [fact[1:] for fact in graph.facts()] == [
        ("column 2", "x"),
        ("tag", "a"),
        ("tag", "b"),
        ("column 2", "y"),
    ]


def test_a_row_longer_than_the_header_is_refused():
    assert refusal("a.csv", TABLE + "Delta, Inc,Rome,7\n").startswith(
        "line 4: the row has 4 cells and the header 3"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Amber,Oslo,1990\nCedar,Lima,1985\nDelta,Rome,2001\n",
        "Amber,Oslo,5\nCedar,Lima,1200\nDelta,Rome,33\n",
        "Amber,Oslo,Norway\nCedar,Lima,Peru\nDelta,Bergen,Norway\n",
        "Ida Berg,ida@example.org\nMei Lund,mei@example.org\n",
    ],
)
def test_a_table_without_a_header_is_refused(text):
    assert "add a header row" in refusal("a.csv", text)


@pytest.mark.parametrize(
    ("header", "relations"),
    [
        ("Firm,Sales,,Staff\n,2023,2024,", ["Sales.2023", "Sales.2024", "Staff"]),
        ("Firm,Sales,,Staff\nFirm,home,abroad,all", ["Sales.home", "Sales.abroad", "Staff (all)"]),
        (",Sales,,Staff\nname,home,abroad,all", ["Sales.home", "Sales.abroad", "Staff (all)"]),
        (",Sales,,Staff,\nname,2023,2024,2023,2024", ["Sales.2023", "Sales.2024", "Staff.2023"]),
        ("name,height,mass,doors\n,m,[kg],", ["height (m)", "mass (kg)", "doors"]),
    ],
)
def test_a_header_may_have_two_rows(header, relations):
    graph = read("a.csv", header + "\nAmber,10,12,5\nCedar,20,22,7\n")
    assert graph.names == ["Amber", "Cedar"]
    assert [fact[1:] for fact in graph.facts()[:3]] == list(zip(relations, ["10", "12", "5"], strict=True))


def test_a_first_row_of_placeholders_is_no_header():
    assert read("a.csv", "name,staff,sales\nAmber,n/a,unknown\nCedar,20,22\nDelta,1,2\n").names[0] == "Amber"


def test_a_second_table_is_refused():
    assert refusal("a.csv", TABLE + "\ntitle,year\nLow Tide,1990\n").startswith("line 5: a second table")


def test_years_may_be_headers():
    assert read("a.csv", "land,2019,2020\nPeru,1200,1300\n").facts()[0] == ("Peru", "2019", "1200")


def test_tables_can_be_read_without_making_a_graph(tmp_path):
    path = tmp_path / "upload"
    path.write_text("name,,city\nAmber\n")
    tables = formats.read_tables(path, "a.csv", ReadOptions(), ReadReport())
    assert [(table.header, list(table.rows)) for table in tables] == [
        (["name", "column 2", "city"], [Row(["Amber", "", ""], "line 2")])
    ]
    with pytest.raises(ReadError, match="a table is needed"):
        formats.read_tables(path, "a.json", ReadOptions(), ReadReport())


@pytest.mark.parametrize("header", ["Region,Men,5", "Region,0-14,15-64", "Region,1,2"])
def test_figures_may_name_columns(header):
    assert read("a.csv", header + "\nNorth,1200,1300\nSouth,1400,1500\n").names == ["North", "South"]
