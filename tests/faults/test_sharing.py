"""Several clients and processes use one store."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Barrier, Event

import grpc
import pytest

from benchmarks import soak
from benchmarks.revisions import person, revisions_in, write_revision
from kgfusion import limits
from kgfusion.client import Client
from kgfusion.errors import StoreError
from kgfusion.service.server import serve
from kgfusion.store import database
from kgfusion.store.database import FILENAME, Database
from kgfusion.v1.sources_pb2 import AddFilesRequest, FileHeader
from kgfusion.v1.sources_pb2_grpc import SourceServiceStub
from tests.faults.uploading import stalled_upload
from tests.service.test_uploads import parts


def test_a_stalled_upload_keeps_no_other_writer_waiting(client, tmp_path):
    with stalled_upload(client) as finish:
        client.add(write_revision(tmp_path, "north", 1, 5))
        client.correct(person(0), "city", "Bergen")
        assert finish() == ["stalled"]
    assert [file.name for file in client.files()] == ["north", "stalled"]


def test_an_upload_that_stays_silent_is_ended(client, monkeypatch):
    monkeypatch.setattr("kgfusion.service.uploads.STALL_SECONDS", 0.5)
    requests = SimpleQueue()
    for request in [*parts("whole.csv"), *parts("stalled.csv")[:-1]]:
        requests.put(request)
    with grpc.insecure_channel(client.address) as channel, pytest.raises(grpc.RpcError) as failure:
        list(SourceServiceStub(channel).AddFiles(iter(requests.get, None), timeout=60))
    requests.put(None)
    assert "sent nothing" in failure.value.details()
    assert client.files() == []


@pytest.mark.parametrize(
    ("limit", "most", "requests"),
    [
        (limits.UPLOAD_FILES, 1, [*parts("a.csv"), *parts("b.csv")]),
        (limits.UPLOAD_BYTES, 60, [*parts("a.csv"), *parts("b.csv")]),
        (limits.UPLOAD_BYTES, 60, [AddFilesRequest(header=FileHeader(filename="a.csv", size=61))]),
    ],
    ids=["files", "bytes sent", "bytes announced"],
)
def test_an_upload_cannot_fill_the_temporary_folder(client, monkeypatch, limit, most, requests):
    monkeypatch.setattr(limit, "value", most)
    with grpc.insecure_channel(client.address) as channel:
        stub = SourceServiceStub(channel)
        with pytest.raises(grpc.RpcError) as failure:
            list(stub.AddFiles(iter(requests)))
        assert limit.variable in failure.value.details()
        list(stub.AddFiles(iter(parts("next.csv"))))
    assert [file.name for file in client.files()] == ["next"]


def test_an_aborted_upload_leaves_nothing(tmp_path, monkeypatch):
    (spool := tmp_path / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(spool))
    with serve(tmp_path / "store", "127.0.0.1:0") as address, Client(address) as client:
        with stalled_upload(client):
            assert any(spool.iterdir())
        assert client.files() == []
    assert not any(spool.iterdir())


def test_a_server_sees_what_other_processes_add_at_once(program, tmp_path):
    store = tmp_path / "store"
    adding = [
        subprocess.Popen([program, "add", write_revision(tmp_path, name, 7, 20), "--store", store])
        for name in ("north", "south")
    ]
    with serve(store, "127.0.0.1:0") as address, Client(address) as client:
        client.add(write_revision(tmp_path, "east", 7, 20))
        assert [process.wait(120) for process in adding] == [0, 0]
        assert revisions_in(client.ask(person(0), "revision")) == {"north": 7, "south": 7, "east": 7}


def test_many_may_create_one_store_at_once(tmp_path):
    together = Barrier(8)

    def create(folder):
        together.wait(60)
        opened = Database(folder)
        with opened.write():
            pass
        opened.close()

    with ThreadPoolExecutor(8) as threads:
        for folder in (tmp_path / str(attempt) for attempt in range(5)):
            list(threads.map(create, [folder] * 8))
            with Database(folder).read() as connection:
                assert connection.execute("SELECT value FROM meta WHERE key = 'version'").fetchall() == [(8,)]


def test_a_change_that_must_wait_says_so_and_can_be_cancelled(tmp_path):
    class InterruptedWaitError(Exception):
        pass

    def interrupt(event):
        assert "waiting" in event.progress.stage
        raise InterruptedWaitError

    other = Database(tmp_path / "store")
    # The server stops only once the cancelled call has ended, which it does while the store is still locked.
    with other.write(), serve(tmp_path / "store", "127.0.0.1:0") as address, Client(address) as client:
        with pytest.raises(InterruptedWaitError):
            client.add(write_revision(tmp_path, "north", 1, 5), on_event=interrupt)
        assert client.files() == []
        with pytest.raises(StoreError, match="try again"), Database(tmp_path / "store").write(0.2):
            pass


def test_the_log_stays_small_though_someone_is_always_reading(store, monkeypatch):
    monkeypatch.setattr(database, "LOG_BYTES", limit := 1 << 20)
    opened, stop, sizes = Database(store.folder / "store"), Event(), []

    def read_in_relay():
        """Each read begins before the last one ends."""
        while not stop.is_set():
            with store.read():
                time.sleep(0.02)

    with ThreadPoolExecutor(4) as threads:
        readers = [threads.submit(read_in_relay) for _ in range(4)]
        try:
            for number in range(60):
                with opened.write() as connection:
                    connection.execute(
                        "REPLACE INTO documents VALUES ('x', 0, ?)", (f"{number:04}" * 50_000,)
                    )
                sizes.append((store.folder / "store" / f"{FILENAME}-wal").stat().st_size)
        finally:
            stop.set()
    assert [reader.result() for reader in readers] == [None] * 4
    assert max(sizes) < 3 * limit


def test_a_long_read_lets_the_log_grow_only_while_it_lasts(store, monkeypatch):
    monkeypatch.setattr(database, "LOG_BYTES", 1 << 20)
    monkeypatch.setattr(database, "LOG_WAIT_SECONDS", 0.2)
    opened, log = Database(store.folder / "store"), store.folder / "store" / f"{FILENAME}-wal"

    def write(letter):
        with opened.write() as connection:
            connection.execute("REPLACE INTO documents VALUES ('x', 0, ?)", (letter * (2 << 20),))

    with store.read():
        write("a")
        assert log.stat().st_size > 2 << 20
    write("b")
    assert log.stat().st_size == 0


def test_clients_see_no_error_and_no_mixed_version_while_sources_are_replaced(tmp_path):
    ran, _ = soak.run(tmp_path, seconds=2, clients=4)
    assert ran.seconds
    assert ran.revision > 1
    assert (ran.errors, ran.mixed) == ([], [])
