import json
import random
from itertools import product

import pytest

from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.limits import PATTERN_TRIPLES
from kgfusion.query.requests import Question, TriplePattern, Variable
from tests.query.stores import Store, table, word

OBAMA = """subject,predicate,object
Barack Obama,president,USA
Barack Obama,nationality,American
Barack Obama,birth year,1961
Barack Obama,daughter,Sasha Obama
Barack Obama,spouse,Michelle Obama
Michelle Obama,spouse,Barack Obama
Michelle Obama,birth year,1964
"""
FILMS = {
    "a.csv": "title,year,director\nCrash,1996,David Cronenberg\n"
    "Crash,2004,Paul Haggis\nHeat,1995,Michael Mann\n",
    "b.csv": "title,year,director\nCrash,2004,Paul Haggis\nHeat,1995,Michael Mann\nAli,2001,Michael Mann\n",
    "c.csv": "title,year,director\nHeat,1995,Paul Haggis\nAli,2001,Michael Mann\n",
    "people.csv": "name,birthplace,debut\nMichael Mann,Chicago,Thief\nPaul Haggis,London,Crash\n",
}


@pytest.fixture(scope="module")
def cinema(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("patterns")) as store:
        store.add(FILMS | {"obama.csv": OBAMA})
        yield store


def test_the_papers_example_2_finds_the_presidents_nationality(cinema):
    nationality = ("B. Obama", "nationality", "?v")
    assert cinema.solve(("B. Obama", "president", "USA"), nationality) == [("American",)]
    assert cinema.solve(("B. Obama", "president", "France"), nationality) == []


def test_the_papers_example_3_does_not_give_the_daughter_her_fathers_birth_year(store):
    pattern = (
        ("B.Obama", "president", "USA"),
        ("B.Obama", "daughter", "Sasha Obama"),
        ("Sasha Obama", "birthyear", "?v"),
    )
    store.add({"obama.csv": OBAMA})
    assert store.solve(*pattern) == []
    store.add({"children.csv": "name,birth year\nSasha Obama,2001\nMalia Obama,1998\n"})
    assert store.solve(*pattern) == [("2001",)]


def test_a_variable_may_be_the_subject_the_object_or_both(cinema):
    assert cinema.solve(("?film", "director", "Mann, Michael")) == [("Ali",), ("Heat",)]
    assert cinema.solve(("Heat", "year", "?year")) == [("1995",)]
    assert cinema.solve(("?a", "birthplace", "?b")) == [
        ("Michael Mann", "Chicago"),
        ("Paul Haggis", "London"),
    ]


def test_an_entity_can_be_picked_by_its_naming_field(cinema):
    assert cinema.solve(("?film", "title", "Heat"), ("?film", "year", "?year")) == [("Heat", "1995")]


def test_a_chain_crosses_sources_and_shows_the_evidence_of_each_link(cinema):
    who = Variable("who")
    with cinema.read() as view:
        [found] = view.match(
            [TriplePattern("Heat", "director", who), TriplePattern(who, "birthplace", Variable("x"))]
        )
    assert found.bindings == {"who": "Michael Mann", "x": "Chicago"}
    assert {claim.source for claim in found.evidence} == {"a", "b", "people"}
    assert found.veracity < cinema.ask("Michael Mann", "birthplace").answers[0].veracity


def test_an_outvoted_value_satisfies_nothing(cinema):
    assert cinema.solve(("Heat", "director", "Paul Haggis")) == []
    assert cinema.solve(("?film", "director", "?who"), ("?who", "birthplace", "London")) == [
        ("Crash", "Paul Haggis")
    ]


def test_a_cycle_closes_and_direction_counts(cinema):
    assert len(cinema.solve(("?a", "spouse", "?b"), ("?b", "spouse", "?a"))) == 2
    assert cinema.solve(("?a", "spouse", "?a")) == []
    assert cinema.solve(("Michael Mann", "director", "?film")) == []


def test_two_triples_may_match_one_fact_which_then_counts_once(cinema):
    with cinema.read() as view:
        triples = [TriplePattern("Heat", "year", Variable(name)) for name in "ab"]
        [once], [twice] = view.match(triples[:1]), view.match(triples)
    assert twice.bindings == {"a": "1995", "b": "1995"}
    assert (twice.veracity, twice.evidence) == (once.veracity, once.evidence)


