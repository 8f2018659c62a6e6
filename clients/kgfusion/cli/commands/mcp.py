"""Serving an assistant."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from kgfusion.cli import options
from kgfusion.cli.connection import connect


def mcp(store: options.Store = None, server: options.Server = None) -> None:
    """Serve the Model Context Protocol over stdio.

    An assistant that runs this command gets the tools ask, query, verify and list_sources. They only read.
    """
    from kgfusion.cli.mcp_tools import server_of

    with connect(store, server) as client, suppress(KeyboardInterrupt):
        _run_until_signal(server_of(client).run)


def _run_until_signal(run: Callable[[], None]) -> None:
    """On the main thread, the MCP server would hold Ctrl-C and SIGTERM back until its next line of input."""
    failures: list[Exception] = []

    def noting_failure() -> None:
        try:
            run()
        except Exception as error:
            failures.append(error)

    thread = Thread(target=noting_failure, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(1)  # A signal that another thread receives is acted on only when this one wakes.
    if failures:
        raise failures[0]


COMMANDS = (mcp,)
