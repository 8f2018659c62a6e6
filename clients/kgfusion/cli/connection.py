"""Gives a command its client: of a running server, or of the same service inside this process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from kgfusion.client import Client, PlaintextTokenError, Tls
from kgfusion.errors import StoreError

DEFAULT_STORE = ".kgfusion"


def store_folder(store: Path | None) -> Path:
    return (store or Path(os.environ.get("KGFUSION_STORE") or DEFAULT_STORE)).expanduser()


@contextmanager
def connect(
    store: Path | None, server: str | None, *, create: bool = False, model: str = ""
) -> Iterator[Client]:
    """Either flag outranks both variables, and KGFUSION_SERVER outranks KGFUSION_STORE."""
    if store and server:
        raise typer.BadParameter("Give --store or --server, not both.")
    if not store and (server := server or os.environ.get("KGFUSION_SERVER")):
        if model:
            raise typer.BadParameter("A server has its own model: give --model to `kgfusion serve`.")
        with _client_of(server) as client:
            yield client
        return

    from kgfusion.service.server import serve_privately
    from kgfusion.store.database import FILENAME

    folder = store_folder(store)
    if not (create or (folder / FILENAME).exists()):
        raise StoreError(
            f"There is no store at {folder}. Make one with `kgfusion add PATH...`, "
            "or name another with --store or --server."
        )
    with serve_privately(folder, model) as address, Client(address) as client:
        yield client


def _client_of(server: str) -> Client:
    """Credentials come from the environment, because other users can read a command line."""
    files = [os.environ.get(f"KGFUSION_TLS_{name}") or None for name in ("CA", "CLIENT_CERT", "CLIENT_KEY")]
    try:
        return Client(
            server,
            token=os.environ.get("KGFUSION_TOKEN"),
            tls=Tls(*files) if any(files) else False,
            allow_plaintext_token=os.environ.get("KGFUSION_ALLOW_PLAINTEXT_TOKEN") == "1",
        )
    except PlaintextTokenError:
        raise typer.BadParameter(
            f"KGFUSION_TOKEN would travel to {server} unencrypted. Use tls://{server} or set "
            "KGFUSION_TLS_CA. On a network that you trust, set KGFUSION_ALLOW_PLAINTEXT_TOKEN=1."
        ) from None
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
