"""Running a server."""

import gc
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import store_folder
from kgfusion.cli.terminal import show
from kgfusion.client.connection import DEFAULT_ADDRESS

ALLOCATIONS_PER_COLLECTION = 50_000
"""At Python's 700, looking for garbage takes over a third of the time of a query that holds many rows."""


def _setting(name: str, metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, envvar=f"KGFUSION_{name}")


def serve(
    grpc: Annotated[
        str, _setting("GRPC", "HOST:PORT", "Any but loopback needs a token. Port 0 takes any free one.")
    ] = DEFAULT_ADDRESS,
    http: Annotated[str, _setting("HTTP", "HOST:PORT", "Also serve /sparql, /metrics and /healthz.")] = "",
    token_file: Annotated[
        Path | None, _setting("TOKEN_FILE", "FILE", "Lines of `read TOKEN` or `write TOKEN`.")
    ] = None,
    tls_cert: Annotated[Path | None, _setting("TLS_CERT", "FILE", "The server's PEM certificate.")] = None,
    tls_key: Annotated[Path | None, _setting("TLS_KEY", "FILE", "Its key.")] = None,
    tls_client_ca: Annotated[
        Path | None, _setting("TLS_CLIENT_CA", "FILE", "Require client certificates that this CA signed.")
    ] = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Change a limit, as $KGFUSION_MAX_NAME does. Repeatable."),
    ] = None,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        _setting("LOG_LEVEL", "LEVEL", "debug logs every request. Also info, warning or error."),
    ] = "info",
    model: Annotated[
        str, _setting("MODEL", "NAME", "The embedding model of a new store: a Hugging Face name or a folder.")
    ] = "",
    store: options.Store = None,
) -> None:
    """Serve a store over gRPC, and over HTTP if asked.

    Tokens come from $KGFUSION_WRITE_TOKEN, $KGFUSION_READ_TOKEN or --token-file.
    Ctrl-C or SIGTERM lets the calls in progress finish, and then stops.
    """
    from kgfusion import limits
    from kgfusion.service import server
    from kgfusion.service.access import Access, configured_tokens
    from kgfusion.service.logs import logging_to_stderr
    from kgfusion.service.tls import Tls

    if (tls_cert or tls_key or tls_client_ca) and not (tls_cert and tls_key):
        raise typer.BadParameter("TLS needs both --tls-cert and --tls-key.")
    limits.configure(_named_values(limit or []))
    tls = Tls(tls_cert, tls_key, tls_client_ca) if tls_cert and tls_key else None
    access, folder = Access(configured_tokens(token_file), tls), store_folder(store)
    with (
        logging_to_stderr(log_level),
        server.serve_at(folder, server.Addresses(grpc, http), model, access) as bound,
        suppress(KeyboardInterrupt),
    ):
        gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
        show([f"serving {folder} at {'tls://' if tls else ''}{bound.grpc}"])
        if bound.http:
            show([f"SPARQL at {'https' if tls else 'http'}://{bound.http}/sparql"])
        while True:
            time.sleep(1)  # A signal that another thread receives is acted on only when this one wakes.


def _named_values(texts: list[str]) -> dict[str, str]:
    pairs = {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}
    if not all(pairs.values()):
        raise typer.BadParameter("Write NAME=VALUE, such as upload_bytes=1GiB.", param_hint="--limit")
    return pairs


COMMANDS = (serve,)
