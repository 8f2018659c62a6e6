"""Assembles the HTTP application, and gives each failure its status."""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from kgfusion import errors
from kgfusion.query.engine import Engine
from kgfusion.service.conversions.errors import error_message
from kgfusion.service.http import sparql
from kgfusion.service.http.local_only import LocalOnly
from kgfusion.service.interceptor import REASON_KEY
from kgfusion.v1.errors_pb2 import ErrorReason

ROUTES = (sparql.routes,)
"""Each takes the engine, and gives the routes of one feature."""

STATUSES = {
    errors.InvalidRequestError: 400,
    errors.NotFoundError: 400,  # The endpoint is there. What the request names is not.
    errors.LimitExceededError: 422,
    errors.StoreError: 503,
    errors.ModelError: 503,
    errors.AbandonedError: 503,
}


def application(engine: Engine) -> Starlette:
    return Starlette(
        routes=[route for routes in ROUTES for route in routes(engine)],
        middleware=[Middleware(LocalOnly)],
        exception_handlers={errors.KgfusionError: _failure},
    )


async def _failure(request: Request, error: Exception) -> Response:
    assert isinstance(error, errors.KgfusionError)
    failure = error_message(error)
    status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 500)
    return PlainTextResponse(f"{failure.message}\n", status, {REASON_KEY: ErrorReason.Name(failure.reason)})
