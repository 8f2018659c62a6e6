"""Runs the service over a store."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from kgfusion.errors import InvalidRequestError
from kgfusion.query.engine import Engine
from kgfusion.service.addresses import private_address, require_loopback
from kgfusion.service.interceptor import ErrorInterceptor
from kgfusion.service.servicers import feedback, ontologies, query, schemas, sources, sparql, verification

SERVICES = {
    name: service
    for module in (feedback, ontologies, query, schemas, sources, sparql, verification)
    for name, service in module.SERVICES.items()
}

WORKERS = 32
"""Calls in progress at once. An idle stream holds a worker too, so this is well above the cores."""

DRAIN_SECONDS = 25.0
"""How long calls in progress may take at shutdown: just under the 30 s that Kubernetes allows."""


@contextmanager
def serve(store: Path, address: str, model: str = "") -> Iterator[str]:
    """Listens on a loopback HOST:PORT, and yields it with the port chosen if it was 0.

    On the way out it refuses new calls, lets those in progress finish, and saves what was learned.
    """
    require_loopback(address)
    with _running(store, model, address, DRAIN_SECONDS) as port:
        yield f"{address.rpartition(':')[0]}:{port}"


@contextmanager
def serve_privately(store: Path, model: str = "") -> Iterator[str]:
    """The same service for this process's own use, at an address that no other user can reach."""
    with private_address() as address, _running(store, model, address, drain_seconds=0):
        yield address


@contextmanager
def _running(store: Path, model: str, address: str, drain_seconds: float) -> Iterator[int]:
    workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="kgfusion-call")
    health_worker = ThreadPoolExecutor(1, thread_name_prefix="kgfusion-health")
    # Without this option a second server would share the port in silence, and take half of the calls.
    server = grpc.server(workers, interceptors=[ErrorInterceptor()], options=[("grpc.so_reuseport", 0)])
    with Engine(store, model) as engine, workers, health_worker:
        for servicer, register in SERVICES.values():
            register(servicer(engine), server)
        status = _add_health(server, health_worker)
        reflection.enable_server_reflection([*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        port = _bind(server, address)
        server.start()
        try:
            yield port
        finally:
            status.enter_graceful_shutdown()
            try:
                server.stop(drain_seconds).wait()
            finally:
                server.stop(0)  # A second Ctrl-C ends the drain.


def _bind(server: grpc.Server, address: str) -> int:
    try:
        return server.add_insecure_port(address)
    except RuntimeError as error:
        raise InvalidRequestError(
            f"Cannot listen on {address}. If another server has that port, stop it or choose another."
        ) from error


def _add_health(server: grpc.Server, worker: ThreadPoolExecutor) -> health.HealthServicer:
    """Health has a thread of its own, so that it answers while every worker is busy."""
    status: Any = health.HealthServicer(experimental_thread_pool=worker)
    # The constructor moves only Watch to that thread. gRPC looks for this attribute on any handler.
    status.Check = partial(status.Check)
    status.Check.experimental_thread_pool = worker
    for name in SERVICES:
        status.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    return cast(health.HealthServicer, status)
