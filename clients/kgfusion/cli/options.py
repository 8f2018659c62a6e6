"""The arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

Store = Annotated[
    Path | None,
    typer.Option(
        "--store", metavar="DIR", help="The store's folder. [default: $KGFUSION_STORE or ./.kgfusion]"
    ),
]
Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        metavar="HOST:PORT",
        help="Use a running server, with tls:// in front for TLS and its token in $KGFUSION_TOKEN. "
        "[default: $KGFUSION_SERVER]",
    ),
]
Model = Annotated[
    str,
    typer.Option(
        "--model", metavar="NAME", help="The embedding model of a new store: a Hugging Face name or a folder."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the service's messages as JSON, one to a line.")]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="RELATION=VALUE", help="A fact that the entity must have. Repeatable."),
]
Entity = Annotated[str, typer.Argument(metavar="ENTITY", help="A name or an IRI.")]
Relation = Annotated[str, typer.Argument(metavar="RELATION", help="In any source's words or your own.")]


def conditions(where: Sequence[str] | None) -> list[tuple[str, str]]:
    """Splits each `--where` at its first equals sign."""
    pairs = []
    for text in where or ():
        relation, _, value = (part.strip() for part in text.partition("="))
        if not (relation and value):
            raise typer.BadParameter(
                f"{text!r} is not RELATION=VALUE, such as year=2004.", param_hint="--where"
            )
        pairs.append((relation, value))
    return pairs
