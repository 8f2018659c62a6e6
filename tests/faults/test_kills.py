"""A process dies, or is told to stop, in the middle of a change."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks import kills
from benchmarks.revisions import killable_server, write_revision
from kgfusion.client import Client
from kgfusion.service.server import serve
from tests.faults.uploading import stalled_upload
from tests.query.stores import Store
from tests.query.test_lessons import MISTAKEN, PEOPLE, cities

# The process kills itself just after a step of the change. With no cache, the step has reached the disk.
DYING = """
import os, pathlib, pkgutil, sys
from kgfusion.store import database
from tests.query.test_lessons import *

database.WRITER_CACHE_KIB = 1
owner, _, name = sys.argv[2].rpartition(".")
step = getattr(pkgutil.resolve_name(owner), name)
setattr(pkgutil.resolve_name(owner), name, lambda *given: (step(*given), os.kill(os.getpid(), 9)))
with Store(pathlib.Path(sys.argv[1])) as store:
    store.shelf.put("acknowledged", True)
    exec(sys.argv[3])
"""
WRITER = "kgfusion.store.writer.Writer"
CHANGES = {
    "add": (f"{WRITER}.add_claims", "store.add({'new.csv': cities()})"),
    "replace": (f"{WRITER}.remove_file", "store.add({'sloppy.csv': cities()})"),
    "remove": (f"{WRITER}.remove_file", "store.remove('sloppy')"),
    "learning from files": (f"{WRITER}.clear_questions", "store.add({'sloppy.csv': cities()})"),
    "learning from questions": (f"{WRITER}.add_questions", "[store.ask(n, 'city', True) for n in MISTAKEN]"),
}


@pytest.mark.parametrize(("step", "change"), CHANGES.values(), ids=CHANGES)
def test_a_kill_undoes_the_change_in_progress_and_nothing_before_it(tmp_path, monkeypatch, step, change):
    def state(store):
        return store.sources(), [store.ask(name, "city").answers for name in PEOPLE[:20]]

    monkeypatch.setattr(
        "kgfusion.learning.sample.MAX_NAMES", 50
    )  # So that questions have something to teach.
    with Store(tmp_path) as store:
        store.add({"a.csv": cities(), "b.csv": cities(), "sloppy.csv": cities(MISTAKEN)})
        before, version = state(store), store.version()

    died = subprocess.run(
        [sys.executable, "-c", DYING, tmp_path, step, change], cwd=Path(__file__).parents[2]
    )

    assert died.returncode == -signal.SIGKILL
    with Store(tmp_path) as store:
        assert (state(store), store.version()) == (before, version + 1)
        assert store.shelf.get("acknowledged")
        store.remove("sloppy")
    assert kills.is_sound(tmp_path / "store")


def test_kills_at_random_moments_lose_nothing(tmp_path):
    outcome = kills.run(tmp_path, kills=2, seed=1)
    assert outcome.interrupted.total() == 2
    assert (outcome.lost, outcome.half_loaded, outcome.damaged, outcome.left_behind) == (0, 0, 0, 0)


def test_a_server_clears_the_uploads_of_a_killed_one_but_not_of_a_live_one(tmp_path, monkeypatch):
    def spooled_after_another_starts():
        with serve(tmp_path / "store", "127.0.0.1:0"):
            return list(tmp_path.glob("tmp/*"))

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "tmp"))
    with killable_server(tmp_path) as (client, server), stalled_upload(client):
        assert spooled_after_another_starts()
        server.kill()
        server.wait()
        assert list(tmp_path.glob("tmp/*"))
        assert not spooled_after_another_starts()


def test_sigterm_lets_an_upload_finish_and_leaves_one_file(tmp_path):
    with killable_server(tmp_path) as (client, server):
        client.add(write_revision(tmp_path, "north", 1, 5))
        with stalled_upload(client) as finish:
            server.terminate()
            time.sleep(1.5)  # The server looks for signals once a second.
            assert finish() == ["stalled"]
        assert server.wait(60) == 0

    assert [path.name for path in (tmp_path / "store").iterdir()] == ["store.sqlite"]
    assert not list(tmp_path.glob("tmp/*"))
    with serve(tmp_path / "store", "127.0.0.1:0") as address, Client(address) as client:
        assert [file.name for file in client.files()] == ["north", "stalled"]
