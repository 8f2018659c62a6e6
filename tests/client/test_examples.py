import os
import shutil
import subprocess
from pathlib import Path

import pytest
from grpc import StatusCode

ROOT = Path(__file__).parents[2]
PATH = os.pathsep.join([str(ROOT / ".tools/bin"), os.environ["PATH"]])

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (ROOT / "examples/node/node_modules").exists()),
    reason="Node.js or the example's packages are missing: run `make example-tools`.",
)
needs_grpcurl = pytest.mark.skipif(
    not shutil.which("grpcurl", path=PATH), reason="grpcurl is missing: run `make example-tools`."
)


def run(*command, **settings):
    environment = {**os.environ, "PATH": PATH, **settings}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def node(*arguments, **settings):
    return run("node", ROOT / "examples/node/ask.js", *arguments, **settings)


def grpcurl(address, **settings):
    return run(ROOT / "examples/grpcurl.sh", address.rpartition(":")[2], **settings)


@needs_node
def test_node_uploads_and_asks(client, write):
    small = write("a.csv", "title,director\nWinter Ferry,Ada Quill\n")
    large = write("b.json", "[" + " " * 5_000_000 + '{"title": "Winter Ferry", "director": "Ada Quill"}]')

    ran = node(client.address, "Winter Ferry", "directed by", small, large)

    assert ran.returncode == 0, ran.stderr
    (answer,) = client.ask("Winter Ferry", "directed by").answers
    status, line = ran.stdout.splitlines()
    value, veracity, sources = line.split("\t")
    assert (status, value, set(sources.split(", "))) == ("STATUS_ANSWERED", "Ada Quill", {"a", "b"})
    assert float(veracity) == pytest.approx(answer.veracity, abs=0.05)


@needs_node
def test_node_reports_failures(client, write, tmp_path):
    for arguments, cause in [
        (["", "director"], "ERROR_REASON_INVALID_REQUEST"),
        (["a", "b", write("cut.json", '[{"title": "Wi')], "ERROR_REASON_UNREADABLE_FILE"),
        (["a", "b", tmp_path / "gone.csv"], "ENOENT"),
    ]:
        ran = node(client.address, *arguments)
        assert (ran.returncode, ran.stderr.partition(":")[0], ran.stderr.count("\n")) == (1, cause, 1)


@needs_node
def test_node_sends_the_token(scripted, failing):
    server = scripted(failing(StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED"))
    ran = node(server.address, "a", "b", KGFUSION_TOKEN="s3cret")
    assert ran.stderr == "ERROR_REASON_UNAUTHENTICATED: As scripted.\n"
    assert server.calls[0][1]["authorization"] == "Bearer s3cret"


@needs_grpcurl
def test_grpcurl_uploads_and_asks(client):
    ran = grpcurl(client.address)

    assert ran.returncode == 0, ran.stderr
    assert '"status": "SERVING"' in ran.stdout
    assert '"value": "Ada Quill"' in ran.stdout
    assert [file.name for file in client.files()] == ["grpcurl-example"]


@needs_grpcurl
def test_grpcurl_sends_the_token(scripted, failing):
    server = scripted(failing(StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED"), reads=False)
    assert grpcurl(server.address, KGFUSION_TOKEN="s3cret").returncode != 0
    assert server.calls[0][1]["authorization"] == "Bearer s3cret"
