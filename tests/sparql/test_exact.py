"""Exact mode against pyoxigraph, on seeded random queries."""

import random
from collections import Counter
from decimal import Decimal

import pyoxigraph
import pytest

from kgfusion.client.results import term_text
from tests.conftest import _client_of_new_server

PREFIX = "PREFIX e: <http://e.example/> "
NODES = [f"e:n{number}" for number in range(6)]
PREDICATES = ["e:p", "e:q", "e:r", "rdfs:label"]
LITERALS = [
    '"n1"',
    '"Oslo"',
    '"oslo"',
    '"Oslo"@no',
    '"n/a"',
    '""',
    '"1"',
    "1",
    "2",
    "-3",
    "2.5",
    "-1.5",
    "true",
]
VARIABLES = ["?a", "?b", "?c", "?d"]
XSD = "http://www.w3.org/2001/XMLSchema#"


def turtle():
    rng = random.Random(0)
    places = [*NODES, "_:x"], PREDICATES[:3], [*NODES * 3, *LITERALS, "_:x"]
    triples = [" ".join(map(rng.choice, places)) + " ." for _ in range(60)]
    triples += [
        'e:n1 rdfs:label "Oslo", "Christiania" .',
        'e:n2 rdfs:label "Oslo" .',
        "e:p e:q e:p .",
        triples[0],
    ]
    return PREFIX + "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>\n" + "\n".join(triples)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exact")
    (folder / "graph.ttl").write_text(turtle())
    reference = pyoxigraph.Store()
    reference.load(turtle(), pyoxigraph.RdfFormat.TURTLE)
    for client in _client_of_new_server(folder / "store"):
        assert not client.add(folder / "graph.ttl").refused
        yield client, reference


def triple(rng):
    subject = rng.choice(VARIABLES * 3 + NODES[:3])
    value = rng.choice(VARIABLES * 10 + NODES + LITERALS)
    return f"{subject} {rng.choice(PREDICATES[:3] * 3 + ['rdfs:label', rng.choice(VARIABLES)])} {value} ."


def condition(rng, depth=1):
    a, b = rng.sample(VARIABLES, 2)
    simple = [
        *(
            f"{a} = {b}",
            f"{a} != {b}",
            f"sameTerm({a}, {b})",
            f"BOUND({a})",
            f"isIRI({a})",
            f"isLiteral({a})",
        ),
        *(f"{a} > 1", f"{a} + 1 <= 2.5", f'{a} IN (e:n1, 2, "Oslo")', f'REGEX({a}, "^o", "i")'),
        *(f"EXISTS {{ {triple(rng)} }}", f"NOT EXISTS {{ {triple(rng)} }}"),
    ]
    if depth and rng.random() < 0.3:
        return f"({condition(rng, 0)} {rng.choice(['&&', '||', '&& !', '|| !'])} ({condition(rng, 0)}))"
    return rng.choice(simple)


def group(rng, depth):
    parts = [triple(rng) for _ in range(rng.randint(1, 2))]
    for _ in range(rng.randint(0, 2) if depth else 0):
        inner, a = group(rng, depth - 1), rng.choice(VARIABLES)
        options = [
            *(f"OPTIONAL {inner}", f"MINUS {inner}", f"{inner} UNION {group(rng, 0)}", inner),
            f"FILTER ({condition(rng)})",
            f"VALUES {a} {{ UNDEF {' '.join(rng.sample(NODES + LITERALS, 5))} }}",
            f"{{ SELECT {rng.choice(['', 'DISTINCT'])} {a} {inner} }}",
            f"{{ SELECT {a} (COUNT(*) AS ?n) {{ {inner} {a} e:p [] }} GROUP BY {a} }}",
            f"BIND (COALESCE({a}, 0) AS ?v{rng.randrange(10**6)})",
        ]
        parts.insert(rng.randint(1, len(parts)), rng.choice(options))
    return f"{{ {' '.join(parts)} }}"


def comparable(kind, text, datatype="", language=""):
    if kind == "blank":
        return ("blank",)
    number = datatype in (f"{XSD}integer", f"{XSD}decimal")
    return kind, round(Decimal(text), 9) if number else text, language or datatype.replace(f"{XSD}string", "")


