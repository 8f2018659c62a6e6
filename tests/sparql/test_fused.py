from concurrent.futures import ThreadPoolExecutor

import pytest

from kgfusion.client import ServiceError

HEAT, ALI, PIANO, CAMPION = (f"http://c.example/{name}" for name in ("heat", "ali", "piano", "campion"))


def rows(client, query, **options):
    return [tuple(row.values()) for row in client.query(query, **options)]


@pytest.mark.parametrize("entity", ["Harbor Lights", "glass orchard", "Low Tide", "Nowhere"])
@pytest.mark.parametrize("relation", ["director", "written_by", "year"])
def test_one_pattern_answers_as_a_question_does(films, entity, relation):
    asked = films.ask(entity, relation, learn=False).answers
    found = films.query(f'SELECT ?v {{ "{entity}" :{relation} ?v }}')
    assert [row.terms[0].literal for row in found] == [answer.value for answer in asked]
    assert [row.veracity for row in found] == pytest.approx([answer.veracity for answer in asked])
    assert [list(row.evidence) for row in found] == [list(answer.evidence) for answer in asked]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('SELECT ?f { ?f :director "Haggis, Paul" }', [("Crash",)]),
        ('SELECT ?g { "Heat" :director ?d . ?g :director ?d FILTER(?g != "Heat") }', [(ALI,)]),
        ('SELECT ?p { "ali" :director/:birthplace ?p }', [("Chicago",)]),
        ('SELECT ?f { ?f :director [ :birthplace "Wellington" ] }', [(PIANO,)]),
        (f"SELECT ?y {{ <{ALI}> <http://c.example/year> ?y }}", [(2001,)]),
        (f"SELECT ?f {{ ?f :director <{CAMPION}> }}", [(PIANO,)]),
        ("SELECT ?y { <http://c.example/Ali> :year ?y }", []),
        ('SELECT ?y { "Ali" <http://other.example/year> ?y }', []),
        ('SELECT ?d { "Crash" :year 1996 ; :director ?d }', [("David Cronenberg",)]),
        ('SELECT ?d { "Crash" :year 1996 OPTIONAL { "Crash" :director ?d } }', [("David Cronenberg",)]),
        ("SELECT ?y { ?f :year ?y FILTER(?y > 1995) } ORDER BY DESC(?y)", [(2004,), (2001,), (1996,)]),
        ("SELECT ?b { ?f :budget ?b } ORDER BY ?b LIMIT 2", [("6,500,000",), ("7,000,000",)]),
        ("SELECT (SUM(?b) AS ?sum) { ?f :budget ?b FILTER(?b < 1e7) }", [(22_500_000,)]),
        ("SELECT (YEAR(?b) AS ?y) { ?p :born ?b } ORDER BY ?b", [(1943,), (1953,), (1954,)]),
        ('SELECT ?p { ?p :born ?b FILTER(?b < "1950-01-01"^^xsd:date) }', [("Michael Mann",)]),
        ('SELECT ?p { ?p :born ?b FILTER(?b < 1950 && ?b > "1943-01-31") }', [("Michael Mann",)]),
        ("SELECT ?f { ?f :year -1.5 }", []),
        ('SELECT ?f { ?f :year ?y FILTER(CONTAINS(?f, "Pia")) }', [(PIANO,)]),
        ('SELECT ?f { ?f :director ?d FILTER(?d IN ("Mann, Michael")) } ORDER BY ?f', [(ALI,), (HEAT,)]),
        ('SELECT ?f { ?f :director "Michael Mann" MINUS { ?f :budget ?b } }', [(ALI,)]),
        ('SELECT ?f { ?f :director "Michael Mann" FILTER EXISTS { ?f :budget [] } }', [(HEAT,)]),
        ('SELECT ?b { "Ali" :year ?y OPTIONAL { "Ali" :budget ?b } }', [(None,)]),
        ('SELECT ?v { { "Ali" :year ?v } UNION { "Heat" :year ?v } }', [(2001,), (1995,)]),
        ('SELECT ?f ?y { ?f :year ?y } VALUES ?f { "heat" "Nowhere" }', [("heat", 1995)]),
        ("SELECT (COUNT(DISTINCT ?f) AS ?n) (?n * 2 AS ?m) { ?f :year ?y }", [(5, 10)]),
        (
            'SELECT ?d (SAMPLE(?y) AS ?s) { "Ali" :director ?d ; :year ?y } GROUP BY ?d',
            [("Michael Mann", 2001)],
        ),
        ("SELECT (COUNT(DISTINCT ?d) AS ?n) { ?f :director ?d }", [(4,)]),
        (
            "SELECT ?p ?n { ?d :birthplace ?p "
            "{ SELECT ?d (COUNT(*) AS ?n) { ?f :director ?d } GROUP BY ?d ORDER BY DESC(?n) LIMIT 1 } }",
            [("Chicago", 2)],
        ),
        (
            "SELECT ?p { { SELECT * { ?d :birthplace ?p } LIMIT 9 } "
            '{ SELECT ?d { "Heat" :director ?d } LIMIT 9 } }',
            [("Chicago",)],
        ),
        ('SELECT ?r { "Ali" ?r 2001 }', [("urn:kgfusion:relation:year",)]),
        ('SELECT ?v { "Ali" ?r 2001 . "Heat" ?r ?v }', [(1995,)]),
        ('SELECT ?d FROM source:c { "Heat" :director ?d }', [("Paul Haggis",)]),
        ('SELECT ?d { GRAPH <c> { "Heat" :director ?d } }', [("Paul Haggis",)]),
        ('SELECT ?f { GRAPH ?s { ?f :director "Haggis, Paul" } FILTER(?s = "c") }', [(HEAT,)]),
        (
            "SELECT ?s { ?f :year 1995 ; :director ?d GRAPH ?s { ?f :director ?said } FILTER(?said != ?d) }",
            [("urn:kgfusion:source:c",)],
        ),
        (
            'SELECT ?s { GRAPH ?s { "Heat" :year ?y FILTER NOT EXISTS { "Heat" :budget ?b } } } ORDER BY ?s',
            [("urn:kgfusion:source:b",), ("urn:kgfusion:source:c",)],
        ),
        ('SELECT (kg:sources() AS ?s) { "Heat" :director ?d FILTER(kg:veracity() > 0.5) }', [("a; b",)]),
    ],
)
def test_a_query_reads_the_sources_as_one_graph(cinema, query, expected):
    assert rows(cinema, query) == expected


