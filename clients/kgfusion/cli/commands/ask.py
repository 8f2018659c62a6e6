"""Asking questions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.terminal import json_fields, show, show_json, warn
from kgfusion.cli.views.answers import answer_lines
from kgfusion.client import Client, question
from kgfusion.v1.query_pb2 import AskBatchResponse, AskRequest


def ask(
    entity: options.Entity = "",
    relation: options.Relation = "",
    where: options.Where = None,
    source: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Hear only this source. Repeatable.")
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="The fusion method: em (default), paper, truthfinder or vote.")
    ] = "",
    explain: Annotated[
        bool, typer.Option("--explain", help="Show every claim and how much it counted.")
    ] = False,
    no_learn: Annotated[bool, typer.Option("--no-learn", help="Teach the store nothing.")] = False,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ask each row of a table with columns entity, relation."),
    ] = None,
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Give the values of an entity's relation.

    Each comes with the probability that it is true. No answer is a result, not an error.
    """
    if batch and entity:
        raise typer.BadParameter("Give ENTITY RELATION or --batch, not both.")
    if not batch and not (entity and relation):
        raise typer.BadParameter('Give ENTITY RELATION, as in: kgfusion ask "Harbor Lights" director')
    conditions = options.conditions(where)
    asking = partial(question, where=conditions, sources=source or (), method=method, learn=not no_learn)
    if batch:
        from kgfusion.cli.questions_file import read_questions

        questions = [asking(*row) for row in read_questions(batch)]
        with connect(store, server) as client:
            _ask_batch(client, questions, as_json, explain)
        return
    with connect(store, server) as client:
        response = client.ask(
            entity, relation, where=conditions, sources=source or (), method=method, learn=not no_learn
        )
        if as_json:
            show_json([response])
        else:
            show(answer_lines(asking(entity, relation), response, explain))


def _ask_batch(client: Client, questions: Sequence[AskRequest], as_json: bool, explain: bool) -> None:
    """A question that fails keeps its line, so that the lines still match the rows."""
    failed = False
    for number, (asked, outcome) in enumerate(zip(questions, client.ask_batch(questions), strict=True), 1):
        if outcome.HasField("error"):
            failed = True
            warn(f"question {number}: {outcome.error.message}")
        if as_json:
            show_json([_batch_line(asked, outcome)])
        elif outcome.HasField("response"):
            show(answer_lines(asked, outcome.response, explain))
    if failed:
        raise typer.Exit(1)


def _batch_line(asked: AskRequest, outcome: AskBatchResponse) -> dict[str, object]:
    line = {"question": {"entity": asked.entity, "relation": asked.relation}}
    if outcome.HasField("error"):
        return {**line, "answers": [], "error": json_fields(outcome.error)}
    return {**line, **json_fields(outcome.response)}


COMMANDS = (ask,)
