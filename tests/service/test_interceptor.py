"""Failures and deadlines, from handlers that do nothing else, over a real channel."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from kgfusion import errors
from kgfusion.client import Client, ServiceError
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.interceptor import ErrorInterceptor
from kgfusion.service.relay import relay
from kgfusion.v1 import errors_pb2, query_pb2
from kgfusion.v1.query_pb2_grpc import QueryServiceServicer, add_QueryServiceServicer_to_server


class Failing(QueryServiceServicer):
    error = None
    stopped = threading.Event()

    def Ask(self, request, context):
        raise self.error

    def ListRelations(self, request, context):
        def work(send):
            send(query_pb2.ListRelationsResponse())
            raise self.error

        return relay(work)

    def Search(self, request, context):
        check = abandonment_check(context)
        try:
            for _ in range(6000):
                check()
                time.sleep(0.01)
        except errors.AbandonedError:
            self.stopped.set()
            raise


@pytest.fixture(scope="module")
def failing():
    servicer = Failing()
    server = grpc.server(ThreadPoolExecutor(2), interceptors=[ErrorInterceptor()])
    add_QueryServiceServicer_to_server(servicer, server)
    servicer.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    yield servicer
    server.stop(0).wait()


@pytest.fixture(params=[lambda c: c.ask("a", "b"), Client.relations], ids=["unary", "stream"])
def failure_of(request, failing):
    def failure_of(error):
        failing.error = error
        with Client(failing.address) as client, pytest.raises(ServiceError) as failure:
            request.param(client)
        return failure.value

    return failure_of


def test_every_expected_failure_has_its_own_reason_and_keeps_its_message(failure_of):
    kinds = errors.KgfusionError.__subclasses__()
    failures = [failure_of(kind("Zoë, try again")) for kind in kinds]

    assert {str(failure) for failure in failures} == {"Zoë, try again"}
    reasons = {failure.reason for failure in failures}
    assert len(reasons - {errors_pb2.ERROR_REASON_UNSPECIFIED, errors_pb2.ERROR_REASON_INTERNAL}) == len(
        kinds
    )


def test_the_text_of_an_unexpected_failure_goes_to_the_log_only(failure_of, caplog):
    failure = failure_of(KeyError("a secret"))

    assert (failure.code, failure.reason) == (grpc.StatusCode.INTERNAL, errors_pb2.ERROR_REASON_INTERNAL)
    assert "secret" not in str(failure)
    assert "a secret" in caplog.text


def test_a_long_message_keeps_its_code_and_both_its_ends(failure_of):
    failure = failure_of(errors.NotFoundError(f"No source {'語' * 50_000}. List them."))

    assert failure.code == grpc.StatusCode.NOT_FOUND
    assert str(failure).startswith("No source 語")
    assert str(failure).endswith("語. List them.")


def test_a_deadline_stops_the_work(failing):
    with Client(failing.address, timeout=1) as client, pytest.raises(ServiceError) as failure:
        client.search("anything")
    assert failure.value.code == grpc.StatusCode.DEADLINE_EXCEEDED
    assert failing.stopped.wait(30)