def test_a_row_of_a_chain_has_the_evidence_and_the_doubt_of_each_link(cinema):
    [row] = cinema.query('SELECT ?p { "Heat" :director ?d OPTIONAL { ?d :birthplace ?p } }')
    links = ("Heat", "director"), ("Michael Mann", "birthplace")
    first, second = (cinema.ask(*link, learn=False).answers[0].veracity for link in links)
    assert {claim.file for claim in row.evidence} == {"a.csv", "b.json", "people.xml"}
    assert row.veracity == pytest.approx(first * second)


def test_raw_claims_have_evidence_and_no_veracity(cinema):
    found = cinema.query('SELECT ?d { GRAPH ?s { "heat" :director ?d } } ORDER BY ?s')
    assert [(row["d"], row.veracity, row.evidence[0].source) for row in found] == [
        ("Michael Mann", None, "a"),
        ("Michael Mann", None, "b"),
        ("Paul Haggis", None, "c"),
    ]


def test_exact_mode_matches_only_what_is_written(cinema):
    assert rows(cinema, 'SELECT ?d { "heat" :director ?d }', exact=True) == []
    assert rows(cinema, 'SELECT ?d { "Ali" :directed_by ?d }', exact=True) == [("Mann, Michael",)]
    assert rows(cinema, "SELECT ?d { ?f :year 1996 ; :director ?d }", exact=True) == [("David Cronenberg",)]
    chain = "SELECT ?p { ?f :released 1995 ; :directed_by/:birthplace ?p }"
    assert rows(cinema, chain, exact=True) == [("Chicago",)]


def test_an_ask_is_true_only_of_accepted_values(cinema):
    assert cinema.query('ASK { "Heat" :director "Michael Mann" }')
    assert not cinema.query('ASK { "Heat" :director "Paul Haggis" }')
    assert cinema.query('ASK { "Heat" :director "Paul Haggis" }', sources="c")


def test_construct_gives_namesakes_iris_that_a_query_can_use(cinema):
    made = rows(cinema, 'CONSTRUCT { ?f <urn:x:made> ?y } { ?f :title "Crash" ; :year ?y }')
    assert sorted(year for _, _, year in made) == [1996, 2004]
    for film, _, year in made:
        assert rows(cinema, f"SELECT ?y {{ <{film}> :year ?y }}") == [(year,)]
    assert rows(cinema, 'CONSTRUCT WHERE { "Ali" :year ?y }') == [(ALI, "urn:kgfusion:relation:year", 2001)]


def test_notes_say_what_matched_nothing_or_too_much(cinema):
    assert "no relation means 'colour'" in cinema.query('SELECT * { "Heat" :colour ?c }').notes[0]
    assert "no entity is called 'Cold'" in cinema.query('SELECT * { "Cold" :year ?y }').notes[0]
    assert "2 entities are called 'Crash'" in cinema.query('SELECT * { "Crash" :year ?y }').notes[0]


def test_a_data_frame_has_typed_columns_in_the_order_written(cinema):
    frame = cinema.query("SELECT * { ?film :year ?year ; :director ?who } ORDER BY ?year").frame()
    assert list(frame.columns) == ["film", "year", "who", "veracity", "sources"]
    assert frame["year"].tolist() == [1993, 1995, 1996, 2001, 2004]


def test_measures_compare_across_units(client, write):
    client.add(write("a.csv", "title,runtime\nLong,2 h\nMiddling,100 min\nShort,84 min\n"))
    assert rows(client, "SELECT ?f { ?f :runtime ?r } ORDER BY ?r") == [("Short",), ("Middling",), ("Long",)]
    assert rows(client, 'SELECT ?f { ?f :runtime ?r FILTER(?r < "1.5 h") }') == [("Short",)]
    assert not client.query('ASK { "Short" :runtime ?r FILTER(?r > 90) }')