def answers(both, query):
    client, reference = both
    results = client.query(PREFIX + query, exact=True)
    ours = [
        frozenset(
            (name, comparable(term.WhichOneof("kind"), term_text(term), term.datatype, term.language))
            for name, term in zip(results.variables, row.terms, strict=True)
            if term.WhichOneof("kind")
        )
        for row in results
    ]

    def theirs(term):
        if isinstance(term, pyoxigraph.Literal):
            return comparable("literal", term.value, term.datatype.value, term.language)
        return comparable("iri" if isinstance(term, pyoxigraph.NamedNode) else "blank", term.value)

    solutions = reference.query(
        PREFIX + query, prefixes={"rdfs": "http://www.w3.org/2000/01/rdf-schema#", "xsd": XSD}
    )
    names = [variable.value for variable in solutions.variables]
    return ours, [frozenset((n, theirs(s[n])) for n in names if s[n] is not None) for s in solutions]


def test_random_queries_agree_with_pyoxigraph(both):
    answered = 0
    for seed in range(150):
        rng = random.Random(seed)
        query = f"SELECT {rng.choice(['*', '?a ?b', 'DISTINCT ?a ?c'])} {group(rng, 2)}"
        ours, theirs = answers(both, query)
        assert Counter(ours) == Counter(theirs), query
        answered += bool(ours)
    assert answered > 50


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?a e:p ?b . ?c e:p ?b FILTER(sameTerm(?a, ?c)) }",
        "SELECT * { ?a e:p ?b MINUS { e:n2 e:r ?b . ?a e:q ?b VALUES ?b { e:n0 e:n1 } } }",
        "SELECT * { ?a e:q 2 { e:n1 e:r ?c OPTIONAL { ?a e:r ?b } ?a e:r ?c } }",
        "SELECT * { ?a ?b ?a }",
        "SELECT * { ?a ?a ?b }",
        "SELECT * { ?a e:p/^e:q ?b }",
        *(f"SELECT * {{ ?a ?b {literal} }}" for literal in (*LITERALS, '"Christiania"')),
        "SELECT ?a (MIN(?b) AS ?x) (MAX(?b) AS ?y) { ?a ?p ?b FILTER(isIRI(?b)) } GROUP BY ?a",
        "SELECT (SUM(?b) AS ?x) (AVG(DISTINCT ?b) AS ?y) { ?a ?p ?b FILTER(isNumeric(?b)) }",
        "SELECT (SUM(?b) AS ?x) (COUNT(DISTINCT ?b) AS ?y) { ?a ?p ?b }",
        "SELECT (COUNT(*) AS ?n) (MAX(?a) AS ?z) { ?a e:none ?b }",
        "SELECT ?a (COUNT(*) AS ?n) { ?a e:none ?b } GROUP BY ?a",
        "SELECT (COUNT(*) AS ?n) { ?a ?p ?b } GROUP BY (isIRI(?b)) HAVING (COUNT(*) > 1)",
        "SELECT ?a (EXISTS { ?a e:q 1 } AS ?x) { ?a e:p ?b }",
        "SELECT * { ?a e:p ?b } VALUES (?a ?z) { (e:n1 1) (UNDEF 2) }",
        "SELECT * { ?a e:p ?b VALUES ?a { } }",
        "SELECT * FROM NAMED <urn:kgfusion:source:graph> { ?a ?b ?c }",
        'SELECT * { BIND(REPLACE("aBb", "(b)", "[$1]", "i") AS ?a) BIND(SUBSTR("hello", 2, 3) AS ?b) }',
        'SELECT * { BIND(CONCAT("a\\tb", "\\u00e9e") AS ?a) BIND(xsd:integer("12") / 0 AS ?b) }',
        "SELECT * { BIND(7 -2 AS ?a) BIND(2 * 3 AS ?b) }",
        'SELECT * { BIND(IF(1 < 2, UCASE("x"@en), 0) AS ?a) BIND(YEAR("2001-02-03"^^xsd:date) AS ?b) }',
        "SELECT * { BIND(xsd:string(e:n1) AS ?a) BIND(1 NOT IN () AS ?b) BIND(STRLEN(CONCAT()) AS ?c) }",
    ],
)
def test_a_chosen_query_agrees_with_pyoxigraph(both, query):
    ours, theirs = answers(both, query)
    assert Counter(ours) == Counter(theirs)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?b { ?a ?p ?b FILTER(isNumeric(?b)) } ORDER BY DESC(?b) LIMIT 5 OFFSET 1",
        "SELECT ?a (COUNT(*) AS ?n) { ?a ?p ?b FILTER(isIRI(?a)) } GROUP BY ?a ORDER BY DESC(COUNT(*)) ?a",
    ],
)
def test_order_agrees_with_pyoxigraph(both, query):
    ours, theirs = answers(both, query)
    assert len(ours) > 3
    assert ours == theirs
