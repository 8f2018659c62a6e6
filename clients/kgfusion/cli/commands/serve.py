"""Running a server."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import store_folder
from kgfusion.cli.terminal import show
from kgfusion.client.connection import DEFAULT_ADDRESS


def serve(
    grpc: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="A loopback address. Port 0 takes any free one.")
    ] = DEFAULT_ADDRESS,
    http: Annotated[
        str,
        typer.Option(metavar="HOST:PORT", help="Also serve SPARQL over HTTP, at /sparql on this address."),
    ] = "",
    model: options.Model = "",
    store: options.Store = None,
) -> None:
    """Serve a store over gRPC, and over HTTP if asked.

    Ctrl-C or SIGTERM lets the calls in progress finish, and then stops.
    """
    from kgfusion.service import server

    folder = store_folder(store)
    with server.serve_at(folder, server.Addresses(grpc, http), model) as bound, suppress(KeyboardInterrupt):
        show([f"serving {folder} at {bound.grpc}"])
        if bound.http:
            show([f"SPARQL at http://{bound.http}/sparql"])
        while True:
            time.sleep(1)  # A signal that another thread receives is acted on only when this one wakes.


COMMANDS = (serve,)
