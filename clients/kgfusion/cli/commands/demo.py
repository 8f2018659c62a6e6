"""A tour over four small sources that disagree."""

import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli.connection import connect
from kgfusion.cli.terminal import show
from kgfusion.cli.views.answers import answer_lines
from kgfusion.cli.views.sources import file_lines, source_table
from kgfusion.client import Client, question
from kgfusion.errors import UnreadableFileError

SOURCES = Path(__file__).parent.parent / "demo_sources"

TOUR = (
    ("The sources disagree. The evidence shows why one value wins.", "Harbor Lights", "director", True),
    ("Several values can be true, however each source lists them.", "The Glass Orchard", "writer", False),
    ("Two films share this title, and they are kept apart.", "Low Tide", "director", False),
    ("No source has this film, and a similar title is no answer.", "Harbor Lights 2", "director", False),
)
"""A remark, the entity, the relation, and whether to explain."""


def demo(
    store: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the demo's sources in this store, to ask more.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Add them to a running server.")
    ] = None,
) -> None:
    """See it work on four small sources that disagree.

    They go into a temporary store, which is served over gRPC.
    """
    with connect(store, server, create=True) if store or server else _temporary_server() as client:
        _step("Four fictional film sources, each with its own format and field names.", "add", str(SOURCES))
        added = client.add(SOURCES)
        for refusal in added.refused.values():
            raise UnreadableFileError(refusal.message)
        show(line for file in added.files for line in file_lines(file, "added"))
        for remark, entity, relation, explain in TOUR:
            _step(remark, "ask", entity, relation, *["--explain"] * explain)
            show(answer_lines(question(entity, relation), client.ask(entity, relation), explain))
        _step("Trust was learned from where the sources agree. Nobody set it.", "sources")
        show(source_table(client.sources(), limit=0))
    show(["", "Now try your own files: kgfusion add FOLDER, then kgfusion ask ENTITY RELATION"])


@contextmanager
def _temporary_server() -> Iterator[Client]:
    from kgfusion.service.server import serve

    with (
        tempfile.TemporaryDirectory(prefix="kgfusion-demo-") as folder,
        serve(Path(folder) / "store", "127.0.0.1:0") as address,
        Client(address) as client,
    ):
        show([f"Serving a temporary store over gRPC at {address}."])
        yield client


def _step(remark: str, *arguments: str) -> None:
    show(["", f"# {remark}", f"$ kgfusion {shlex.join(arguments)}"])


COMMANDS = (demo,)
