"""Takes each HTTP request through the gate, and gives each failure its status."""

import math
from collections.abc import Sequence

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgfusion import errors
from kgfusion.service.capacity import require_room
from kgfusion.service.conversions.errors import error_message
from kgfusion.service.failures import REASON_KEY, presentable
from kgfusion.service.gate import REQUEST_ID_KEY, Call, Gate
from kgfusion.service.http.origins import PAGE_HEADERS, require_own_origin
from kgfusion.service.methods import PROBE, UNKNOWN_ROUTE
from kgfusion.v1.errors_pb2 import ErrorReason

STATUSES = {
    errors.InvalidRequestError: 400,
    errors.UnreadableFileError: 400,
    errors.NotFoundError: 400,  # The endpoint is there. What the request names is not.
    errors.UnauthenticatedError: 401,
    errors.PermissionDeniedError: 403,
    errors.NameTakenError: 409,
    errors.LimitExceededError: 422,
    errors.OverloadedError: 429,
    errors.StoreError: 503,
    errors.ModelError: 503,
    errors.LlmError: 503,
    errors.AbandonedError: 503,
}
_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


class GateMiddleware:
    def __init__(self, app: ASGIApp, gate: Gate, routes: Sequence[BaseRoute]) -> None:
        self._app, self._gate, self._routes = app, gate, routes
        self._open = {False: 0, True: 0}
        """By whether they are heavy. Only the event loop's thread touches it."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        call = self._gate.begin(self._pattern(scope), headers.get(REQUEST_ID_KEY, ""))
        status = 0

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update({**PAGE_HEADERS, REQUEST_ID_KEY: call.id})
            await send(message)

        try:
            require_own_origin(scope, call.kind, any_host=bool(self._gate.access.tokens))
            self._gate.authorize(call, headers.get("authorization", ""))
            await self._run(call, scope, receive, send_marked)
        except Exception as error:
            response = _failure(presentable(error))
            if not status:  # Otherwise the response is left unfinished, and its connection is broken.
                await response(scope, receive, send_marked)
            status = response.status_code
        finally:
            self._gate.end(call, str(status), failed=status >= 400)

    def _pattern(self, scope: Scope) -> str:
        """Not the path itself, which a client chooses, and so must stay out of logs and metrics."""
        matches = [(route.matches(scope)[0], route) for route in self._routes]
        match, route = max(matches, key=lambda found: found[0].value)
        return UNKNOWN_ROUTE if match is Match.NONE else getattr(route, "path", "")

    async def _run(self, call: Call, scope: Scope, receive: Receive, send: Send) -> None:
        heavy, slots, has_slot = call.kind.heavy, self._gate.slots, False
        if call.kind != PROBE:
            require_room(self._open[heavy])
        self._open[heavy] += 1
        try:
            if heavy and not slots.take_if_free():
                # Not on the shared threads, where the wait would hold up the jobs that are running.
                await anyio.to_thread.run_sync(slots.take, limiter=anyio.CapacityLimiter(math.inf))
            has_slot = heavy
            await self._app(scope, receive, send)
        finally:
            self._open[heavy] -= 1
            if has_slot:
                slots.release()


def _failure(error: errors.KgfusionError) -> Response:
    failure = error_message(error)
    status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 500)
    headers = {REASON_KEY: ErrorReason.Name(failure.reason), **_ADVICE.get(status, {})}
    return PlainTextResponse(f"{failure.message}\n", status, headers)
