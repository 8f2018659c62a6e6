"""The query operation of the SPARQL 1.1 Protocol."""

from collections.abc import Callable, Generator
from urllib.parse import parse_qsl

import anyio
import mimeparse  # type: ignore[import-untyped]
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MultiDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from kgfusion import limits
from kgfusion.errors import AbandonedError, InvalidRequestError
from kgfusion.query.engine import Engine
from kgfusion.service.chunks import chunks
from kgfusion.service.http.streaming import ComputedResponse
from kgfusion.sparql.execution import Options, run
from kgfusion.sparql.formats import FORMATS
from kgfusion.sparql.parsing import Form, parse

BYTES_PER_CHAR = 12
"""A character takes at most four bytes, and each of them three in a form."""

BODY_SECONDS = 30.0
"""How long a body may take to arrive. It holds a slot meanwhile."""

_FORM, _QUERY, _UPDATE = (
    f"application/{name}" for name in ("x-www-form-urlencoded", "sparql-query", "sparql-update")
)


def routes(engine: Engine) -> list[BaseRoute]:
    async def sparql(request: Request) -> Response:
        parameters = await _parameters(request)
        if "update" in parameters:
            raise InvalidRequestError("Updates are not supported: add a file instead.")
        if len(parameters.getlist("query")) != 1:
            raise InvalidRequestError("Send exactly one query, as the parameter `query` or as the body.")
        options = _options(parameters)
        query = await run_in_threadpool(parse, parameters["query"])
        name, media_type = _negotiated(request.headers.get("accept", "").strip() or "*/*", query.form)

        def produce(abandoned: Callable[[], None]) -> Generator[bytes]:
            with run(engine, query, options, abandoned) as results:
                yield from chunks(FORMATS[name].write(results))

        return ComputedResponse(produce, media_type, {"Vary": "Accept"})

    return [Route("/sparql", sparql, methods=["GET", "POST"])]


async def _parameters(request: Request) -> MultiDict:
    try:
        pairs = _decoded(request.scope["query_string"])
        if request.method == "POST":
            kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            if kind not in (_FORM, _QUERY, _UPDATE):
                raise HTTPException(415, f"Send {_FORM} or {_QUERY}.\n")
            body = await _body(request)
            pairs += (
                _decoded(body) if kind == _FORM else [(kind.rpartition("-")[2], body.decode("utf-8-sig"))]
            )
    except UnicodeDecodeError:
        raise InvalidRequestError("The request is not in UTF-8.") from None
    return MultiDict(pairs)


def _decoded(form: bytes) -> list[tuple[str, str]]:
    return parse_qsl(form.decode(), keep_blank_values=True, errors="strict")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        with anyio.fail_after(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > BYTES_PER_CHAR * limits.QUERY_CHARS.value:
                    raise HTTPException(413, f"A query may have {limits.QUERY_CHARS} at most.\n")
    except TimeoutError:
        raise HTTPException(408, f"The body did not arrive within {BODY_SECONDS:g} seconds.\n") from None
    except ClientDisconnect:
        raise AbandonedError("The client has gone.") from None
    return bytes(body)


def _options(parameters: MultiDict) -> Options:
    exact = parameters.get("exact", "false")
    if exact not in ("true", "false"):
        raise InvalidRequestError("`exact` is true or false.")
    try:
        seconds = float(parameters.get("timeout") or 0)
    except ValueError:
        raise InvalidRequestError("`timeout` is a number of seconds.") from None
    graphs = (parameters.getlist(name) for name in ("default-graph-uri", "named-graph-uri"))
    default, named = (list(filter(None, names)) for names in graphs)
    return Options(exact == "true", default, named, seconds)


def _negotiated(accept: str, form: Form) -> tuple[str, str]:
    """A format and its media type. Of those that the client likes equally, the first offered wins."""
    offers = {
        media_type: name
        for name, format in sorted(FORMATS.items(), key=lambda entry: not entry[1].graphs)
        if form is Form.CONSTRUCT or not format.graphs
        for media_type in format.media_types
    }
    try:
        chosen = mimeparse.best_match(list(offers)[::-1], accept)
    except ValueError:
        raise InvalidRequestError("The Accept header cannot be read.") from None
    if not chosen:
        raise HTTPException(406, f"The results of this query come as {', '.join(offers)}.\n")
    return offers[chosen], chosen
