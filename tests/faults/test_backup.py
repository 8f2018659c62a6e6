"""`kgfusion backup`."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from benchmarks.kills import is_sound
from benchmarks.revisions import SOURCES, person, revisions_in, write_revision
from kgfusion.client import Client
from kgfusion.client.backups import save_backup
from kgfusion.service.server import serve
from kgfusion.store.database import FILENAME
from kgfusion.v1.sources_pb2 import BackupResponse
from tests.query.test_lessons import MISTAKEN, PEOPLE, cities
from tests.schema_matching.shop import SOURCE, TARGET


def test_the_copy_has_reviews_corrections_priors_and_lessons(client, kgfusion, write, tmp_path, monkeypatch):
    def state(client):
        answers = [client.ask(name, "city", learn=False) for name in PEOPLE[:20]]
        return client.files(), client.sources(), client.relations(), client.reviews(), answers

    monkeypatch.setattr(
        "kgfusion.learning.sample.MAX_NAMES", 50
    )  # So that questions have something to teach.
    client.add(write("a.csv", cities()), write("b.csv", cities()), write("sloppy.csv", cities(MISTAKEN)))
    client.set_prior("b", 0.6)
    client.correct(PEOPLE[0], "city", "Bergen")
    client.open_review("shop", write("shop.sql", SOURCE), write("model.csv", TARGET))
    review = client.accept_match("shop", "cust.xq7", "customer.region_code")
    untaught = client.sources()
    list(client.ask_batch((name, "city") for name in MISTAKEN))

    assert kgfusion("backup", tmp_path / "copy", "--server", client.address).code == 0

    assert [path.name for path in (tmp_path / "copy").iterdir()] == [FILENAME]
    with serve(tmp_path / "copy", "127.0.0.1:0") as address, Client(address) as copy:
        assert state(copy) == state(client)
        assert copy.sources() != untaught
        assert copy.review("shop") == review
        assert copy.ask(PEOPLE[0], "city").answers[0].value == "Bergen"
        copy.remove("a")
        assert (tmp_path / "copy" / f"{FILENAME}-wal").exists()


def test_a_copy_made_during_changes_is_of_one_version(client, kgfusion, tmp_path):
    stop = Event()

    def replace(revision):
        client.add(*(write_revision(tmp_path, source, revision, 30) for source in SOURCES))

    def keep_replacing(revision=1):
        while not stop.is_set():
            replace(revision := revision + 1)

    replace(1)
    copies = [tmp_path / f"copy{number}" for number in range(5)]
    with ThreadPoolExecutor(1) as thread:
        replacing = thread.submit(keep_replacing)
        try:
            assert not any(kgfusion("backup", copy, "--server", client.address).code for copy in copies)
        finally:
            stop.set()
        replacing.result()
    for copy in copies:
        assert is_sound(copy)
        with serve(copy, "127.0.0.1:0") as address, Client(address) as opened:
            seen = revisions_in(opened.ask(person(0), "revision"))
        assert seen == dict.fromkeys(SOURCES, seen["north"])


def test_it_never_overwrites_a_store_and_copies_nothing_that_was_removed(store, kgfusion):
    store.add({"a.csv": "name,city\nAnn Lee,Leeds\n", "b.csv": "name,city\nBo Lund,Timbuktu\n"})
    store.remove("b")
    folder, copy = store.folder / "store", store.folder / "copy"
    assert kgfusion("backup", copy, "--store", folder).code == 0
    assert b"Leeds" in (copied := (copy / FILENAME).read_bytes())
    assert b"Timbuktu" not in copied
    for target in (copy, folder):
        ran = kgfusion("backup", target, "--store", folder)
        assert ran.code == 1
        assert "already holds a store" in ran.err


def test_a_copy_that_ends_early_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match="did not arrive whole"):
        save_backup([BackupResponse(data=b"SQLite format 3\0", size=4096)], tmp_path)
    assert not any(tmp_path.iterdir())
