"""Who may call a server: the one policy of gRPC and HTTP."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kgfusion.errors import InvalidRequestError, PermissionDeniedError, UnauthenticatedError
from kgfusion.service.methods import Scope
from kgfusion.service.tls import Tls

MIN_TOKEN_CHARS = 16
"""Wrong guesses are not slowed down, so a token must be too long to guess."""

VARIABLES = {Scope.READ: "KGFUSION_READ_TOKEN", Scope.WRITE: "KGFUSION_WRITE_TOKEN"}

_TOKEN = re.compile(rf"[!-~]{{{MIN_TOKEN_CHARS},}}")


class Tokens:
    """Keeps only hashes, so the time that a look-up takes tells nothing of a token."""

    def __init__(self, scoped: Iterable[tuple[Scope, str]] = ()) -> None:
        self._scopes: dict[bytes, Scope] = {}
        for scope, token in scoped:
            if self._scopes.setdefault(_digest(token), scope) != scope:
                raise InvalidRequestError("One token is given both scopes. Give each scope its own.")

    def __bool__(self) -> bool:
        return bool(self._scopes)

    def authorize(self, authorization: str, needed: Scope) -> Scope:
        """The scope of the caller who sent this header. With no tokens, every caller has every scope."""
        if not self._scopes:
            return Scope.WRITE
        scheme, _, token = authorization.partition(" ")
        scope = self._scopes.get(_digest(token.strip())) if scheme.lower() == "bearer" else None
        if scope is None and needed:
            raise UnauthenticatedError(
                f"{'The token is wrong' if authorization else 'This server needs a token'}. "
                "Set KGFUSION_TOKEN, or send the header `authorization: Bearer TOKEN`."
            )
        if scope is not None and scope < needed:
            raise PermissionDeniedError("This token may only read. The request needs the write scope.")
        return scope or Scope.ANYONE


@dataclass(frozen=True)
class Access:
    tokens: Tokens = field(default_factory=Tokens)
    tls: Tls | None = None


def configured_tokens(file: Path | None) -> Tokens:
    """Those of the environment, and those of a file whose lines are `read TOKEN` or `write TOKEN`."""
    return Tokens([*_from_environment(), *(_from_file(file) if file else ())])


def _from_environment() -> Iterator[tuple[Scope, str]]:
    for scope, variable in VARIABLES.items():
        if variable in os.environ:  # An empty one is refused, or a lost secret would open the server.
            for token in os.environ[variable].split() or [""]:
                yield scope, _checked(token, variable)


def _from_file(file: Path) -> list[tuple[Scope, str]]:
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not in UTF-8"
        raise InvalidRequestError(f"The token file {file} cannot be read: {cause}.") from None
    found = []
    for number, words in enumerate(map(str.split, lines), 1):
        if not words or words[0].startswith("#"):
            continue
        if len(words) != 2 or words[0].lower() not in ("read", "write"):
            raise InvalidRequestError(f"{file}, line {number}: write `read TOKEN` or `write TOKEN`.")
        found.append((Scope[words[0].upper()], _checked(words[1], f"{file}, line {number}")))
    if not found:
        raise InvalidRequestError(f"{file} holds no token. Write `read TOKEN` or `write TOKEN` on each line.")
    return found


def _checked(token: str, place: str) -> str:
    if not _TOKEN.fullmatch(token):
        raise InvalidRequestError(
            f"{place}: a token needs at least {MIN_TOKEN_CHARS} ASCII characters. "
            "Make one with `openssl rand -hex 32`."
        )
    return token


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
