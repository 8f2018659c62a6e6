"""Real servers on loopback, with the real model, and real clients of them."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import pytest

from kgfusion.cli.commands.demo import SOURCES
from kgfusion.cli.main import run
from kgfusion.client import Client

ANY_PORT = "127.0.0.1:0"


@pytest.fixture(autouse=True)
def _no_settings_of_the_user(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.startswith("KGFUSION_")]:
        monkeypatch.delenv(name)


def _client_of_new_server(store: Path) -> Iterator[Client]:
    from kgfusion.service.server import serve

    with serve(store, ANY_PORT) as address, Client(address, timeout=120) as client:
        yield client


@pytest.fixture
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    """A client of an empty store of this test's own."""
    yield from _client_of_new_server(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="session")
def films(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    """A client of the demo's sources. Every test shares them, so none may change them."""
    for client in _client_of_new_server(tmp_path_factory.mktemp("films")):
        assert not client.add(SOURCES).refused
        yield client


@pytest.fixture
def own_films(client: Client) -> Client:
    """A client of the demo's sources, for a test that changes them."""
    assert not client.add(SOURCES).refused
    return client


@pytest.fixture
def write(tmp_path: Path) -> Callable[[str, str], Path]:
    """Writes a text file under `tmp_path`, with its folders, and returns its path."""

    def write(name: str, text: str) -> Path:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


class Ran(NamedTuple):
    code: object
    out: str
    err: str


@pytest.fixture
def kgfusion(capsys: pytest.CaptureFixture[str]) -> Callable[..., Ran]:
    """Runs a command line in this process, which saves the imports that `program` repeats."""

    def kgfusion(*arguments: object) -> Ran:
        with pytest.raises(SystemExit) as exit_:
            run([str(argument) for argument in arguments])
        return Ran(exit_.value.code, *capsys.readouterr())

    return kgfusion


@pytest.fixture(scope="session")
def program() -> Path:
    """The installed `kgfusion`, for tests of signals, terminals and start-up."""
    return Path(sys.executable).with_name("kgfusion")
