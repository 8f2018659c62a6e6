from kgfusion.builders.graph import Entity, Role
from tests.builders.reading import read, refusal

PREFIXES = """@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def test_the_english_label_names_and_the_others_are_aliases():
    graph = read(
        "a.ttl", PREFIXES + ':x :in :c . :c rdfs:label "Wien"@de, "Vienna"@en ; skos:altLabel "VIE" .'
    )
    assert graph.entities[1] == Entity(1, "Vienna", "http://example.org/c", ("Wien", "VIE"))
    assert [(t.value, t.link, t.datatype, t.role) for t in graph.triples] == [
        ("Vienna", 1, "", Role.FACT),
        ("Wien", None, "@de", Role.NAME),
        ("Vienna", None, "@en", Role.NAME),
        ("VIE", None, "", Role.FACT),
    ]
    assert (graph.report.records, graph.report.naming_field) == (2, "label")


def test_a_job_title_is_no_alias():
    graph = read("a.ttl", PREFIXES + ':p :title "CEO" ; :name "Ida" .')
    assert graph.entities == [Entity(0, "Ida", "http://example.org/p")]


def test_literals_are_kept_exactly():
    graph = read("a.ttl", PREFIXES + ':Caf%C3%A9_Sol :x " a ", "", 1.50, 007 .')
    assert graph.facts() == [("Café Sol", "x", value) for value in (" a ", "", "1.50", "007")]


def test_a_blank_node_is_shown_by_its_values():
    graph = read("a.ttl", PREFIXES + ':Amber :address [ :street "Quay 1" ; :city "Oslo" ] .')
    assert graph.facts() == [("Amber", "address", "Quay 1, Oslo")]
    assert graph.entities[0] == Entity(0, "", "_:b0")


def test_a_named_graph_is_a_source():
    graph = read("a.trig", PREFIXES + ":a :x 1 . :g { :a :x 2 }")
    assert [triple.source for triple in graph.triples] == ["", "http://example.org/g"]


def test_the_key_may_be_a_predicate():
    text = PREFIXES + ':a rdfs:label "Amber" ; :code "AMB" .'
    assert read("a.ttl", text, key="Code").entities == [Entity(0, "AMB", "http://example.org/a", ("Amber",))]
    assert refusal("a.ttl", text, key="id").endswith("the predicates are: label, code")
