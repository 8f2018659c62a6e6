import datetime
import gzip
import io

import openpyxl
import pytest

from tests.builders.reading import read, refusal


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (datetime.date(2020, 3, 14), "dd/mm/yy", "2020-03-14"),
        (datetime.datetime(2020, 3, 14, 9, 30), "dd/mm/yy hh:mm", "2020-03-14 09:30:00"),
        (datetime.time(9, 30), "hh:mm", "09:30:00"),
        (870, "0000", "0870"),
        (1990.0, "General", "1990"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (1234.567, "#,##0.0", "1234.567"),
        (0.125, "0%", "12.5%"),
        (0.125, "0.0%_);[Red](0.0%)", "12.5%"),
        (12.5, r"0.0\%", "12.5%"),
        (-12.5, '"$"#,##0.00', "-$12.5"),
        (12.5, r"#,##0.00\ [$€-407]", "€12.5"),
        (12, "[$CHF-807] #,##0", "12 CHF"),
        (12, "[$-409]#,##0", "12"),
        (21340001, r"00000\-0000", "02134-0001"),
        (True, "General", "TRUE"),
    ],
)
def test_cells_read_as_they_would_be_typed(value, number_format, text):
    book = workbook(Firms=[["name", "x"], ["Amber", value]])
    book["Firms"]["B2"].number_format = number_format
    assert read("a.xlsx", saved(book)).facts() == [("Amber", "x", text)]


def test_each_sheet_is_a_table_and_notes_are_reported():
    book = workbook(
        Notes=[["Exported in May"], ["Ask Ida"]],
        Firms=[["Our firms"], [], [None, "company", "city"], [None, "Amber", "Oslo"]],
        Blank=[],
        Films=[["year", "title"], [1990, "Low Tide"]],
    )
    graph = read("a.xlsx.gz", gzip.compress(saved(book)))
    assert graph.facts() == [("Amber", "city", "Oslo"), ("Low Tide", "year", "1990")]
    assert (graph.triples[0].place, graph.report.naming_field) == ("Firms row 4", "company, title")
    assert graph.report.skipped == {
        "rows of the sheet Notes, which has one column and is taken for notes": 2,
        "rows above the header": 1,
    }


def test_a_merged_cell_counts_for_each_of_its_rows():
    book = workbook(Firms=[["name", "city"], ["Amber", "Oslo"], ["Cedar"], ["Delta"]])
    book["Firms"].merge_cells("B2:B3")
    assert read("a.xlsx", saved(book)).facts() == [("Amber", "city", "Oslo"), ("Cedar", "city", "Oslo")]


def test_a_formula_without_a_result_is_reported():
    graph = read("a.xlsx", saved(workbook(Firms=[["name", "staff"], ["Amber", "=1+1"]])))
    assert graph.report.skipped == {"formulas saved without a result": 1}


def test_what_is_no_whole_workbook_is_refused():
    assert "cut off" in refusal("a.xlsx", saved(workbook(Firms=[["name"]]))[:-40])
    assert "old .xls" in refusal("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(60))
