"""Runs the service over a store."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from kgfusion.query.engine import Engine
from kgfusion.service.addresses import port_taken, private_address, require_loopback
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

HTTP_DRAIN_SECONDS = 4.0
"""HTTP stops first, within what is left of those 30 s."""


class Addresses(NamedTuple):
    """Each is HOST:PORT, with the port that was chosen if it was 0."""

    grpc: str
    http: str


@contextmanager
def serve(store: Path, address: str, model: str = "") -> Iterator[str]:
    """Serves gRPC alone, and yields its address."""
    with serve_at(store, Addresses(address, ""), model) as bound:
        yield bound.grpc


@contextmanager
def serve_at(store: Path, addresses: Addresses, model: str = "") -> Iterator[Addresses]:
    """Listens on loopback. An empty `http` leaves HTTP out.

    On the way out it refuses new calls, lets those in progress finish, and saves what was learned.
    """
    require_loopback(addresses.grpc)
    if addresses.http:
        require_loopback(addresses.http)
    with Engine(store, model) as engine, ExitStack() as running:
        port = running.enter_context(_running(engine, addresses.grpc, DRAIN_SECONDS))
        bound = addresses._replace(grpc=_with_port(addresses.grpc, port))
        if addresses.http:
            from kgfusion.service.http.app import application
            from kgfusion.service.http.listener import listening

            port = running.enter_context(listening(application(engine), addresses.http, HTTP_DRAIN_SECONDS))
            bound = bound._replace(http=_with_port(addresses.http, port))
        yield bound


@contextmanager
def serve_privately(store: Path, model: str = "") -> Iterator[str]:
    """The same service for this process's own use, at an address that no other user can reach."""
    with private_address() as address, Engine(store, model) as engine, _running(engine, address, 0):
        yield address


def _with_port(address: str, port: int) -> str:
    return f"{address.rpartition(':')[0]}:{port}"


@contextmanager
def _running(engine: Engine, address: str, drain_seconds: float) -> Iterator[int]:
    workers = ThreadPoolExecutor(WORKERS, thread_name_prefix="kgfusion-call")
    health_worker = ThreadPoolExecutor(1, thread_name_prefix="kgfusion-health")
    # Without this option a second server would share the port in silence, and take half of the calls.
    server = grpc.server(workers, interceptors=[ErrorInterceptor()], options=[("grpc.so_reuseport", 0)])
    with workers, health_worker:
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
        raise port_taken(address) from error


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
