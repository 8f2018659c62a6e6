"""Checking what a model wrote."""

from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.output_files import write_output
from kgfusion.cli.terminal import json_fields, show, show_json, warn
from kgfusion.cli.views.verdicts import report_lines
from kgfusion.client.verification import Statement
from kgfusion.errors import UnreadableFileError
from kgfusion.v1.verification_pb2 import VerifyBatchResponse


def verify(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="Text, Markdown, a CSV or JSON table, .jsonl of texts and triples, or - for input.",
        ),
    ] = None,
    text: Annotated[str, typer.Option("--text", metavar="TEXT", help="Check this in place of a file.")] = "",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a corrected copy, with empty cells filled."
        ),
    ] = None,
    min_probability: Annotated[
        float, typer.Option(min=0.5, max=1, metavar="P", help="A verdict less sure than this is UNKNOWN.")
    ] = 0.5,
    with_source: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also hear this small source, without storing it. Repeatable."),
    ] = None,
    key: Annotated[str, typer.Option(metavar="COLUMN", help="The column that names a table's rows.")] = "",
    encoding: Annotated[str, typer.Option(metavar="E", help="The file's encoding. [default: detected]")] = "",
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Check a text, a table or triples against the sources.

    Each claim is SUPPORTED, REFUTED or UNKNOWN. A refutation is a result, not an error.
    """
    from kgfusion.cli.statements_file import read_statements

    if bool(file) == bool(text):
        raise typer.BadParameter(
            'Give FILE or --text, as in: kgfusion verify --text "Paper Kites is from 2002."'
        )
    statements: list[Statement] = read_statements(file, key, encoding) if file else [text]
    one_to_a_line = bool(file and {".jsonl", ".ndjson"} & set(map(str.lower, file.suffixes)))
    if output and one_to_a_line:
        raise typer.BadParameter(
            "--output copies one text or table. With --json, each line has its `corrected`."
        )
    own = _own_sources(with_source or [])
    failed = False
    with connect(store, server) as client:
        outcomes = client.verify_batch(statements, min_probability=min_probability, own_sources=own)
        for number, outcome in enumerate(outcomes, 1):
            _show(outcome, f"statement {number}: " if one_to_a_line else "", as_json)
            failed = failed or outcome.HasField("error")
            if output and not failed:
                write_output(output, outcome.response.corrected.encode())
    if failed:
        raise typer.Exit(1)


def _own_sources(paths: list[Path]) -> dict[str, bytes]:
    if len({path.name for path in paths}) < len(paths):
        raise typer.BadParameter("Two of the files have the same name.", param_hint="--with-source")
    try:
        return {path.name: path.read_bytes() for path in paths}
    except OSError as error:
        raise UnreadableFileError(
            f"{error.filename}: the file cannot be opened ({error.strerror})"
        ) from error


def _show(outcome: VerifyBatchResponse, title: str, as_json: bool) -> None:
    """A statement that fails keeps its line, so that the lines still match the file's."""
    if outcome.HasField("error"):
        warn(title + outcome.error.message)
        show_json([{"verdict": "VERDICT_UNKNOWN", "error": json_fields(outcome.error)}] if as_json else [])
    elif as_json:
        show_json([outcome.response])
    else:
        show(report_lines(outcome.response, title))


COMMANDS = (verify,)
