"""Runs the HTTP application on a thread of its own."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from kgfusion.service.addresses import port_taken
from kgfusion.service.tls import Tls

MAX_HEADER_BYTES = 256_000
"""A query sent by GET is part of the request's first line."""


@contextmanager
def listening(app: ASGIApp, address: str, tls: Tls | None, drain_seconds: float) -> Iterator[int]:
    """Yields the port. On the way out, requests in progress get `drain_seconds` to finish."""
    host, _, port = address.rpartition(":")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), int(port)), family=family)
    except OSError as error:
        raise port_taken(address) from error
    # Connections inherit it. Without it, the body of a response waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        h11_max_incomplete_event_size=MAX_HEADER_BYTES,
        timeout_graceful_shutdown=round(drain_seconds),
    )
    config.load()
    config.ssl = tls.context() if tls else None
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="kgfusion-http")
    with listener:
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            try:
                thread.join()
            finally:
                server.force_exit = True  # A second Ctrl-C ends the drain.
