"""Tokens and scopes, for every RPC and route."""

import sqlite3
from contextlib import closing

import pytest
from grpc import StatusCode

from kgfusion.client import Client
from kgfusion.client.retries import READS
from kgfusion.errors import InvalidRequestError
from kgfusion.query.lessons import Learner
from kgfusion.service import methods
from kgfusion.service.access import Access, configured_tokens
from kgfusion.service.methods import KINDS, Scope
from kgfusion.store.database import FILENAME
from tests.service.servers import ASK, READ, TOKENS, WRITE, call, channel_to, get, reflected_methods, server

REFUSALS = (StatusCode.UNAUTHENTICATED, StatusCode.PERMISSION_DENIED)
WRITERS_VERBS = (
    "Add",
    "Remove",
    "Confirm",
    "Correct",
    "Withdraw",
    "Set",
    "Open",
    "Decide",
    "Import",
    "Undo",
)
WRITERS_VERBS += ("Apply", "Clear", "Delete", "Backup")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with server(tmp_path_factory.mktemp("store"), Access(TOKENS), host="0.0.0.0") as bound:
        yield bound


@pytest.fixture(scope="module")
def rpcs(films):
    return reflected_methods(films.address)


def test_the_table_classes_every_rpc_and_no_other(rpcs):
    assert set(rpcs) == {method for method in KINDS if method.count("/") == 2}
    assert all(KINDS[method].scope is Scope.READ for method in READS if not method.endswith("/Backup"))


def test_every_rpc_asks_for_its_scope(guarded, rpcs):
    with channel_to(guarded.grpc) as channel:
        for method in rpcs:
            codes = [call(channel, method, token).code() for token in ("", READ[:-1], READ, WRITE)]
            refused = [code if code in REFUSALS else None for code in codes]
            changes = method.rpartition("/")[2].startswith(WRITERS_VERBS)
            expected = [StatusCode.UNAUTHENTICATED] * 2 + [
                StatusCode.PERMISSION_DENIED if changes else None,
                None,
            ]
            assert refused == ([None] * 4 if "Health" in method else expected), method


def test_bytes_that_are_no_request_are_the_clients_fault(films, rpcs):
    with channel_to(films.address) as channel:
        codes = {call(channel, rpc, request=b"\xff").code() for rpc in rpcs if "Health" not in rpc}
        assert codes == {StatusCode.INVALID_ARGUMENT}
        assert call(channel, "/grpc.health.v1.Health/Check", request=b"\xff").code() == StatusCode.NOT_FOUND


def test_what_is_not_classed_needs_the_write_scope(guarded, monkeypatch):
    ask = "/kgfusion.v1.QueryService/Ask"
    monkeypatch.setattr(methods, "KINDS", {})
    with channel_to(guarded.grpc) as channel:
        assert call(channel, ask, READ).code() == StatusCode.PERMISSION_DENIED
    assert [get(guarded.http, ASK, token).status for token in (READ, WRITE)] == [403, 200]
    assert methods.kind_of(ask).heavy


@pytest.mark.parametrize(("path", "allowed"), [(ASK, 200), ("/metrics", 200), ("/nothing", 404)])
def test_http_has_the_same_tokens(guarded, path, allowed):
    replies = [get(guarded.http, path, token) for token in ("", "wrong", READ, WRITE)]
    assert [reply.status for reply in replies] == [401, 401, allowed, allowed]
    assert replies[0].headers["www-authenticate"] == "Bearer"


def test_a_guarded_server_goes_by_any_name_but_still_refuses_other_origins(guarded):
    host = {"Host": "kg.example:8080"}
    assert get(guarded.http, "/healthz", headers=host).status == 200
    assert get(guarded.http, ASK, READ, {**host, "Origin": "https://kg.example:8080"}).status == 200
    assert get(guarded.http, ASK, READ, {**host, "Origin": "https://other.example"}).status == 403


def test_a_link_from_elsewhere_may_read_but_not_write(guarded, monkeypatch):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert get(guarded.http, ASK, WRITE, link).headers["x-frame-options"] == "DENY"
    assert get(guarded.http, ASK, WRITE, link).status == 200
    monkeypatch.setitem(KINDS, "/sparql", methods.HEAVY_WRITE)
    assert get(guarded.http, ASK, WRITE, link).status == 403


def test_a_reader_teaches_nothing_and_changes_nothing(tmp_path, write, monkeypatch):
    def contents():
        with closing(sqlite3.connect(tmp_path / "store" / FILENAME)) as database:
            return list(database.iterdump())

    observed = []
    monkeypatch.setattr(Learner, "observe", lambda _, graph, outcome: observed.append(outcome[0].learn))
    files = [write(f"{name}.csv", "title,year\nWinter Ferry,2011\nAli,2001\n") for name in "ab"]
    with server(tmp_path / "store", Access(TOKENS)) as bound:
        with Client(bound.grpc, token=WRITE) as writer:
            writer.add(*files)
            writer.ask("Winter Fery", "year")
        before = contents()
        with Client(bound.grpc, token=READ) as reader:
            assert reader.ask("Winter Fery", "year").answers[0].value == "2011"
            assert len(list(reader.ask_batch([("Ali", "year")]))) == 1
            reader.verify("Ali was released in 2001.")
            reader.query('SELECT * { "Ali" :year ?y }')
            reader.match_schemas(*files)
    assert observed[:3] == [True, False, False]
    assert not any(observed[1:])
    assert contents() == before


def test_tokens_come_from_the_environment_and_a_file(write, monkeypatch):
    monkeypatch.setenv("KGFUSION_READ_TOKEN", f"{READ} {READ}2\n")
    tokens = configured_tokens(write("tokens", f"\ufeff# the loader\r\nWrite  {WRITE}\r\n\r\n"))
    scopes = [tokens.authorize(f"bearer {token}", Scope.READ) for token in (READ, f"{READ}2", WRITE)]
    assert scopes == [Scope.READ, Scope.READ, Scope.WRITE]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no token"),
        (WRITE, "line 1: write `read TOKEN`"),
        ("read 0123456789", "at least 16"),
        (f"read {WRITE}\nwrite {WRITE}", "both scopes"),
    ],
)
def test_a_bad_token_file_is_refused_without_quoting_it(write, text, cause):
    with pytest.raises(InvalidRequestError, match=cause) as refusal:
        configured_tokens(write("tokens", text))
    assert "0123456789" not in str(refusal.value)


def test_an_empty_variable_does_not_open_the_server(kgfusion, tmp_path, monkeypatch):
    monkeypatch.setenv("KGFUSION_WRITE_TOKEN", "")
    ran = kgfusion("serve", "--store", tmp_path)
    assert (ran.code, "KGFUSION_WRITE_TOKEN: a token needs" in ran.err) == (1, True)