def test_each_name_means_its_best_attested_entity_that_fits(cinema):
    director = ("Crash", "director", "?who")
    assert cinema.solve(director) == [("Paul Haggis",)]
    assert cinema.solve(("Heat", "year", "1995"), director) == [("Paul Haggis",)]
    assert cinema.solve(("Crash", "year", "1996"), director) == [("David Cronenberg",)]
    assert cinema.solve(("Crash", "year", "1996")) == [()]


def test_a_value_that_names_several_entities_is_as_doubtful_as_a_question_about_it(cinema):
    film = Variable("film")
    with cinema.read() as view:
        [found] = view.match(
            [TriplePattern("Paul Haggis", "debut", film), TriplePattern(film, "year", Variable("y"))]
        )
    links = cinema.ask("Paul Haggis", "debut"), cinema.ask("Crash", "year")
    assert found.veracity == pytest.approx(links[0].answers[0].veracity * links[1].answers[0].veracity)


def test_patterns_see_corrections(store):
    store.add(FILMS)
    store.correct(Question("Heat", "director"), ["Ann Lee"])
    assert store.solve(("?film", "director", "Ann Lee")) == [("Heat",)]
    assert store.solve(("?film", "director", "Michael Mann")) == [("Ali",)]


def test_the_search_agrees_with_brute_force_on_a_random_graph(store, monkeypatch):
    monkeypatch.setattr("kgfusion.query.solver.EDGES_AT_ONCE", 3)
    monkeypatch.setattr("kgfusion.query.fused_edges.RECORDS_AT_ONCE", 4)
    monkeypatch.setattr("kgfusion.store.reader._PAGE", 5)
    rng, nodes, labels = random.Random(0), [word(n) for n in range(8)], ("mentor", "rival")
    edges = {(node, label, other) for node in nodes for label in labels for other in rng.sample(nodes, 2)}
    store.add({"graph.csv": table("subject,predicate,object", sorted(edges))})
    terms, solved = ["?a", "?b", "?c", *nodes[:1]], 0
    for _ in range(40):
        pattern = [
            (rng.choice(terms), rng.choice(labels), rng.choice(terms)) for _ in range(rng.randint(1, 3))
        ]
        variables = sorted({term for triple in pattern for term in triple if term[0] == "?"})
        expected = [
            values
            for values in product(sorted(nodes), repeat=len(variables))
            for bound in [dict(zip(variables, values, strict=True))]
            if all((bound.get(s, s), label, bound.get(o, o)) in edges for s, label, o in pattern)
        ]
        assert store.solve(*pattern) == expected, pattern
        solved += bool(expected)
    assert solved > 15


def test_a_pattern_must_have_a_sane_size(cinema):
    with pytest.raises(InvalidRequestError):
        cinema.solve()
    with pytest.raises(LimitExceededError):
        cinema.solve(*[("?a", "year", "?b")] * (PATTERN_TRIPLES.value + 1))


def test_a_chain_runs_both_ways_through_an_object_with_no_name(store):
    people = [
        {"name": name, "address": {"city": city, "zip": 1}}
        for name, city in (("Ann Lee", "Leeds"), ("Bo Lund", "Graz"))
    ]
    store.add({"people.json": json.dumps(people)})
    assert [who for _, who in store.solve(("?who", "address", "?at"), ("?at", "city", "Leeds"))] == [
        "Ann Lee"
    ]
    assert [city for _, city in store.solve(("Bo Lund", "address", "?at"), ("?at", "city", "?city"))] == [
        "Graz"
    ]


def test_rdf_objects_join_by_their_iris_and_not_by_their_labels(store):
    turtle = """@prefix : <urn:x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :one rdfs:label "Michael Mann" . :other rdfs:label "Michael Mann" .
        :heat rdfs:label "Heat" ; :director :one ; :year 1995 .
        :ali rdfs:label "Ali" ; :director :one ; :year 2001 .
        :power rdfs:label "Power" ; :director :other ; :year 1995 ."""
    store.add({"films.ttl": turtle})
    assert store.solve(("?film", "director", "urn:x:other")) == [("urn:x:power",)]
    for relation, films in (
        ("director", ["urn:x:ali", "urn:x:heat"]),
        ("year", ["urn:x:heat", "urn:x:power"]),
    ):
        assert [film for film, _ in store.solve(("Heat", relation, "?x"), ("?film", relation, "?x"))] == films
