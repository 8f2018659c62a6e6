"""Assembles the HTTP application."""

from starlette.applications import Starlette
from starlette.middleware import Middleware

from kgfusion.query.engine import Engine
from kgfusion.service.gate import Gate
from kgfusion.service.http import monitoring, sparql
from kgfusion.service.http.gate import GateMiddleware

ROUTES = (sparql.routes,)
"""Each takes the engine, and gives the routes of one feature. `service.methods` classes them."""


def application(engine: Engine, gate: Gate) -> Starlette:
    routes = [*(route for routes in ROUTES for route in routes(engine)), *monitoring.routes(gate.metrics)]
    return Starlette(routes=routes, middleware=[Middleware(GateMiddleware, gate, routes)])
