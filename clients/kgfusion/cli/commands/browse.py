"""Finding out what there is to ask about."""

from typing import Annotated

import typer

from kgfusion.cli import options
from kgfusion.cli.connection import connect
from kgfusion.cli.terminal import show, show_json, table
from kgfusion.cli.views.answers import description_lines
from kgfusion.cli.views.phrases import some_of

MAX_LIMIT = 2**32 - 1
"""The most that the request's field holds."""


def describe(
    entity: options.Entity,
    where: options.Where = None,
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Show all that is known of an entity."""
    with connect(store, server) as client:
        description = client.describe(entity, where=options.conditions(where))
    if as_json:
        show_json([description])
    else:
        show(description_lines(entity, description))


def search(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The words to look for.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_LIMIT, help="The most names to show.")
    ] = 10,
    as_json: options.Json = False,
    store: options.Store = None,
    server: options.Server = None,
) -> None:
    """Find the entity names nearest to a text."""
    with connect(store, server) as client:
        found = client.search(text, limit=limit)
    if as_json:
        show_json([found])
        return
    rows = [
        (
            f"{hit.similarity:.2f}",
            "yes" if hit.matches else "no",
            f"{hit.name}  [from {some_of(hit.sources)}]",
        )
        for hit in found.hits
    ]
    show(table([("similarity", "same entity", "name"), *rows]) if rows else ["No name is near."])


def relations(
    as_json: options.Json = False, store: options.Store = None, server: options.Server = None
) -> None:
    """List the relations, and the fields aligned under each."""
    with connect(store, server) as client:
        found = client.relations()
    if as_json:
        show_json(found)
        return
    rows = [
        (
            relation.name,
            f"{relation.claim_count:,}",
            "multi" if relation.multi_valued else "single",
            some_of(list(dict.fromkeys(field.name for field in relation.fields))),
        )
        for relation in found
    ]
    show(
        table([("relation", "claims", "values", "fields"), *rows])
        if rows
        else ["The store has no relations."]
    )


COMMANDS = (describe, search, relations)
