"""Matching one schema to another, and putting the mapping to use."""

import hashlib
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.output_files import check_output, write_output
from kgfusion.cli.progress import ProgressLine
from kgfusion.cli.schema_review import ReviewPrompt
from kgfusion.cli.terminal import show, show_json, table, warn
from kgfusion.cli.views import schemas as view
from kgfusion.cli.views.phrases import counted
from kgfusion.client import Client
from kgfusion.client.schemas import SchemaLike, schema_file
from kgfusion.v1 import schemas_pb2 as pb

_SCHEMA_HELP = "SQL DDL, a data dictionary in CSV or XLSX, JSON Schema, or a loaded source's name."


def match_schema(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=_SCHEMA_HELP)],
    target: Annotated[
        str, typer.Argument(metavar="TARGET", help="The schema to map it to, in any of those forms.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="MATCHES.csv", help="Write each column's suggestions."),
    ] = None,
    mapping: Annotated[
        Path | None,
        typer.Option(metavar="MAPPING.csv", help="Write what is accepted, rejected and proposed."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=50, metavar="K", help="Suggestions for each column.")] = 3,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An earlier mapping to learn from.")
    ] = None,
    interactive: Annotated[
        bool, typer.Option("--interactive", "-i", help="Review the matches at a prompt.")
    ] = False,
    review: Annotated[
        str, typer.Option(metavar="NAME", help="Start or go on with the review of this name.")
    ] = "",
    one_to_one: Annotated[bool, typer.Option("--one-to-one", help="Propose no column twice.")] = False,
    llm: Annotated[
        bool, typer.Option("--llm", help="Have the LLM pick among each column's best candidates.")
    ] = False,
    added: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="FEATURIZER", help="Add one, such as bert. Repeatable."),
    ] = None,
    removed: Annotated[
        list[str] | None, typer.Option("--without", metavar="FEATURIZER", help="Leave one out. Repeatable.")
    ] = None,
    strict_types: Annotated[
        bool, typer.Option("--strict-types", help="Never match unlike declared types.")
    ] = False,
    encoding: Annotated[
        str, typer.Option(metavar="E", help="Of the schemas' files. [default: detected]")
    ] = "",
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Match the columns of one schema to those of another."""
    check_output(output, [Path(source), Path(target), labels, mapping])
    check_output(mapping, [Path(source), Path(target)])
    schemas = _schema(source, encoding), _schema(target, encoding)
    settings = pb.MatcherSettings(
        with_featurizers=added, without_featurizers=removed, strict_types=strict_types
    )
    shown = pb.MatchingOptions(top=top, one_to_one=one_to_one, rerank=llm)
    progress = ProgressLine()
    with connect(store, server, create=True) as client:
        try:
            progress.draw("Matching")
            if review or interactive:
                name = review or _review_name(source, target)
                plain = pb.MatchingOptions(
                    top=top, one_to_one=one_to_one
                )  # The LLM is too slow for each round.
                opened = client.open_review(name, *schemas, settings=settings, options=plain)
                progress.erase()
                _review(client, opened, labels, plain, interactive)
                files = (
                    client.download_review(name, options=shown) if output or mapping else pb.MatchingFiles()
                )
                matching = client.review(name, options=shown).matching
            else:
                response = client.match_schemas(*schemas, labels=labels, settings=settings, options=shown)
                progress.erase()
                matching, files = response.matching, response.files
                for line in view.import_lines(response.imported) if labels else ():
                    warn(line)
        finally:
            progress.erase()
    write_output(output, files.suggestions)
    write_output(mapping, files.mapping)
    if as_json:
        show_json([matching])
        return
    if not (output or mapping or interactive):
        show([*view.mapping_lines(matching.columns), ""])
    show(view.outcome_lines(matching))


def schema_reviews(
    delete: Annotated[str, typer.Option(metavar="NAME", help="Delete this review first.")] = "",
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """List the reviews of schema matches."""
    with connect(store, server) as client:
        if delete:
            client.delete_review(delete)
        reviews = client.reviews()
    if as_json:
        show_json(reviews)
    else:
        show(
            view.review_lines(reviews)
            if reviews
            else ["No reviews. `kgfusion match-schema --interactive` starts one."]
        )


def apply_mapping(
    review: Annotated[str, typer.Argument(metavar="REVIEW", help="As `kgfusion schema-reviews` gives it.")],
    source: Annotated[
        str,
        typer.Argument(
            metavar="[SOURCE]", help="A loaded file. [default: the one that was reviewed]", show_default=False
        ),
    ] = "",
    held: Annotated[
        str, typer.Option("--table", metavar="TABLE", help="The reviewed table that the file holds.")
    ] = "",
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Let questions in the target's words find a loaded source's fields."""
    with connect(store, server) as client:
        applied = client.apply_mapping(review, source, table=held)
    show([f"{applied.source}: {counted(len(applied.fields), 'field')} mapped"])
    show(table(((each.field, ", ".join(each.names)) for each in applied.fields), "  "))


def clear_mapping(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A loaded file.")],
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Take an applied mapping off a loaded source."""
    with connect(store, server) as client:
        client.clear_mapping(source)
    show([f"The fields of {source} have only their own names."])


def _review(
    client: Client, review: pb.SchemaReview, labels: Path | None, shown: pb.MatchingOptions, interactive: bool
) -> None:
    summary = review.summary
    warn(f"Review {summary.name}: {counted(summary.steps, 'step')} so far.")
    if summary.stale_decisions:
        warn(f"Set aside, because a column is gone: {counted(summary.stale_decisions, 'decision')}.")
    if labels:
        response = client.import_mapping(summary.name, labels, options=shown)
        review = response.review
        for line in view.import_lines(response.imported):
            warn(line)
    if interactive:
        ReviewPrompt(client, review, shown).run()


def _schema(given: str, encoding: str) -> SchemaLike:
    """A file if there is one, or if the name has a folder in it."""
    return schema_file(Path(given), encoding) if os.path.isfile(given) or os.sep in given else given  # noqa: PTH113


def _review_name(*schemas: str) -> str:
    """The same for the same two files, and another for their namesakes in another folder."""
    paths = [Path(each).resolve() if Path(each).is_file() else Path(each) for each in schemas]
    stems = (re.sub(r"\W+", "-", path.stem)[:16] for path in paths)
    return f"{'-to-'.join(stems)}-{hashlib.sha256(b'|'.join(map(bytes, paths))).hexdigest()[:6]}"


COMMANDS = (match_schema, schema_reviews, apply_mapping, clear_mapping)
