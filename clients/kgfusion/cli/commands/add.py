"""Loading files."""

from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.progress import ProgressLine
from kgfusion.cli.terminal import show, show_json, warn
from kgfusion.cli.views.phrases import counted, some_of
from kgfusion.cli.views.sources import file_lines
from kgfusion.errors import InvalidRequestError
from kgfusion.v1.sources_pb2 import AddFilesResponse

PASSED_OVER_SHOWN = 20
"""A folder of photographs should not bury the report."""


def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)],
    name: Annotated[str, typer.Option(metavar="N", help="The source's name, for one file.")] = "",
    key: Annotated[str, typer.Option(metavar="FIELD", help="The field that names each record.")] = "",
    source_column: Annotated[
        str, typer.Option(metavar="FIELD", help="The field that says who makes each record's claims.")
    ] = "",
    encoding: Annotated[str, typer.Option(metavar="E", help="The text encoding, such as cp1252.")] = "",
    model: options.Model = "",
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Add files, or replace those added before.

    Whatever is not given is inferred. A file that cannot be read is refused, and the others still load.
    """
    progress = ProgressLine()

    def report(event: AddFilesResponse) -> None:
        if event.HasField("progress"):
            label = f"{event.progress.stage} {Path(event.origin).name}".strip()
            progress.draw(label, event.progress.fraction)
            return
        progress.erase()
        if event.HasField("refused"):
            warn(f"refused: {event.refused.message}")
        if as_json:
            show_json([event])
        elif event.HasField("added"):
            show(file_lines(event.added, "replaced" if event.added.replaced else "added"))

    try:
        progress.draw("opening the store")
        with connect(store, server, create=True, model=model) as client:
            added = client.add(
                *paths, name=name, key=key, source_column=source_column, encoding=encoding, on_event=report
            )
    except ValueError as error:
        raise InvalidRequestError(str(error)) from error
    finally:
        progress.erase()
    if added.passed_over:
        names = some_of([str(path) for path in added.passed_over], PASSED_OVER_SHOWN)
        warn(f"passed over {counted(len(added.passed_over), 'file')} in no data format: {names}")
        if any(path.suffix.lower() in (".txt", ".md") for path in added.passed_over):
            warn("a .txt or .md file is added only when it is named")
    if added.refused:
        raise typer.Exit(1)
    if not added.files:
        raise InvalidRequestError(f"There is no file to add in {some_of([str(path) for path in paths])}.")


COMMANDS = (add,)
