"""Keeps out web pages from elsewhere, which a browser lets reach a server on loopback."""

import re

from starlette.datastructures import Headers
from starlette.types import Scope

from kgfusion.errors import PermissionDeniedError
from kgfusion.service import methods
from kgfusion.service.addresses import is_loopback

PAGE_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}
"""On every response. They keep other pages from embedding it, even if a browser sends no Sec-Fetch-Site."""

_HOST = re.compile(r"(\[[0-9a-f:]+\]|[a-z0-9.]+)(?::[0-9]+)?")


def require_own_origin(scope: Scope, kind: methods.Kind, *, any_host: bool) -> None:
    """A server that asks for a token may go by `any_host`, because no page elsewhere has the token."""
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    # A page can point its own domain at 127.0.0.1, but then the Host header carries that domain.
    if not (any_host or ((named := _HOST.fullmatch(host)) and is_loopback(named[1]))):
        raise PermissionDeniedError("The Host header must name 127.0.0.1, [::1] or localhost.")
    # An image or a script has no Origin. Following a link is the user's own act, if it changes nothing.
    followed = headers.get("sec-fetch-dest") == "document" and kind.scope < methods.Scope.WRITE
    from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed
    own = f"{scope['scheme']}://{host}", f"https://{host}"  # The second is behind a proxy that ends TLS.
    if from_elsewhere or headers.get("origin", own[0]).lower() not in own:
        raise PermissionDeniedError("Requests from the pages of other origins are refused.")
