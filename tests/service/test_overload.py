import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import pytest
from grpc import StatusCode

from kgfusion import limits
from kgfusion.client import Client
from kgfusion.client.errors import OverloadedError
from kgfusion.service import capacity
from kgfusion.service.capacity import Slots
from kgfusion.v1.query_pb2 import AskBatchRequest, AskRequest
from kgfusion.v1.sparql_pb2 import QueryRequest
from tests.service.servers import ASK, call, channel_to, get, server

HEALTH, FILES = "/grpc.health.v1.Health/Check", "/kgfusion.v1.SourceService/ListFiles"
BATCH = "/kgfusion.v1.QueryService/AskBatch", AskBatchRequest(questions=[AskRequest()]).SerializeToString()
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", b"\x3a\x00"


@contextmanager
def held_open(channel, method, request, count):
    """Streams that have had one response each, and wait for their next request."""
    queues = [SimpleQueue() for _ in range(count)]
    calls = [channel.stream_stream(method)(iter(requests.get, None), timeout=60) for requests in queues]
    try:
        for requests, opened in zip(queues, calls, strict=True):
            requests.put(request)
            next(opened)
        yield calls
    finally:
        for requests, opened in zip(queues, calls, strict=True):
            opened.cancel()
            requests.put(None)


def test_heavy_jobs_are_refused_on_both_transports_while_the_rest_goes_on(tmp_path, write):
    with (
        server(tmp_path / "s") as bound,
        Client(bound.grpc, retries=0) as client,
        channel_to(bound.grpc) as raw,
    ):
        client.add(write("a.csv", "title,year\nAli,2001\n"))
        with held_open(raw, *BATCH, limits.HEAVY_JOBS.value) as jobs:
            with pytest.raises(OverloadedError, match="KGFUSION_MAX_HEAVY_JOBS") as refusal:
                client.remove("a")
            assert refusal.value.code == StatusCode.RESOURCE_EXHAUSTED
            reply = get(bound.http, ASK)
            assert (reply.status, reply.headers["retry-after"]) == (429, "1")

            assert client.ask("Ali", "year").answers[0].value == "2001"
            assert call(raw, HEALTH).code() == StatusCode.OK
            assert f"kgfusion_heavy_jobs_running {len(jobs)}.0" in get(bound.http, "/metrics").text

            jobs[0].cancel()
            assert get(bound.http, ASK).status == 200


def test_calls_past_the_open_limit_are_refused_but_not_health_checks(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.OPEN_CALLS, "value", 3)
    with server(tmp_path) as bound, channel_to(bound.grpc) as raw, held_open(raw, *REFLECTION, 3):
        refused = call(raw, FILES)
        assert refused.code() == StatusCode.RESOURCE_EXHAUSTED
        assert "KGFUSION_MAX_OPEN_CALLS" in refused.details()
        assert call(raw, HEALTH).code() == StatusCode.OK
        assert get(bound.http, "/healthz").status == 200


def test_a_stream_that_is_left_gives_up_its_slot(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.HEAVY_JOBS, "value", 1)
    monkeypatch.setattr(capacity, "PATIENCE_SECONDS", 30)
    endless = " ".join(f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(9))
    request = QueryRequest(query=f"SELECT * {{ {endless} }}")
    with server(tmp_path) as bound, channel_to(bound.grpc) as raw:
        rows = raw.unary_stream("/kgfusion.v1.SparqlService/Query")(request.SerializeToString())
        next(rows)
        rows.cancel()
        assert get(bound.http, ASK).status == 200


def test_slots_go_to_those_who_waited_first(monkeypatch):
    monkeypatch.setattr(limits.HEAVY_JOBS, "value", 1)
    monkeypatch.setattr(capacity, "PATIENCE_SECONDS", 30)
    slots, order, go_on = Slots(), [], threading.Event()

    def job(number):
        slots.take()
        order.append(number)
        go_on.wait(30)
        slots.release()

    slots.take()
    with ThreadPoolExecutor(5) as threads:
        for number in range(5):
            threads.submit(job, number)
            while len(slots.waiting) <= number:
                time.sleep(0.001)
        slots.release()
        assert not slots.take_if_free()
        go_on.set()
    assert (order, slots.running) == ([0, 1, 2, 3, 4], 0)