def test_limit_stops_a_scan(cinema, monkeypatch):
    from kgfusion.query.graph import FusedGraph

    fused, facts = [], FusedGraph.facts
    monkeypatch.setattr("kgfusion.query.fused_edges.RECORDS_AT_ONCE", 1)
    monkeypatch.setattr("kgfusion.query.solver.EDGES_AT_ONCE", 1)
    monkeypatch.setattr(FusedGraph, "facts", lambda g, asked, *a: fused.extend(asked) or facts(g, asked, *a))
    assert len(cinema.query("SELECT * { { ?f :year ?y } UNION { ?f :director ?y } } LIMIT 2")) == 2
    assert len(fused) == 2


def test_clients_at_once_get_the_answers_that_they_get_alone(cinema):
    queries = [
        f"SELECT ?f (?y + {n} AS ?v{n}) {{ ?f :year ?y ; :director ?d FILTER(?y > {1990 + n % 12}) }}"
        for n in range(16)
    ]
    with ThreadPoolExecutor(16) as threads:
        together = list(threads.map(cinema.query, queries * 2))
    assert together == [cinema.query(query) for query in queries] * 2


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { SERVICE <urn:x:service> { ?a ?b ?c } }", "SERVICE is not supported"),
        ("SELECT * { ?a ?b true.SERVICE <urn:x:service> { } }", "SERVICE is not supported"),
        ("INSERT DATA { <urn:a> <urn:b> 1 }", "INSERT is an update"),
        ("SELECT * FROM <urn:x:elsewhere> { }", "not a loaded source"),
        ("SELECT * { GRAPH source:none { } }", "not a loaded source"),
        ("DESCRIBE <urn:a>", "DESCRIBE is not supported"),
        ("SELECT * { ?a :year+ ?b }", r"operator \+ is not"),
        ("SELECT * { ?a :year|:title ?b }", r"operator \| is not"),
        ("SELECT * { ?a !:year ?b }", "operator ! is not"),
        ("SELECT * { FILTER(<urn:f>(1)) }", "function <urn:f> is not"),
        ('ASK { FILTER(REGEX("aa", "(a)\\\\1")) }', "regular expression is not supported"),
        ("ASK { FILTER(COUNT(*) > 1) }", "an aggregate may stand only"),
        ('SELECT * {\n\t"long name" :year ?y # note\n  FILTER(?y > ) }', "line 3, column 15: unexpected \\)"),
        ("SELECT * { ?a :year ?y", "line 1, column 23: the query ends too soon"),
        ("SELECT * {\n ?a ex:b ?c }", "line 2, column 5: the prefix ex: is not declared"),
        ('ASK { "Heat :year 1 }', "line 1, column 7: the string is not closed"),
        ('ASK { "\\uD800" :year 1 }', "not a Unicode character"),
        ("SELECT ?f ?y { ?f :year ?y } GROUP BY ?f", "y must be in GROUP BY"),
        ("SELECT * { ?f :year ?y BIND(1 AS ?y) }", "y is already bound"),
        ("SELECT * { VALUES (?a ?b) { (1) } }", "one value for each"),
        ("", "line 1, column 1"),
        pytest.param("ASK {" + "?a :year ?b ." * 33 + "}", "32 triples", id="many triples"),
        pytest.param("ASK {" + "?a :year ?b ." * 300 + "}", "too many patterns", id="very many triples"),
        pytest.param("ASK { FILTER" + "(" * 99 + "1" + ")" * 99 + "}", "nested too deeply", id="deep"),
        pytest.param("ASK {}" + " " * 200_000, "200,000 characters", id="long"),
        pytest.param(
            'ASK { BIND("ab" AS ?v0) '
            + " ".join(f"BIND(CONCAT(?v{n}, ?v{n}) AS ?v{n + 1})" for n in range(30))
            + "}",
            "1,000,000 characters",
            id="doubling",
        ),
    ],
)
def test_what_cannot_be_answered_is_refused_by_name(cinema, query, message):
    with pytest.raises(ServiceError, match=message):
        cinema.query(query)


def test_a_runaway_hits_a_limit_while_others_are_served(cinema, runaway, monkeypatch):
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(cinema.query, runaway, seconds=1)
        assert cinema.query('ASK { "Heat" :year 1995 }')
        with pytest.raises(ServiceError, match="limit of 1 seconds"):
            running.result()
    monkeypatch.setattr("kgfusion.limits.HELD_ROWS.value", 50)
    with pytest.raises(ServiceError, match="more than 50 rows"):
        cinema.query(runaway.replace("(COUNT(*) AS ?n)", "*") + " ORDER BY ?v0")


def test_a_deadline_stops_the_work(cinema, runaway, ended):
    with type(cinema)(cinema.address, timeout=0.5) as hurried, pytest.raises(ServiceError, match="DEADLINE"):
        hurried.query(runaway)
    assert ended.acquire(timeout=30)
