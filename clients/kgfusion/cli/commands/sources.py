"""Listing, removing and backing up what has been added."""

from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.terminal import show, show_json
from kgfusion.cli.views.sources import file_lines, source_lines, source_table
from kgfusion.errors import KgfusionError, NotFoundError

SOURCES_SHOWN = 40
"""About a screenful. One file can hold thousands."""

EMPTY_STORE = "The store is empty. Fill it with `kgfusion add PATH...`."


def sources(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Show this source in full.")] = "",
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many of the largest the table shows. 0 for all.")
    ] = SOURCES_SHOWN,
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """List the sources: trust, threshold, suspected copying."""
    with connect(store, server) as client:
        found = [source for source in client.sources() if name in ("", source.name)]
    if name and not found:
        raise NotFoundError(f'There is no source named "{name}". `kgfusion sources` lists them.')
    if as_json:
        show_json(found)
    elif name:
        show(source_lines(found[0]))
    else:
        show(source_table(found, limit) if found else [EMPTY_STORE])


def files(as_json: options.Json = False, store: options.Store = None, server: options.Server = None) -> None:
    """List the added files, and how each was read."""
    with connect(store, server) as client:
        found = client.files()
    if as_json:
        show_json(found)
    else:
        show([line for file in found for line in file_lines(file)] or [EMPTY_STORE])


def remove(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As `kgfusion files` gives it.")],
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Remove an added file, and what was learned from it."""
    with connect(store, server) as client:
        client.remove(name)
    show([f"removed {name}"])


def backup(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the copy goes.", readable=False)],
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Copy a store, even one in use. The copy is a store."""
    with connect(store, server) as client:
        try:
            copy = client.backup(folder)
        except OSError as error:
            raise KgfusionError(f"Cannot write the backup to {folder}: {error.strerror}.") from error
    show([f"copied version {copy.version} of the store to {folder} ({copy.size / 1e6:,.1f} MB)"])


COMMANDS = (sources, files, remove, backup)
