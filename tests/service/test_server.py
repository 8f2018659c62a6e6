import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

import grpc
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from kgfusion.client import Client
from kgfusion.errors import InvalidRequestError
from kgfusion.service.addresses import checked_host, private_address
from kgfusion.service.server import SERVICES, serve, serve_privately


@pytest.mark.parametrize("address", ["127.0.0.1:50051", "127.0.0.2:0", "localhost:80", "[::1]:65535"])
def test_loopback_addresses_are_allowed(address):
    assert checked_host(address, guarded=False) == address.rpartition(":")[0]


@pytest.mark.parametrize("address", ["0.0.0.0:50051", "[::]:50051", "192.0.2.1:1", "localhost.example:1"])
def test_other_addresses_are_refused(address):
    with pytest.raises(InvalidRequestError, match="not a loopback address"):
        checked_host(address, guarded=False)


@pytest.mark.parametrize("address", ["", "50051", ":50051", "127.0.0.1", "127.0.0.1:65536", "localhost:http"])
def test_an_address_needs_a_host_and_a_port(address):
    with pytest.raises(InvalidRequestError, match="HOST:PORT"):
        checked_host(address, guarded=False)


def test_a_second_server_cannot_take_the_port(films, tmp_path):
    with pytest.raises(InvalidRequestError, match="Cannot listen"), serve(tmp_path, films.address):
        pass


def test_reflection_describes_every_service(films):
    with grpc.insecure_channel(films.address) as channel:
        reflected = ProtoReflectionDescriptorDatabase(channel)
        assert set(SERVICES) <= set(reflected.get_services())
        for name in SERVICES:
            assert reflected.FindFileContainingSymbol(name).service[0].method


@pytest.mark.parametrize("temporary_folder", ["a b%41", "long" * 30])
def test_the_private_service_is_closed_to_other_users(tmp_path, monkeypatch, temporary_folder):
    with tempfile.TemporaryDirectory() as short:
        Path(short, temporary_folder).mkdir()
        monkeypatch.setattr(tempfile, "tempdir", f"{short}/{temporary_folder}")
        with serve_privately(tmp_path) as address, Client(address) as client:
            folder = Path(unquote(address.removeprefix("unix:"))).parent
            assert stat.S_IMODE(folder.stat().st_mode) == 0o700
            assert client.files() == []
        assert not folder.exists()


def test_the_socket_of_a_killed_command_is_removed_by_the_next(monkeypatch):
    code = "import os, kgfusion.service.addresses as a\nwith a.private_address(): os._exit(0)"
    with tempfile.TemporaryDirectory() as temporary:
        subprocess.run([sys.executable, "-c", code], env={**os.environ, "TMPDIR": temporary}, check=True)
        [left] = Path(temporary).iterdir()
        monkeypatch.setattr(tempfile, "tempdir", temporary)
        with private_address():
            assert not left.exists()
