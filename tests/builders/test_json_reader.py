import json

import pytest

from tests.builders.reading import read, refusal

OSLO, LIMA = '{"name": "Oslo", "land": "NO"}', '{"name": "Lima", "land": "PE"}'


@pytest.mark.parametrize(
    "text",
    [
        f"[{OSLO}, null, {LIMA}]",
        f"{OSLO}\n{LIMA}\n",
        f"[[{OSLO}], [{LIMA}]]",
        f'{{"page": 1, "data": {{"cities": [{OSLO}, {LIMA}]}}, "links": {{"next": null}}}}',
        f'{{"meta": {{"title": "All", "by": "Ida"}}, "data": [{OSLO}, {LIMA}]}}',
        f'{{"title": "Cities", "results": [{OSLO}, {LIMA}]}}',
        f'[{{"city": {OSLO}}}, {{"city": {LIMA}}}]',
        f'{{"name": "Cities", "features": [{{"properties": {OSLO}}}, {{"properties": {LIMA}}}]}}',
        '{"Oslo": {"land": "NO"}, "Lima": {"land": "PE"}}',
        '{"meta": {"count": 2}, "cities": {"Oslo": {"land": "NO"}, "Lima": {"land": "PE"}}}',
        '{"title": "Cities", "data": {"Oslo": {"land": "NO"}, "Lima": {"land": "PE"}}}',
        '[["name", "land"], ["Oslo", "NO"], ["Lima", "PE"]]',
        '{"columns": ["name", "land"], "index": [0, 1], "data": [["Oslo", "NO"], ["Lima", "PE"]]}',
        '{"name": {"0": "Oslo", "1": "Lima"}, "land": {"0": "NO", "1": "PE"}}',
        '{"name": ["Oslo", "Lima"], "land": ["NO", "PE"]}',
    ],
)
def test_records_are_found_wherever_they_are_kept(text):
    assert read("a.json", text).facts() == [("Oslo", "land", "NO"), ("Lima", "land", "PE")]


def test_a_document_may_be_one_record():
    graph = read("a.json", '{"company": "Amber", "founders": [{"name": "Ida"}, {"name": "Omar"}]}')
    assert graph.facts() == [("Amber", "founders", "Ida"), ("Amber", "founders", "Omar")]


def test_keys_are_kept():
    assert read("a.json", f'{{"c1": {OSLO}, "c2": {LIMA}}}').facts()[0] == ("Oslo", "key", "c1")
    assert read("a.json", f'{{"north": [{OSLO}], "south": [{LIMA}]}}').facts()[0] == (
        "Oslo",
        "group",
        "north",
    )
    assert read("a.json", '{"Oslo": 7, "Lima": 100, "Rome": 28}').facts()[0] == ("Oslo", "value", "7")


def test_each_list_has_its_own_naming_field():
    graph = read("a.json", f'{{"count": 2, "cities": [{OSLO}], "films": [{{"title": "Low Tide"}}]}}')
    assert (graph.names, graph.report.naming_field) == (["Oslo", "Low Tide"], "name, title")
    assert graph.report.skipped == {"values outside the records": 1}


def test_values_keep_their_spelling():
    spellings = ["1.50", "1e3", "-0", "0.0000001", "9223372036854775809", "true", "NaN"]
    graph = read("a.json", f'[{{"name": "A", "x": [{", ".join(spellings)}, null, ""], "x": " again "}}]')
    assert [value for _, _, value in graph.facts()] == [*spellings, "again"]


def test_a_large_envelope_streams():
    items = [{"name": f"Firm {n}", "note": "é" * 50} for n in range(5000)]
    graph = read("a.json", json.dumps({"name": "All", "firms": items, "count": 5000}))
    assert graph.names == [item["name"] for item in items]
    assert graph.triples[-1].place == "record 5000"


def test_json_lines_are_placed_by_line():
    assert [t.place for t in read("a.jsonl", f"{OSLO}\n\n{LIMA}").triples[::2]] == ["line 1", "line 3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'[{OSLO},\n{{"name": "Li', "line 2: the JSON ends in the middle of a value: the file is cut off"),
        (f"[{OSLO},\n{LIMA}", "line 2: the JSON ends in the middle of a value: the file is cut off"),
        (f"[{OSLO},\n]", "line 2: not valid JSON: expecting value, at ']'"),
        ('[{"name": "\\ud83d"}]', "record 1: the escape \\ud83d is only half of a character"),
    ],
)
def test_broken_json_is_refused(text, message):
    assert refusal("a.json", text) == message


def test_sparql_results_give_their_values():
    row = '{"name": {"type": "literal", "value": "Amber"}, "staff": {"type": "literal", "value": "5"}}'
    document = f'{{"head": {{"vars": ["name", "staff"]}}, "results": {{"bindings": [{row}]}}}}'
    assert read("a.json", document).facts() == [("Amber", "staff", "5")]
