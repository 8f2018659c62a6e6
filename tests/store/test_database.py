import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from kgfusion.encoding.onnx import OnnxEncoder
from kgfusion.errors import StoreError
from kgfusion.query.requests import Question, TriplePattern, Variable
from kgfusion.store.database import FILENAME, FORMAT_VERSION
from tests.query.stores import Store, table, word

PEOPLE = [word(n) for n in range(100)]


def everyone_in(city):
    return table("name,city", ((name, city) for name in PEOPLE))


def test_questions_never_see_half_of_a_change(store):
    stop = Event()

    def watch():
        seen = {}
        while not stop.is_set():
            with store.read() as view:
                results = view.ask_many([Question(name, "city") for name in PEOPLE[::33]])
            [state] = {tuple((a.value, len(a.evidence)) for a in r.answers + r.rejected) for r in results}
            assert seen.setdefault(view.version, state) == state
            assert len(state) == 1
        return len(seen)

    store.add({"a.csv": everyone_in("Oslo")})
    with ThreadPoolExecutor(2) as pool:
        watchers = [pool.submit(watch) for _ in range(2)]
        try:
            for city in ("Graz", "Lyon"):
                store.add({"a.csv": everyone_in(city), "b.csv": everyone_in(city)})
                assert store.values(PEOPLE[0], "city") == [city]
                store.remove("b")
        finally:
            stop.set()
    assert all(watcher.result() > 1 for watcher in watchers)


def test_a_view_keeps_its_version_while_the_store_moves_on(store):
    store.add({"a.csv": everyone_in("Oslo")})
    with store.read() as view:
        store.remove("a")
        assert store.values(PEOPLE[0], "city") == []
        assert view.ask(Question(PEOPLE[0], "city")).answers[0].value == "Oslo"


def test_a_scan_left_unfinished_does_not_hold_later_questions_in_the_past(store):
    store.add({"a.csv": everyone_in("Oslo")})
    with store.read() as view:
        unfinished = view.match([TriplePattern(Variable("who"), "city", Variable("where"))])
        next(unfinished)
    store.add({"a.csv": everyone_in("Graz")})
    assert store.values(PEOPLE[0], "city") == ["Graz"]


def test_a_restart_and_a_reload_embed_nothing(tmp_path, monkeypatch):
    files = {"a.csv": everyone_in("Oslo"), "b.csv": everyone_in("Oslo"), "c.csv": everyone_in("Graz")}
    with Store(tmp_path) as store:
        store.add(files)
        before = store.ask(PEOPLE[0], "city"), store.sources()
    monkeypatch.setattr(OnnxEncoder, "encode", lambda _, texts: pytest.fail(f"embedded {texts}"))
    with Store(tmp_path) as store:
        assert (store.ask(PEOPLE[0], "city"), store.sources()) == before
        store.add(files)


def test_removing_the_last_file_leaves_no_rows(store):
    store.add({"a.csv": everyone_in("Oslo"), "b.csv": everyone_in("Graz")})
    store.add({"a.csv": "name,age\nAnn Lee,3\n"})
    store.remove("a")
    store.remove("b.csv")
    with closing(sqlite3.connect(store.folder / "store" / FILENAME)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        filled = {name for (name,) in tables if connection.execute(f"SELECT 1 FROM {name}").fetchall()}
    assert filled == {"meta", "documents", "sqlite_sequence"}


def test_another_model_and_a_newer_format_are_refused(store):
    store.add({"a.csv": everyone_in("Oslo")})
    with pytest.raises(StoreError, match="not 'another/model'"):
        Store(store.folder, "another/model")
    with closing(sqlite3.connect(store.folder / "store" / FILENAME)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match="upgrade"):
        Store(store.folder)


def test_a_file_that_is_no_store_is_reported(tmp_path, write):
    write(f"store/{FILENAME}", "not a database, though long enough to have the header of one" * 9)
    with pytest.raises(StoreError, match="cannot use the store"):
        Store(tmp_path)
