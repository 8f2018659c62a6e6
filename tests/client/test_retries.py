import pickle
import threading

import pytest
from google.protobuf import descriptor_pool
from grpc import StatusCode

from kgfusion.client import Client, errors
from kgfusion.client.retries import READS
from kgfusion.service.conversions.errors import STATUS_CODES
from kgfusion.v1 import errors_pb2, query_pb2

PASSING = [
    (StatusCode.UNAVAILABLE, "", errors.UnavailableError),
    (StatusCode.RESOURCE_EXHAUSTED, "OVERLOADED", errors.OverloadedError),
]


def empty(context):
    return [query_pb2.AskResponse()]


@pytest.mark.parametrize(
    "name", [name.removeprefix("ERROR_REASON_") for name, _ in errors_pb2.ErrorReason.items()][1:]
)
def test_each_reason_has_its_class_and_only_overload_is_retried(scripted, failing, name):
    reason = errors_pb2.ErrorReason.Value(f"ERROR_REASON_{name}")
    server = scripted(failing(STATUS_CODES[reason], name))
    with Client(server.address, retries=1) as client, pytest.raises(errors.ServiceError) as failure:
        client.ask("a", "b")

    error = pickle.loads(pickle.dumps(failure.value))
    assert type(error).__name__ == f"{name.title().replace('_', '')}Error"
    assert (str(error), error.code, error.reason) == ("As scripted.", STATUS_CODES[reason], reason)
    assert len(server.calls) == (2 if name == "OVERLOADED" else 1)


@pytest.mark.parametrize(("code", "reason", "kind"), PASSING)
@pytest.mark.parametrize(
    "read",
    [Client.files, lambda client: client.ask("a", "b"), lambda client: list(client.ask_batch([("a", "b")]))],
)
def test_a_read_is_sent_again_whole(scripted, failing, code, reason, kind, read):
    server = scripted(failing(code, reason), empty)
    with Client(server.address) as client:
        read(client)
    (first, _), (second, _) = server.calls
    assert first == second != []


@pytest.mark.parametrize(("code", "reason", "kind"), PASSING)
def test_a_write_is_sent_once(scripted, failing, write, code, reason, kind):
    server, path = scripted(failing(code, reason)), write("a.csv", "a,b\n")
    with Client(server.address) as client:
        for change in (
            lambda: client.remove("a"),
            lambda: client.add(path),
            lambda: client.confirm("a", "b"),
        ):
            with pytest.raises(kind):
                change()
    assert len(server.calls) == 3


@pytest.mark.parametrize(("code", "reason", "kind"), PASSING)
def test_a_half_delivered_stream_is_not_started_again(scripted, failing, code, reason, kind):
    server = scripted(failing(code, reason, after=[query_pb2.AskBatchResponse()]), empty)
    with Client(server.address) as client:
        responses = client.ask_batch([("a", "b"), ("c", "d")])
        next(responses)
        with pytest.raises(kind):
            next(responses)
    assert len(server.calls) == 1


def test_attempts_share_one_deadline(scripted, failing):
    left = []

    def busy(context):
        left.append(context.time_remaining())
        return failing(StatusCode.UNAVAILABLE, seconds=0.2)(context)

    with (
        Client(scripted(busy).address, timeout=1.5, retries=1000) as client,
        pytest.raises((errors.UnavailableError, errors.DeadlineExceededError)),
    ):
        client.ask("a", "b")
    assert left[-1] < left[0] - 0.1


def test_a_read_outlasts_a_restart(scripted):
    server = scripted(empty)
    with Client(server.address, retries=10) as client:
        client.ask("a", "b")
        server.server.stop(0).wait()
        again = [lambda context: [query_pb2.AskResponse(version=2)]]
        threading.Timer(0.3, scripted, again, {"address": server.address}).start()
        assert client.ask("a", "b").version == 2


def test_every_read_is_an_rpc_of_the_contract():
    for path in READS:
        assert descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
