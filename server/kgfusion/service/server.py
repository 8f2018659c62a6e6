"""Runs the service over a store."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import grpc

from kgfusion import limits
from kgfusion.query.engine import Engine
from kgfusion.service.addresses import checked_host, is_loopback, port_taken, private_address
from kgfusion.service.capacity import Workers
from kgfusion.service.interceptor import ErrorInterceptor
from kgfusion.service.servicers import feedback, ontologies, query, schemas, sources, sparql, verification

if TYPE_CHECKING:
    from kgfusion.service.access import Access

log = logging.getLogger(__name__)

SERVICES = {
    name: service
    for module in (feedback, ontologies, query, schemas, sources, sparql, verification)
    for name, service in module.SERVICES.items()
}

WORKERS = 32
"""Cheap calls that run at once. A slow client holds a worker, so this is well above the cores."""

KEEPALIVE_SECONDS = 60
"""How often a silent client is pinged, so that one that has vanished gives up its slot."""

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
def serve_at(
    store: Path, addresses: Addresses, model: str = "", access: "Access | None" = None
) -> Iterator[Addresses]:
    """An empty `http` leaves HTTP out. Without tokens, it listens only on loopback.

    On the way out it refuses new calls, lets those in progress finish, and saves what was learned.
    """
    # A command's private service has no gate, and should not pay for these imports.
    from kgfusion.service.access import Access
    from kgfusion.service.gate import Gate
    from kgfusion.service.grpc_gate import GateInterceptor
    from kgfusion.service.probes import probes

    access = access or Access()
    listened = addresses if addresses.http else [addresses.grpc]
    hosts = [checked_host(address, guarded=bool(access.tokens)) for address in listened]
    if not (access.tls or all(map(is_loopback, hosts))):
        log.warning("Without TLS, tokens and data cross the network in clear text.")
    with Engine(store, model) as engine, Workers(WORKERS, "call") as workers, ExitStack() as running:
        gate = Gate(engine, access)
        interceptor = running.enter_context(closing(GateInterceptor(gate, workers)))
        server = _grpc_server(engine, workers, interceptor)
        health = running.enter_context(probes(server, SERVICES))
        credentials = access.tls.credentials() if access.tls else None
        port = running.enter_context(_started(server, addresses.grpc, credentials, DRAIN_SECONDS))
        bound = addresses._replace(grpc=f"{hosts[0]}:{port}")
        if addresses.http:
            from kgfusion.service.http.app import application
            from kgfusion.service.http.listener import listening

            app = application(engine, gate)
            port = running.enter_context(listening(app, addresses.http, access.tls, HTTP_DRAIN_SECONDS))
            bound = bound._replace(http=f"{hosts[1]}:{port}")
        running.callback(health.enter_graceful_shutdown)
        log.info("The server started.", extra={"fields": bound._asdict()})
        running.callback(log.info, "The server is stopping.")
        yield bound


@contextmanager
def serve_privately(store: Path, model: str = "") -> Iterator[str]:
    """The same service for this process's own use, at an address that no other user can reach."""
    limits.configure()
    with (
        private_address() as address,
        Engine(store, model) as engine,
        Workers(WORKERS, "call") as workers,
        _started(_grpc_server(engine, workers, ErrorInterceptor()), address, None, 0),
    ):
        yield address


def _grpc_server(engine: Engine, workers: Workers, interceptor: grpc.ServerInterceptor) -> grpc.Server:
    options = [
        ("grpc.so_reuseport", 0),  # Or a second server would share the port, and take half of the calls.
        ("grpc.max_receive_message_length", limits.MESSAGE_BYTES.value),
        ("grpc.keepalive_time_ms", 1000 * KEEPALIVE_SECONDS),
    ]
    server = grpc.server(workers, interceptors=[interceptor], options=options)
    for servicer, register in SERVICES.values():
        register(servicer(engine), server)
    return server


@contextmanager
def _started(
    server: grpc.Server, address: str, credentials: grpc.ServerCredentials | None, drain_seconds: float
) -> Iterator[int]:
    try:
        port = (
            server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
        )
    except RuntimeError as error:
        raise port_taken(address) from error
    server.start()
    try:
        yield port
    finally:
        try:
            server.stop(drain_seconds).wait()
        finally:
            server.stop(0)  # A second Ctrl-C ends the drain.
