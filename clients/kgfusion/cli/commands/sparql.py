"""Querying and exporting the fused graph."""

import codecs
import re
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.progress import ProgressLine
from kgfusion.cli.terminal import inert, show, warn
from kgfusion.cli.views.rows import result_lines
from kgfusion.client.sparql import EXPORT_SUFFIXES
from kgfusion.errors import KgfusionError

ResultFormat = StrEnum("ResultFormat", "table json xml csv tsv turtle ntriples")
ExportFormat = StrEnum("ExportFormat", "csv jsonl turtle")


def query(
    sparql: Annotated[
        str, typer.Argument(metavar="SPARQL", help="The query, or - to read it from standard input.")
    ],
    format: Annotated[
        ResultFormat, typer.Option(help="All but table are the W3C's formats.")
    ] = ResultFormat.table,
    exact: Annotated[
        bool, typer.Option("--exact", help="Read raw claims, and match terms as written.")
    ] = False,
    source: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Hear only this source. Repeatable.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, show_default=False, help="Give up after this long.")
    ] = 0,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Run a SPARQL SELECT, ASK or CONSTRUCT.

    A string names an entity and :name a relation, both by meaning: SELECT ?d { "Harbor Lights" :director ?d }
    """
    text = _standard_input() if sparql == "-" else sparql
    with connect(store, server) as client:
        if format is ResultFormat.table:
            results = client.query(text, exact=exact, sources=source or (), seconds=timeout)
            show(result_lines(results))
            notes = results.notes
        else:
            notes, output = [], _Output()
            for page in client.query_pages(
                text, exact=exact, sources=source or (), seconds=timeout, format=format
            ):
                output.write(page.data)
                notes += page.notes
    for note in notes:
        warn(f"note: {note}")


def export(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .csv, .jsonl or .ttl file, or - to print."),
    ],
    format: Annotated[ExportFormat | None, typer.Option(help="[default: by the file's suffix]")] = None,
    contested: Annotated[
        bool, typer.Option("--contested", help="Only the facts that are best guesses.")
    ] = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Write one fused record for each entity, with veracity and sources."""
    if not format and output.suffix.lower() not in EXPORT_SUFFIXES:
        raise typer.BadParameter("Name a .csv, .jsonl or .ttl file, or give --format.", param_hint="--output")
    printed, line = str(output) == "-", ProgressLine()
    with connect(store, server) as client:
        try:
            count = client.export(
                _Output() if printed else output,
                format=format or "",
                contested_only=contested,
                progress=partial(line.draw, "exporting"),
            )
        except BrokenPipeError:
            raise
        except OSError as error:
            raise KgfusionError(f"Cannot write {output}: {error.strerror}.") from error
        finally:
            line.erase()
    if not printed:
        show([f"wrote {count:,} {'entity' if count == 1 else 'entities'} to {output}"])


class _Output:
    """Standard output. A pipe gets the bytes as they are, and a terminal nothing that it would act on."""

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")().decode

    def write(self, data: bytes, /) -> None:
        if sys.stdout.isatty():
            sys.stdout.write(
                re.sub(r"[^\t\r\n]+|\r(?!\n)", lambda found: inert(found[0]), self._decode(data))
            )
        else:
            sys.stdout.buffer.write(data)
        sys.stdout.flush()


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise KgfusionError("The query on standard input is not in UTF-8.") from None


COMMANDS = (query, export)
