import json

import pytest


@pytest.fixture
def run(kgfusion, cinema):
    return lambda *arguments: kgfusion(*arguments, "--server", cinema.address)


def test_query_prints_a_table_with_veracity_and_sources(run):
    header, row = run("query", 'SELECT ?r ?v { "Heat" ?r ?v FILTER(?r = :director) }').out.splitlines()
    assert header.split() == ["?r", "?v", "veracity", "from"]
    assert row.startswith(":director  Michael Mann  0.")
    assert row.endswith("a, b")


def test_query_prints_the_w3c_formats(run):
    query = 'SELECT ?y { "Heat" :year ?y }'
    assert (
        json.loads(run("query", query, "--format", "json").out)["results"]["bindings"][0]["y"]["value"]
        == "1995"
    )
    assert run("query", query, "--format", "csv").out == "y\r\n1995\r\n"
    assert json.loads(run("query", "ASK {}", "--format", "json").out) == {"head": {}, "boolean": True}
    assert "only CONSTRUCT" in run("query", query, "--format", "turtle").err


def test_no_result_is_a_success_with_a_note(run):
    code, out, err = run("query", 'SELECT ?y { "Heat" :colour ?y }')
    assert (code, out) == (0, "No results.\n")
    assert "no relation means 'colour'" in err


def test_export_takes_its_format_from_the_suffix(run, tmp_path):
    assert run("export", "-o", tmp_path / "all.jsonl").out.startswith("wrote 8 entities")
    assert run("export", "-o", "-", "--format", "jsonl").out == (tmp_path / "all.jsonl").read_text()
    assert run("export", "-o", tmp_path / "all.pdf").code == 2
    assert "Cannot write" in run("export", "-o", tmp_path / "missing" / "all.csv").err
