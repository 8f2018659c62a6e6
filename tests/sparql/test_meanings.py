"""Values that are one by meaning, and values that only look comparable."""

import json

import pytest

from tests.sparql.test_fused import rows


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT DISTINCT ?p { { ?f :director ?p } UNION { ?p :birthplace ?b } }", 4),
        ("SELECT ?p { { ?p :birthplace ?b } UNION { ?f :director ?p } } GROUP BY ?p", 4),
        ('SELECT DISTINCT ?f { ?f :title "Crash" }', 2),
    ],
)
def test_an_entity_and_the_value_that_names_it_count_once_and_namesakes_twice(cinema, query, expected):
    assert len(cinema.query(query)) == expected


def test_years_among_dates_and_measures_of_another_kind(client, write):
    client.add(write("p.csv", "name,born,height\nAda,1985-12-10,170 cm\nBob,1970,1.85 m\nCy,1999-03-03,\n"))
    assert rows(client, "SELECT (YEAR(?b) AS ?y) { ?p :born ?b } ORDER BY ?b") == [(1970,), (1985,), (1999,)]
    assert rows(client, 'SELECT ?p { ?p :height ?h FILTER(?h > "6 ft") }') == [("Bob",)]
    assert rows(client, 'SELECT ?p { ?p :height ?h FILTER(?h > "1 kg") }') == []


def test_mapped_values_are_one_in_every_direction(client, write):
    client.add(write("p.csv", "name,job\nAda Quill,nurse\nBen Roe,Care Staff\nCy Young,pilot\n"))
    ours = write("ours.csv", "id,label\nn,nurse\np,pilot\n")
    theirs = write("theirs.csv", "id,label\nN,Care Staff\nP,Aviators\n")
    mapping = write("m.tsv", "subject_id\tpredicate_id\tobject_id\nn\t=\tN\np\t=\tP\n")
    client.apply_ontology_mapping("m", client.ontology_inputs(ours, theirs, known=mapping))
    for pattern in (
        '?x :job "nurse"',
        '?x :job "care staff"',
        '?x :job ?j FILTER(?j = "nurse")',
        '"Ada Quill" :job ?j . ?x :job ?j',
        '"Ben Roe" :job ?j OPTIONAL { ?x :job ?j }',
        'GRAPH ?g { ?x :job "nurse" }',
    ):
        assert sorted(rows(client, f"SELECT ?x {{ {pattern} }}")) == [("Ada Quill",), ("Ben Roe",)], pattern
    assert sorted(rows(client, "SELECT (COUNT(*) AS ?n) { ?x :job ?j } GROUP BY ?j")) == [(1,), (2,)]
    assert rows(client, 'SELECT ?x { ?x :job "nurse" }', exact=True) == [("Ada Quill",)]
    assert client.ask("Cy Young", "job", where={"job": "Aviators"}).answers[0].value == "pilot"


def test_a_nested_value_counts_once_by_its_path(client, write):
    people = [{"name": name, "pay": {"bonus": bonus}} for name, bonus in (("Ada", 5), ("Bob", 7))]
    client.add(write("p.json", json.dumps(people)))
    for path in (":pay.bonus", ":pay/:bonus"):
        assert rows(client, f"SELECT (SUM(?b) AS ?sum) {{ ?x {path} ?b }}") == [(12,)]
