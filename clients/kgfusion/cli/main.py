"""The `kgfusion` program."""

import io
import signal
import sys
from collections.abc import Sequence

import typer

from kgfusion.cli.commands import (
    add,
    ask,
    browse,
    demo,
    feedback,
    mcp,
    ontologies,
    schemas,
    serve,
    sources,
    sparql,
    verification,
)
from kgfusion.cli.terminal import warn
from kgfusion.client import ServiceError
from kgfusion.errors import KgfusionError

# Every run imports these modules, so they import the engine and the readers only where they use them.
MODULES = (demo, add, ask, sparql, verification, browse, sources, feedback, schemas, ontologies, serve, mcp)

app = typer.Typer(
    name="kgfusion",
    help="One answer, with its probability and its evidence, from files that disagree.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in MODULES:
    for command in module.COMMANDS:
        app.command()(command)


def run(arguments: Sequence[str]) -> None:
    """Runs one command line and exits: with 0, with 1 if it failed, or with 2 if it was misspelt."""
    try:
        app(list(arguments), prog_name="kgfusion")
    except (ServiceError, KgfusionError) as error:
        warn(f"error: {error}")
        sys.exit(1)
    except UnicodeEncodeError:
        warn("error: An argument is not valid UTF-8. Check the terminal's encoding.")
        sys.exit(1)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinds as Ctrl-C does, closing the store.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name that the terminal cannot show is no fault.
    run(sys.argv[1:])
