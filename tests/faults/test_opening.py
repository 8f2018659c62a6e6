"""A store or a model is not what was expected."""

import shutil
import socket
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from benchmarks.revisions import killable_server, write_revision
from kgfusion.client import ServiceError
from kgfusion.encoding.encoder import DEFAULT_MODEL
from kgfusion.encoding.model_files import download_onnx_model
from kgfusion.errors import StoreError
from kgfusion.store.database import FILENAME, FORMAT_VERSION
from kgfusion.v1.errors_pb2 import ERROR_REASON_MODEL
from tests.query.stores import Store

PEOPLE = "name,city\nAnn Lee,Leeds\nBo Lund,Oslo\n"


def execute(folder, script):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / FILENAME)) as connection:
        connection.executescript(script)


def test_a_model_that_cannot_be_downloaded_says_what_to_do_and_adds_nothing(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # Held, and never listened on.
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        with killable_server(tmp_path, settings) as (client, _):
            with pytest.raises(ServiceError, match="give a folder") as failure:
                client.add(write_revision(tmp_path, "north", 1, 5))
            assert failure.value.reason == ERROR_REASON_MODEL
            assert client.files() == []


@pytest.fixture
def model_folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    for path in download_onnx_model(DEFAULT_MODEL):
        (folder / path.name).symlink_to(path)
    return folder


def test_a_model_folder_is_judged_by_its_vectors(store, model_folder):
    store.add({"a.csv": PEOPLE})
    with Store(store.folder, str(model_folder)) as offline:
        offline.add({"b.csv": "name,age\nCy Marsh,3\n"})
    assert store.values("Cy Marsh", "age") == ["3"]

    other = np.random.default_rng(0).bytes(384).hex()
    execute(store.folder / "store", f"UPDATE field_vectors SET vector = x'{other}'")
    with pytest.raises(StoreError, match="leave the model out"):
        Store(store.folder, str(model_folder))


def test_a_store_finds_its_model_folder_from_anywhere_and_outlives_it(tmp_path, model_folder, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Store(tmp_path, "model") as store:
        store.add({"a.csv": PEOPLE})
    monkeypatch.chdir(model_folder)
    with Store(tmp_path) as store:
        store.add({"b.csv": "name,age\nCy Marsh,3\n"})
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(model_folder)
    with Store(tmp_path, DEFAULT_MODEL) as store:
        assert store.values("Cy Marsh", "age") == ["3"]


def test_a_store_upgraded_by_another_process_is_written_no_more(store):
    execute(store.folder / "store", f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match="upgrade kgfusion"):
        store.add({"a.csv": PEOPLE})


@pytest.mark.parametrize("version", [0, 1, 7])
def test_another_programs_database_is_refused_and_left_alone(tmp_path, kgfusion, version):
    execute(tmp_path, f"CREATE TABLE orders (id); PRAGMA user_version = {version}")
    before = (tmp_path / FILENAME).read_bytes()
    ran = kgfusion("files", "--store", tmp_path)
    assert ran.code == 1
    assert "not a kgfusion store" in ran.err
    assert (tmp_path / FILENAME).read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:16384].ljust(len(data), b"\xa5")],
    ids=["cut short", "overwritten"],
)
def test_a_damaged_store_is_neither_answered_from_nor_backed_up(store, kgfusion, damage):
    store.add({"a.csv": PEOPLE})
    store.close()
    path = store.folder / "store" / FILENAME
    path.write_bytes(damage(path.read_bytes()))
    for command in (["ask", "Ann Lee", "city"], ["backup", store.folder / "copy"]):
        ran = kgfusion(*command, "--store", path.parent)
        assert ran.code == 1
        assert "It is damaged: restore a backup" in ran.err
    assert not (store.folder / "copy" / FILENAME).exists()


def test_a_file_named_as_the_store_is_refused(kgfusion, write):
    path = write("a.csv", PEOPLE)
    ran = kgfusion("add", path, "--store", path)
    assert ran.code == 1
    assert "Check that it is a folder" in ran.err


def test_a_folder_may_have_any_name(tmp_path):
    (folder := tmp_path / "a b?c#d%41é").mkdir()
    with Store(folder) as store:
        store.add({"a.csv": PEOPLE})
    assert (folder / "store" / FILENAME).stat().st_size
