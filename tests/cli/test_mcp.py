"""The official client, against `kgfusion mcp` in a process of its own."""

import json
import os
import subprocess
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kgfusion.cli.mcp_tools import MAX_LISTED


class Assistant:
    def __init__(self, portal, client):
        self.tools = portal.call(client.list_tools).tools
        self._call = lambda tool, arguments: portal.call(client.call_tool, tool, arguments)

    def result(self, tool, **arguments):
        result = self._call(tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self._call(tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def assistant_of(program, *options):
    command = StdioServerParameters(
        command=str(program), args=["mcp", *map(str, options)], env=dict(os.environ)
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        yield Assistant(portal, client)


@pytest.fixture(scope="module")
def assistant(program, films):
    with assistant_of(program, "--server", films.address) as assistant:
        yield assistant


def test_the_tools_are_described_and_only_read(assistant):
    assert [tool.name for tool in assistant.tools] == ["ask", "query", "verify", "list_sources"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in assistant.tools)


def test_ask(assistant):
    result = assistant.result("ask", entity="Harbor Lights", relation="directed by")
    assert [answer["value"] for answer in result["answers"]] == ["Maren Okafor"]
    assert result["answers"][0]["evidence"][0]["place"]
    assert [answer["value"] for answer in result["rejected"]] == ["Tomas Eklund"]


def test_ask_takes_conditions_and_sources(assistant):
    question = {"entity": "Winter Ferry", "relation": "director"}
    assert assistant.result("ask", **question, where={"year": 1066})["missing"] == "MISSING_CONDITION"
    [answer] = assistant.result("ask", **question, where={"year": 2011}, sources=["archive"])["answers"]
    assert [each["source"] for each in answer["evidence"]] == ["archive"]


def test_query(assistant):
    sparql = 'SELECT ?who ?unbound WHERE { "Harbor Lights" :director ?who }'
    [row] = assistant.result("query", sparql=sparql)["rows"]
    assert row["values"] == {"who": "Maren Okafor"}
    assert 0.5 < row["veracity"] <= 1
    assert "archive" in row["sources"]


@pytest.mark.parametrize(("limit", "count", "truncated"), [(2, 2, True), (3, 3, False), (4, 3, False)])
def test_query_says_when_rows_were_left_off(assistant, limit, count, truncated):
    result = assistant.result("query", sparql="SELECT ?f WHERE { ?f :director ?d } LIMIT 3", limit=limit)
    assert (len(result["rows"]), result["truncated"]) == (count, truncated)


@pytest.mark.parametrize(("who", "holds"), [("Maren Okafor", True), ("Ilse Varga", False)])
def test_an_ask_query(assistant, who, holds):
    assert (
        assistant.result("query", sparql=f'ASK {{ "Harbor Lights" :director "{who}" }}')["boolean"] is holds
    )


@pytest.mark.parametrize(
    "statement",
    [
        {"text": "Harbor Lights was directed by Tomas Eklund."},
        {"table": '[{"title": "Harbor Lights", "director": "Tomas Eklund"}]'},
        {"triples": [["Harbor Lights", "director", "Tomas Eklund"], ["Winter Ferry", "year", 2011]]},
    ],
)
def test_verify(assistant, statement):
    result = assistant.result("verify", **statement)
    assert (result["verdict"], result["claims"][0]["correction"]) == ("VERDICT_REFUTED", ["Maren Okafor"])


def test_list_sources(assistant):
    result = assistant.result("list_sources", limit=1)
    assert ([source["name"] for source in result["sources"]], result["source_count"]) == (["archive"], 4)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("ask", {"entity": "", "relation": "year"}, "entity is empty"),
        ("ask", {"entity": "Winter Ferry"}, "relation"),
        ("query", {"sparql": "SELECT WHERE"}, "line 1"),
        ("verify", {}, "exactly one"),
        ("verify", {"text": "a", "table": "b"}, "exactly one"),
        ("verify", {"triples": [["Winter Ferry", "year"]]}, "at least 3"),
        ("list_sources", {"limit": 0}, "limit"),
    ],
)
def test_a_wrong_call_is_told_why(assistant, tool, arguments, cause):
    assert cause in assistant.error(tool, **arguments)


@pytest.fixture
def store(kgfusion, write, tmp_path):
    rows = "".join(f"s{n},Café Tarn,city,Oslo\n" for n in range(MAX_LISTED + 3))
    claims = write("claims.csv", f"source,entity,attribute,value\n{rows}")
    assert kgfusion("add", claims, "--store", tmp_path / "store").code == 0
    return tmp_path / "store"


def test_it_opens_a_store_itself_and_keeps_results_short(program, store):
    with assistant_of(program, "--store", store) as assistant:
        result = assistant.result("ask", entity="Café Tarn", relation="city")
    [answer] = result["answers"]
    assert (len(answer["evidence"]), answer["claim_count"]) == (MAX_LISTED, MAX_LISTED + 3)
    assert result["truncated"]


@pytest.mark.parametrize("stop", [lambda server: server.stdin.close(), subprocess.Popen.terminate])
def test_it_stops_when_its_input_ends_or_on_a_signal(program, films, stop):
    command = [program, "mcp", "--server", films.address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        stop(server)
        assert server.wait(60) == 0


def test_without_a_store_it_says_so_and_serves_nothing(kgfusion, tmp_path):
    ran = kgfusion("mcp", "--store", tmp_path / "none")
    assert (ran.code, ran.out) == (1, "")
    assert "no store" in ran.err
