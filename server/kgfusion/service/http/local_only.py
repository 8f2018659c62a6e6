"""Keeps out web pages from elsewhere, which a browser lets reach a server on loopback."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgfusion.service.addresses import is_loopback

_HOST = re.compile(r"(\[[0-9a-f:]+\]|[a-z0-9.]+)(?::[0-9]+)?")


class LocalOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unsniffed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Content-Type-Options"] = "nosniff"
            await send(message)

        refusal = _refusal(Headers(scope=scope))
        await (PlainTextResponse(f"{refusal}\n", 403) if refusal else self._app)(
            scope, receive, send_unsniffed
        )


def _refusal(headers: Headers) -> str:
    host = headers.get("host", "").lower()
    # A page can point its own domain at 127.0.0.1, but then the Host header carries that domain.
    if not (named := _HOST.fullmatch(host)) or not is_loopback(named[1]):
        return "The Host header must name 127.0.0.1, [::1] or localhost."
    # An image or a script has no Origin. Following a link is the user's own act.
    embedded = headers.get("sec-fetch-dest") != "document"
    from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and embedded
    if from_elsewhere or headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return "Requests from the pages of other origins are refused."
    return ""
