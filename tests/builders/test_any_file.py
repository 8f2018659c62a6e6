"""Whatever a file holds, it is read or it is refused with a cause."""

import csv
import io
import json
from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from kgfusion.builders.graph import ReadError
from tests.builders.reading import read

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)

WORDS = st.sampled_from(
    [
        *[
            "",
            "",
            "name",
            "Name",
            "title",
            "value",
            "data",
            "items",
            "type",
            "columns",
            "0",
            "2023",
            "2024",
            "1.5",
        ],
        *[
            "Amber",
            "Oslo",
            "Total",
            "---",
            "(2 rows)",
            "#",
            "a:",
            "entity",
            "attribute",
            "literal",
            "@context",
        ],
        *["@id", "@value", "é", '"', "a\nb", " ", "\0"],
    ]
)
DOCUMENTS = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(0, 3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=16,
)
TAGS = st.sampled_from(["name", "item", "items", "field", "p", "b", "Oslo", "Lima", "meta"])
ELEMENTS = st.recursive(
    st.sampled_from(["", "Amber", "7"]),
    lambda inner: st.builds(
        lambda tag, attribute, parts: f"<{tag}{attribute}>{''.join(parts)}</{tag}>",
        TAGS,
        st.sampled_from(["", "", ' name="a"', ' value="1"', ' key="k" value=""']),
        st.lists(inner, max_size=4),
    ),
    max_leaves=16,
)
SAMPLES = {
    "a.csv": b'name;city\r\n"Amber; Mills";Troms\xc3\xb8\r\nCedar;Lima\r\n',
    "a.txt": b"| name | city |\n|---|---|\n| Amber | Oslo |\n",
    "a.json": b'{"data": [{"name": "Amber", "tags": ["a", {"b": 1e3}]}]}',
    "a.jsonld": b'{"@context": {"@vocab": "http://example.org/"}, "@id": "a", "size": 1.5}',
    "a.xml": b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "x">]><a><b name="&e;"><c>1</c></b></a>',
    "a.ttl": b'@prefix : <http://example.org/> . :a :name "Amber"@en ; :b [ :c ( 1 2.5 ) ] .',
}


def read_or_refuse(filename, content):
    with suppress(ReadError):
        graph = read(filename, content)
        assert all(triple.relation for triple in graph.triples)


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@SEEDED
@given(st.lists(st.lists(WORDS, max_size=4), max_size=6))
def test_any_grid(rows):
    read_or_refuse("a.csv", as_csv(rows))
    read_or_refuse("a.json", json.dumps(rows))


@SEEDED
@given(DOCUMENTS, st.sampled_from(["a.json", "a.jsonl", "a.jsonld"]))
@example({"": ""}, "a.jsonld")
def test_any_json(document, filename):
    read_or_refuse(filename, json.dumps(document))


@SEEDED
@given(st.lists(ELEMENTS, max_size=4))
def test_any_xml(elements):
    read_or_refuse("a.xml", f"<root>{''.join(elements)}</root>")


@SEEDED
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 90), st.integers(0, 9), st.binary(max_size=3))
def test_any_damage(filename, start, length, inserted):
    whole = SAMPLES[filename]
    read_or_refuse(filename, whole[:start] + inserted + whole[start + length :])


@SEEDED
@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_every_cell_under_a_plain_header_is_kept(cells, separator):
    rows = [(f"Firm {number}", *pair) for number, pair in enumerate(cells)]
    graph = read("a.csv", as_csv([("name", "city", "staff"), *rows], separator), encoding="utf-8")
    given = [
        (name, field, value.strip(" \0"))
        for name, *values in rows
        for field, value in zip(("city", "staff"), values, strict=True)
    ]
    assert graph.facts() == [fact for fact in given if fact[2]]
