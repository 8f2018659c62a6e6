"""Telling the store what you know better than the data."""

from typing import Annotated, Literal

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.terminal import show
from kgfusion.cli.views.answers import answer_lines
from kgfusion.client import question

MULTI_VALUED = {"single": False, "multi": True, "auto": None}


def confirm(
    entity: options.Entity,
    relation: options.Relation,
    where: options.Where = None,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Record that the present answer is right."""
    with connect(store, server) as client:
        response = client.confirm(entity, relation, where=options.conditions(where))
    show(answer_lines(question(entity, relation), response))


def correct(
    entity: options.Entity,
    relation: options.Relation,
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="All of the true values.")],
    where: options.Where = None,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Record the true answer."""
    with connect(store, server) as client:
        response = client.correct(entity, relation, values, where=options.conditions(where))
    show(answer_lines(question(entity, relation), response))


def withdraw(
    entity: options.Entity,
    relation: options.Relation,
    where: options.Where = None,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Undo a confirmation or a correction."""
    with connect(store, server) as client:
        client.withdraw(entity, relation, where=options.conditions(where))
    show([f"The sources decide {entity} / {relation} again."])


def prior(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="As `kgfusion sources` gives it.")],
    trust: Annotated[
        str, typer.Argument(metavar="TRUST", help="Between 0 and 1, or auto to have it learned.")
    ],
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Set the trust that a source starts from."""
    try:
        value = None if trust == "auto" else float(trust)
    except ValueError:
        raise typer.BadParameter("Give a number such as 0.9, or auto.", param_hint="TRUST") from None
    with connect(store, server) as client:
        client.set_prior(source, value)
    show([f"prior of {source}: {trust}"])


def cardinality(
    relation: options.Relation,
    values: Annotated[Literal["single", "multi", "auto"], typer.Argument(help="auto has it learned.")],
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Say whether a relation has one true value or several."""
    with connect(store, server) as client:
        client.set_multi_valued(relation, MULTI_VALUED[values])
    show([f"cardinality of {relation}: {values}"])


COMMANDS = (confirm, correct, withdraw, prior, cardinality)
