import io
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import SPARQLWrapper
from rdflib import Graph, Literal, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result

DIRECTOR = 'SELECT ?d ?y { "Heat" :director ?d ; :year ?y }'
YEAR = URIRef("http://c.example/ali"), URIRef("urn:kgfusion:relation:year"), Literal(2001)


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def fetch(served, headers=(), body=None, wait=60, **parameters):
    request = Request(f"{served.url}?{urlencode(parameters)}", body, dict(headers))
    try:
        response = build_opener(ProxyHandler({})).open(request, timeout=wait)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.headers.get_content_type(), response.read().decode()


@pytest.mark.parametrize(
    ("method", "form"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper_queries_in_each_way(served, method, form):
    endpoint = SPARQLWrapper.SPARQLWrapper(served.url, returnFormat=SPARQLWrapper.JSON)
    endpoint.setMethod(method)
    endpoint.setRequestMethod(form)
    endpoint.setQuery(DIRECTOR)
    [binding] = endpoint.queryAndConvert()["results"]["bindings"]
    assert binding["d"] == {"type": "literal", "value": "Michael Mann"}
    endpoint.addParameter("default-graph-uri", "urn:kgfusion:source:c")
    assert endpoint.queryAndConvert()["results"]["bindings"][0]["d"]["value"] == "Paul Haggis"
    endpoint.setQuery('CONSTRUCT WHERE { "Ali" :year ?y }')
    endpoint.setReturnFormat(SPARQLWrapper.TURTLE)
    assert list(Graph().parse(data=endpoint.queryAndConvert(), format="turtle")) == [YEAR]


@pytest.mark.parametrize("format", ["xml", "json"])
def test_rdflibs_store_reads_the_endpoint_as_a_graph(served, format):
    store = SPARQLStore(served.url, returnFormat=format, context_aware=False)
    graph = Graph(store)
    assert [tuple(row) for row in graph.query(DIRECTOR)] == [(Literal("Michael Mann"), Literal(1995))]
    assert YEAR in graph
    assert YEAR in list(graph.triples((YEAR[0], None, None)))
    assert list(graph.query('CONSTRUCT WHERE { "Ali" :year ?y }')) == [YEAR]


@pytest.mark.parametrize(
    ("accept", "format"),
    [
        ("application/sparql-results+json", "json"),
        ("application/sparql-results+xml", "xml"),
        ("text/tab-separated-values", "tsv"),
    ],
)
def test_awkward_text_survives_each_format(served, accept, format):
    query = 'SELECT ?a ?b ?c { VALUES (?a ?b ?c) { ("<&\\"\\t\\n\\r\\\\é" UNDEF "x"@en) } }'
    _, media_type, text = fetch(served, {"Accept": accept}, query=query)
    assert media_type == accept
    [row] = Result.parse(io.BytesIO(text.encode()), format=format)
    assert tuple(row) == (Literal('<&"\t\n\r\\é'), None, Literal("x", lang="en"))


def test_results_hold_no_formula(served):
    query = 'SELECT * { VALUES (?a ?b) { ("=1+1" -5) } }'
    assert fetch(served, {"Accept": "text/csv"}, query=query)[2] == "a,b\r\n'=1+1,-5\r\n"
    assert '"\\u003D1+1"' in fetch(served, {"Accept": "text/tab-separated-values"}, query=query)[2]


@pytest.mark.parametrize(
    ("accept", "query", "chosen"),
    [
        ("*/*", DIRECTOR, "application/sparql-results+json"),
        ("text/csv;q=0.5, application/sparql-results+xml;q=0.9", DIRECTOR, "application/sparql-results+xml"),
        ("text/csv, */*;q=0.1", "ASK {}", "text/csv"),
        ("*/*", "CONSTRUCT WHERE {}", "text/turtle"),
        ("application/n-triples", "CONSTRUCT WHERE {}", "application/n-triples"),
    ],
)
def test_content_is_negotiated(served, accept, query, chosen):
    assert fetch(served, {"Accept": accept}, query=query)[:2] == (200, chosen)


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({}, 400, "exactly one query"),
        ({"query": "SELECT ?"}, 400, "line 1, column 9"),
        ({"query": "ASK {}", "default-graph-uri": "urn:x:elsewhere"}, 400, "not a loaded source"),
        ({"query": "ASK {}", "timeout": "nan"}, 400, "positive number"),
        ({"query": b"\xff"}, 400, "UTF-8"),
        ({"body": b"update=CLEAR+ALL"}, 400, "Updates are not"),
        ({"body": b"CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}, 400, "Updates"),
        ({"body": b"ASK {}", "headers": {"Content-Type": "text/plain"}}, 415, "sparql-query"),
        ({"query": "ASK {}", "headers": {"Accept": "image/png"}}, 406, "text/csv"),
        ({"query": "ASK {}", "headers": {"Host": "elsewhere.example"}}, 403, "Host"),
        ({"query": "ASK {}", "headers": {"Origin": "http://elsewhere.example"}}, 403, "other origins"),
        ({"query": "ASK {}", "headers": {"Origin": "null"}}, 403, "other origins"),
        ({"query": "ASK {}", "headers": {"Sec-Fetch-Site": "cross-site"}}, 403, "other origins"),
    ],
)
def test_a_bad_request_gets_its_status_and_cause(served, request_, status, message):
    code, _, text = fetch(served, **request_)
    assert code == status
    assert message in text


def test_the_servers_own_pages_may_query_it(served):
    assert fetch(served, {"Origin": served.url.removesuffix("/sparql")}, query="ASK {}")[0] == 200


def test_a_limit_is_an_error_and_not_a_short_result(served, runaway):
    assert fetch(served, query=runaway, timeout=0.1)[0] == 422


def test_leaving_stops_the_work(served, runaway, ended):
    with pytest.raises(TimeoutError):
        fetch(served, wait=0.5, query=runaway)
    assert ended.acquire(timeout=30)


def test_http_listens_only_on_loopback(kgfusion, tmp_path):
    ran = kgfusion("serve", "--http", "0.0.0.0:0", "--store", tmp_path / "store")
    assert (ran.code, "not a loopback address" in ran.err) == (1, True)
