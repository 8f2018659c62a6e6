"""Takes the constants out of a query, so that queries of one shape are parsed once.

It also spares them rdflib's parser, which would rewrite `"007"^^xsd:integer` and the tabs in a string.
"""

import re
from typing import NamedTuple

from rdflib.compat import decodeUnicodeEscape

from kgfusion import limits
from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.query.rdf_terms import OWN, XSD, Term, TermKind, literal

MAX_DIGITS = 1000
"""Python refuses to read an integer of a few thousand."""

SLOT = f"{OWN}slot:"

_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH"}
_ESCAPE = r"""\\(?:[tbnrf"'\\]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})"""
_STRINGS = "|".join(
    rf"{q}{{3}}(?:{q}{{0,2}}(?:[^{q}\\]|{_ESCAPE}))*+{q}{{3}}|{q}(?!{q}{q})(?:[^{q}\\\n\r]|{_ESCAPE})*+{q}"
    for q in "\"'"
)
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\n\r]*)
    |(?P<string>{_STRINGS})
    |(?P<unclosed>["'])
    |(?P<iri><(?:[^<>"{{}}|^`\\\x00-\x20]|\\u[0-9A-Fa-f]{{4}}|\\U[0-9A-Fa-f]{{8}})*+>)
    |(?P<variable>[?$]\w+)
    |(?P<word>(?:[^\W\d]|:)(?:[\w.:%·-]|\\.)*+)
    |(?P<double>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)[eE][+-]?[0-9]+)
    |(?P<decimal>[0-9]*+\.[0-9]+)
    |(?P<integer>[0-9]+)
    |(?P<sign>\S)""",
    re.VERBOSE,
)
_CALLED = re.compile(r"\s*\(")


class Shape(NamedTuple):
    text: str
    """The query with `"3"` for its fourth constant, or `<urn:kgfusion:slot:3>` if that is an IRI."""
    constants: list[Term]
    variables: list[str]
    """In the order of their first mention."""
    origins: list[tuple[int, int]]
    """Where each token starts, in `text` and in the query."""


def shape_of(query: str) -> Shape:
    if len(query) > limits.QUERY_CHARS.value:
        raise LimitExceededError(f"a query may have {limits.QUERY_CHARS} at most")
    constants: list[Term] = []
    variables: dict[str, None] = {}
    origins: list[tuple[int, int]] = []
    parts: list[str] = []
    before = ("", "")
    length = end = 0
    for token in _TOKEN.finditer(query):
        kind, text = token.lastgroup, token[0]
        if kind == "comment":
            continue
        if len(origins) == limits.QUERY_TOKENS.value:
            raise LimitExceededError(f"a query may have {limits.QUERY_TOKENS} at most")
        gap = " " if token.start() > end else ""
        if kind == "variable":
            variables[text[1:]] = None
        elif kind == "word":
            _refuse(text.upper(), before[1])
        elif constant := _constant(token, before):
            slot = len(constants)
            text = f"<{SLOT}{slot}>" if constant.kind is TermKind.IRI else f' "{slot}"'
            constants.append(constant)
        origins.append((length + len(gap), token.start()))
        parts.append(gap + text)
        length, end, before = length + len(parts[-1]), token.end(), (before[1], token[0].upper())
    return Shape("".join(parts), constants, list(variables), [*origins, (length, end)])


def syntax_error(query: str, position: int, cause: str) -> InvalidRequestError:
    line, column = query.count("\n", 0, position) + 1, position - query.rfind("\n", 0, position)
    return InvalidRequestError(f"syntax error at line {line}, column {column}: {cause}")


def _refuse(word: str, before: str) -> None:
    if before == "@":  # A language tag.
        return
    if word == "SERVICE":
        raise InvalidRequestError("SERVICE is not supported: a query never reaches the network")
    if word == "DESCRIBE":
        raise InvalidRequestError("DESCRIBE is not supported: use CONSTRUCT, or `kgfusion describe`")
    if word in _UPDATES:
        raise InvalidRequestError(f"{word} is an update, and updates are not supported: add a file instead")


def _constant(token: re.Match[str], before: tuple[str, str]) -> Term | None:
    """None for a token that the parser must see."""
    kind, text = token.lastgroup, token[0]
    if kind == "unclosed":
        raise syntax_error(token.string, token.start(), "the string is not closed, or has a bad escape")
    if kind == "string":
        quotes = 3 if len(text) > 5 and text[0] == text[1] else 1
        return literal(_unescaped(text[quotes:-quotes], token))
    if kind == "iri" and ":" in text:
        declared = before[0] == "PREFIX" or before[1] in ("BASE", "^")
        if not declared and not _CALLED.match(token.string, token.end()):
            return Term(TermKind.IRI, _unescaped(text[1:-1], token))
    if kind in ("integer", "decimal", "double"):
        if len(text) > MAX_DIGITS:
            raise LimitExceededError(f"a number may have {MAX_DIGITS:,} digits at most")
        if before[1] not in ("LIMIT", "OFFSET", "+", "-"):
            return literal(text, f"{XSD}{kind}")
    return None


def _unescaped(text: str, token: re.Match[str]) -> str:
    try:
        return decodeUnicodeEscape(text).encode("utf-16", "surrogatepass").decode("utf-16")
    except ValueError:
        raise syntax_error(token.string, token.start(), "an escape is not a Unicode character") from None
