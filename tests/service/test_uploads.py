"""The upload protocol, spoken by hand as a client in another language would."""

import hashlib
from queue import SimpleQueue

import grpc
import pytest

from kgfusion.v1 import errors_pb2
from kgfusion.v1 import sources_pb2 as pb
from kgfusion.v1.sources_pb2_grpc import SourceServiceStub

CONTENT = b"title,director\nWinter Ferry,Daniel Achterberg\n"


@pytest.fixture
def stub(client):
    with grpc.insecure_channel(client.address) as channel:
        yield SourceServiceStub(channel)


def parts(filename, content=CONTENT, hashed=CONTENT, origin=""):
    return [
        pb.AddFilesRequest(header=pb.FileHeader(filename=filename, origin=origin)),
        pb.AddFilesRequest(chunk=content[:9]),
        pb.AddFilesRequest(chunk=content[9:]),
        pb.AddFilesRequest(commit=pb.FileCommit(sha256=hashlib.sha256(hashed).digest())),
    ]


def test_only_files_committed_with_their_hash_are_added(client, stub):
    requests = [
        *parts("uncommitted.csv")[:-1],
        *parts("whole.csv"),
        *parts("shortened.csv", CONTENT[:-5]),
        *parts("last.csv")[:-1],
    ]
    outcomes = [each for each in stub.AddFiles(iter(requests)) if not each.HasField("progress")]

    assert [(each.origin, each.refused.reason) for each in outcomes] == [
        ("uncommitted.csv", errors_pb2.ERROR_REASON_INCOMPLETE_UPLOAD),
        ("shortened.csv", errors_pb2.ERROR_REASON_INCOMPLETE_UPLOAD),
        ("last.csv", errors_pb2.ERROR_REASON_INCOMPLETE_UPLOAD),
        ("whole.csv", errors_pb2.ERROR_REASON_UNSPECIFIED),
    ]
    assert [file.filename for file in client.files()] == ["whole.csv"]


def test_a_file_is_in_the_store_once_it_is_acknowledged(client, stub):
    call = stub.AddFiles(iter([*parts("first.csv"), *parts("second.csv")]))
    next(response for response in call if response.HasField("added"))
    call.cancel()

    assert "first.csv" in [file.filename for file in client.files()]


def test_a_cancelled_upload_adds_no_part_of_a_file_and_frees_the_store(client, stub, write):
    requests = SimpleQueue()
    for request in [*parts("refused.csv", hashed=b""), *parts("unfinished.csv")[:-1]]:
        requests.put(request)
    call = stub.AddFiles(iter(requests.get, None))
    assert next(call).HasField("refused")
    assert client.files() == []  # Reading does not wait for the upload.
    call.cancel()
    requests.put(None)

    client.add(write("next.csv", CONTENT.decode()))
    assert [file.filename for file in client.files()] == ["next.csv"]


@pytest.mark.parametrize("requests", [parts("a.csv")[1:], parts("")], ids=["no header", "no filename"])
def test_a_file_must_start_with_its_name(stub, requests):
    with pytest.raises(grpc.RpcError) as failure:
        list(stub.AddFiles(iter(requests)))
    assert failure.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_the_server_neither_reads_nor_writes_a_path_that_the_client_names(client, stub, write):
    private = "title,director\nWinter Ferry,Somebody Private\n"
    path = write("private.csv", private)
    list(stub.AddFiles(iter(parts(str(path), origin=str(path)))))

    assert client.ask("Winter Ferry", "director").answers[0].value == "Daniel Achterberg"
    assert path.read_text() == private
