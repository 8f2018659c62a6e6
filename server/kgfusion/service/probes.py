"""gRPC's health service, and reflection."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection

THREADS = 8
"""Health has its own, so that it answers while every worker is busy. A check holds one only as it arrives."""


@contextmanager
def probes(server: grpc.Server, services: Collection[str]) -> Iterator[health.HealthServicer]:
    with ThreadPoolExecutor(THREADS, thread_name_prefix="kgfusion-health") as threads:
        status: Any = health.HealthServicer(experimental_thread_pool=threads)
        # The constructor moves only Watch to those threads. gRPC looks for this attribute on any handler.
        check: Any = partial(status.Check)
        check.experimental_thread_pool = threads
        for name in services:
            status.set(name, HealthCheckResponse.SERVING)
        codecs = _request, HealthCheckResponse.SerializeToString
        handlers = {
            "Check": grpc.unary_unary_rpc_method_handler(check, *codecs),
            "Watch": grpc.unary_stream_rpc_method_handler(status.Watch, *codecs),
        }
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(health.SERVICE_NAME, handlers)])
        reflection.enable_server_reflection([*services, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        yield status


def _request(data: bytes) -> HealthCheckRequest:
    """Bytes that are no request ask for no known service. gRPC would call them an INTERNAL failure."""
    try:
        return HealthCheckRequest.FromString(data)
    except DecodeError:
        return HealthCheckRequest(service="?")
