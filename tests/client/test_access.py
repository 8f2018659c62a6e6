import subprocess

import grpc
import pytest

from kgfusion.client import Client, PlaintextTokenError, Tls
from kgfusion.client.access import stays_on_this_machine
from kgfusion.client.errors import UnavailableError
from kgfusion.v1 import query_pb2


def answer(context):
    return [query_pb2.AskResponse(version=7)]


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """A folder with a CA, a server and a client that it signed, and another CA."""
    folder = tmp_path_factory.mktemp("pem")
    signed = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
    for name, extra in {"ca": "", "other": "", "server": signed, "client": signed}.items():
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
            f"-subj /CN={name} -keyout {name}.key -out {name}.crt {extra}"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def secure(scripted, pem):
    def secure(mutual=False):
        key, cert, ca = ((pem / name).read_bytes() for name in ("server.key", "server.crt", "ca.crt"))
        credentials = grpc.ssl_server_credentials([(key, cert)], ca if mutual else None, mutual)
        return scripted(answer, credentials=credentials)

    return secure


@pytest.fixture
def elsewhere(monkeypatch):
    """Has the client take the test's own server for another machine."""
    monkeypatch.setattr("kgfusion.client.access.stays_on_this_machine", lambda address: False)


def version(address, **options):
    with Client(address, retries=0, **options) as client:
        return client.ask("a", "b").version


def test_every_kind_of_call_carries_the_token(scripted, write):
    server = scripted(lambda context: [query_pb2.AskResponse()])
    with Client(server.address, token="s3cret\n") as client:
        client.ask("a", "b")
        client.files()
        list(client.ask_batch([("a", "b")]))
        client.add(write("a.csv", "a,b\n"))
    assert [metadata["authorization"] for _, metadata in server.calls] == ["Bearer s3cret"] * 4


@pytest.mark.parametrize("token", ["s3cret\r\nx-role: admin", "s3cret word", "s3creté"])
def test_a_token_that_no_header_can_hold_is_refused_without_being_shown(scripted, token):
    with pytest.raises(ValueError, match="ASCII") as failure:
        Client(scripted(answer).address, token=token)
    assert "s3cret" not in str(failure.value)


def test_loopback_is_told_by_the_text_of_the_address():
    here = ["127.0.0.1:1", "127.8.0.1:1", "[::1]:1", "LocalHost:1", "unix:/run/kg.sock"]
    away = ["kg.example:1", "0.0.0.0:1", "127.0.0.1.example:1", "localhost.example:1", "192.0.2.1:1", ""]
    away += ["ipv4:192.0.2.1:1,127.0.0.1:1", "dns://192.0.2.1/localhost:1", "127.0.0.1:1@kg.example"]
    assert [address for address in here + away if stays_on_this_machine(address)] == here


def test_a_token_leaves_the_machine_only_encrypted_or_by_choice(scripted, secure, pem, elsewhere):
    server = scripted(answer)
    with pytest.raises(PlaintextTokenError):
        version(server.address, token="s3cret")
    assert not server.calls
    assert version(server.address) == 7
    assert version(server.address, token="s3cret", allow_plaintext_token=True) == 7
    assert version(secure().address, token="s3cret", tls=Tls(pem / "ca.crt")) == 7


def test_the_systems_roots_are_trusted(secure, pem, monkeypatch):
    address = secure().address
    monkeypatch.setenv("SSL_CERT_FILE", str(pem / "ca.crt"))
    assert version(f"tls://{address}") == version(address, tls=True) == 7


def test_a_failed_handshake_is_explained(scripted, secure, pem):
    for server, tls in [
        (secure(), Tls(pem / "other.crt")),
        (secure(), True),
        (secure(), False),
        (scripted(answer), True),
        (secure(mutual=True), Tls(pem / "ca.crt")),
    ]:
        with pytest.raises(UnavailableError, match="both use TLS"):
            version(server.address, tls=tls, token="s3cret")
        assert not server.calls


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["gone.crt"], "gone.crt cannot be read"),
        (["ca.key"], "no certificate"),
        (["ca.crt", "client.crt"], "both"),
        (["ca.crt", "client.crt", "server.key"], "its own key"),
    ],
)
def test_a_bad_tls_file_is_named(secure, pem, names, message):
    with pytest.raises(ValueError, match=message):
        Client(secure().address, tls=Tls(*(pem / name for name in names)))


def test_the_command_line_takes_credentials_from_the_environment(kgfusion, secure, pem, monkeypatch):
    server = secure(mutual=True)
    monkeypatch.setenv("KGFUSION_TOKEN", "s3cret")
    for name, file in {"CA": "ca.crt", "CLIENT_CERT": "client.crt", "CLIENT_KEY": "client.key"}.items():
        monkeypatch.setenv(f"KGFUSION_TLS_{name}", str(pem / file))

    assert kgfusion("ask", "a", "b", "--json", "--server", server.address).code == 0
    assert server.calls[0][1]["authorization"] == "Bearer s3cret"


def test_the_command_line_keeps_a_token_from_travelling_in_clear(kgfusion, scripted, monkeypatch, elsewhere):
    server = scripted(answer)
    command = ("ask", "a", "b", "--json", "--server", server.address)
    monkeypatch.setenv("KGFUSION_TOKEN", "s3cret")
    ran = kgfusion(*command)
    assert (ran.code, server.calls) == (2, [])
    assert "KGFUSION_ALLOW_PLAINTEXT_TOKEN" in ran.err

    monkeypatch.setenv("KGFUSION_ALLOW_PLAINTEXT_TOKEN", "1")
    assert kgfusion(*command).code == 0
