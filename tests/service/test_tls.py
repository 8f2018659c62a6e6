"""TLS and mutual TLS, on both transports."""

import ssl
import subprocess
from http.client import HTTPException

import pytest
import trustme

from kgfusion import client
from kgfusion.service.access import Access
from kgfusion.service.tls import Tls
from tests.service.servers import ASK, READ, TOKENS, get, server


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("pem"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca")
    for name, issuer in (("server", authority), ("client", authority), ("stranger", trustme.CA())):
        issued = issuer.issue_cert("127.0.0.1")
        issued.cert_chain_pems[0].write_to_path(folder / name)
        issued.private_key_pem.write_to_path(folder / f"{name}.key")
    return folder


def admitted(bound, pem, identity):
    """Whether gRPC and HTTP answer. An identity of None uses no TLS, and an empty one no certificate."""
    files = (pem / identity, pem / f"{identity}.key") if identity else ()
    context = ssl.create_default_context(cafile=pem / "ca")
    if files:
        context.load_cert_chain(*files)
    plain = identity is None
    with client.Client(
        bound.grpc, token=READ, tls=not plain and client.Tls(pem / "ca", *files), retries=0
    ) as c:
        try:
            by_grpc = c.files() == []
        except client.errors.UnavailableError:
            by_grpc = False
    try:
        return by_grpc, get(bound.http, ASK, READ, tls=None if plain else context).status == 200
    except (OSError, HTTPException):
        return by_grpc, False


def test_tls_shuts_out_plain_text(pem, tmp_path):
    with server(tmp_path, Access(TOKENS, Tls(pem / "server", pem / "server.key"))) as bound:
        assert admitted(bound, pem, "") == (True, True)
        assert admitted(bound, pem, None) == (False, False)


def test_mutual_tls_admits_only_certificates_of_its_authority(pem, tmp_path):
    with server(tmp_path, Access(TOKENS, Tls(pem / "server", pem / "server.key", pem / "ca"))) as bound:
        assert admitted(bound, pem, "client") == (True, True)
        assert {admitted(bound, pem, identity) for identity in ("stranger", "", None)} == {(False, False)}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"cert": "server", "key": "client.key"}, "a PEM certificate and its key"),
        ({"cert": "absent", "key": "server.key"}, "No such file"),
        ({"cert": "server", "key": "server.key", "client-ca": "server.key"}, "must hold PEM certificates"),
        ({"client-ca": "ca"}, "needs both"),
    ],
)
def test_bad_files_stop_the_server_from_starting(kgfusion, pem, tmp_path, files, cause):
    ran = kgfusion(
        "serve", "--store", tmp_path, *(f"--tls-{flag}={pem / name}" for flag, name in files.items())
    )
    assert ran.code
    assert cause in ran.err


def test_a_failed_handshake_prints_only_the_error(program, pem, tmp_path, monkeypatch):
    monkeypatch.delenv("GRPC_VERBOSITY", raising=False)
    with server(tmp_path, Access(TOKENS, Tls(pem / "server", pem / "server.key"))) as bound:
        command = [program, "files", "--server", f"tls://{bound.grpc}"]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
    [line] = ran.stderr.splitlines()
    assert "the CA signed the server's certificate" in line
