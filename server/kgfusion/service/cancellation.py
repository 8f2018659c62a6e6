"""Stops work whose caller has gone: gRPC lets a handler run on past a deadline or a cancellation."""

from collections.abc import Callable

import grpc

from kgfusion.errors import AbandonedError


def abandonment_check(context: grpc.ServicerContext) -> Callable[[], None]:
    """Returns a cheap function for long loops, which raises `AbandonedError` once the call has ended."""
    ended = False

    def end() -> None:
        nonlocal ended
        ended = True

    def check() -> None:
        if ended:
            raise AbandonedError("The call was cancelled, or its deadline passed.")

    if not context.add_callback(end):
        end()
    return check
