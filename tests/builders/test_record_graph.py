import json

import pytest

from kgfusion.builders.graph import Entity, Role, Triple
from tests.builders.reading import read, refusal

AMBER = {
    "name": "Amber",
    "address": {"city": "Oslo", "geo": {"lat": 59.9}, "post": {"box": None}},
    "founders": [{"name": "Ida", "born": 1971}],
}


def test_a_record_is_an_entity_with_a_triple_for_each_value():
    graph = read("a.csv", "name,city\nAmber,Oslo\n,Lima\n")
    assert graph.entities == [Entity(0, "Amber")]
    assert graph.triples == [
        Triple(0, "name", "Amber", "line 2", Role.NAME),
        Triple(0, "city", "Oslo", "line 2"),
    ]
    assert (graph.report.records, graph.report.skipped) == (1, {"records with an empty name": 1})


def test_nested_objects_are_linked_and_reached_by_paths():
    graph = read("a.json", json.dumps([AMBER]))
    assert [entity.name for entity in graph.entities] == ["Amber", "", "", "Ida"]
    assert [(t.relation, t.value, t.role, t.link) for t in graph.triples if t.subject == 0] == [
        ("name", "Amber", Role.NAME, None),
        ("address", "Oslo, 59.9", Role.FACT, 1),
        ("address.city", "Oslo", Role.FACT, None),
        ("address.geo", "59.9", Role.FACT, 2),
        ("address.geo.lat", "59.9", Role.FACT, None),
        ("founders", "Ida", Role.FACT, 3),
        ("founders.name", "Ida", Role.PATH, None),
        ("founders.born", "1971", Role.PATH, None),
    ]
    assert ("Ida", "born", "1971") in graph.facts()


def test_identical_nested_objects_are_one_entity():
    graph = read("a.json", json.dumps([AMBER, AMBER | {"name": "Cedar"}]))
    assert graph.names == ["Amber", "Ida", "Cedar"]
    assert ("Cedar", "founders.born", "1971") in graph.facts(Role.PATH)


def test_the_key_overrides_the_inference():
    assert read("a.csv", "name,City\nAmber,Oslo\n", key="CITY").facts() == [("Oslo", "name", "Amber")]
    assert read("a.json", json.dumps([AMBER]), key="address.city").names[0] == "Oslo"


@pytest.mark.parametrize("option", ["key", "source_column"])
def test_an_unknown_field_is_refused_with_the_known_ones(option):
    assert refusal("a.csv", "name,city\nAmber,Oslo\n", **{option: "id"}).endswith(
        "the fields are: name, city"
    )


@pytest.mark.parametrize(
    ("filename", "text", "options"),
    [
        ("a.csv", "source,entity,attribute,value\ns1,Amber,city,Oslo\ns2,Amber,city,Lima\n", {}),
        (
            "a.csv",
            "Object,Subject,Predicate,by\nOslo,Amber,city,s1\nLima,Amber,city,s2\n",
            {"source_column": "by"},
        ),
        ("a.csv", "site,firm,city\ns1,Amber,Oslo\ns2,Amber,Lima\n", {"source_column": "Site", "key": "firm"}),
        (
            "a.jsonl",
            '{"source": "s1", "entity": "Amber", "attribute": "city", "value": "Oslo"}\n'
            '{"value": "Lima", "attribute": "city", "entity": "Amber", "source": "s2"}',
            {},
        ),
    ],
)
def test_one_file_may_hold_many_sources(filename, text, options):
    graph = read(filename, text, **options)
    assert graph.entities == [Entity(0, "Amber")]
    claims = [(t.source, t.relation, t.value) for t in graph.triples if t.role is Role.FACT]
    assert claims == [("s1", "city", "Oslo"), ("s2", "city", "Lima")]


def test_what_is_no_claim_is_counted():
    graph = read("a.csv", "entity,attribute,value,seen\nAmber,city,Oslo,May\nAmber,,Lima,\n")
    assert graph.facts() == [("Amber", "city", "Oslo")]
    assert graph.report.skipped == {
        "values of seen, which is no part of a claim": 1,
        "claims with an empty attribute": 1,
    }
