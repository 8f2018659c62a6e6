"""RDF terms, the IRIs that kgfusion gives to things that have none, and their N-Triples spelling."""

import re
from enum import Enum
from typing import NamedTuple
from urllib.parse import quote, unquote

XSD = "http://www.w3.org/2001/XMLSchema#"
OWN = "urn:kgfusion:"
RELATION, SOURCE, ENTITY = f"{OWN}relation:", f"{OWN}source:", f"{OWN}entity:"

_ESCAPES = {code: f"\\u{code:04X}" for code in (*range(0x20), 0x7F)}
_ESCAPES |= {ord(raw): f"\\{letter}" for raw, letter in zip('"\\\n\r\t', '"\\nrt', strict=True)}
_NOT_IN_IRIS = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_ABSOLUTE = re.compile(r"(?:https?://|urn:)\S+")


class TermKind(Enum):
    """The values are the words of the SPARQL result formats."""

    IRI = "uri"
    BLANK = "bnode"
    LITERAL = "literal"


class Term(NamedTuple):
    kind: TermKind
    text: str
    datatype: str = ""
    """A literal's datatype IRI or `@language`. Empty for a plain string."""

    @property
    def language(self) -> str:
        return self.datatype[1:] if self.datatype.startswith("@") else ""


def literal(text: str, datatype: str = "") -> Term:
    if datatype.startswith("@"):
        datatype = datatype.lower()
    return Term(TermKind.LITERAL, text, "" if datatype == f"{XSD}string" else datatype)


def own_iri(namespace: str, name: str) -> Term:
    return Term(TermKind.IRI, namespace + quote(name, safe=""))


def own_name(namespace: str, term: Term) -> str | None:
    """The reverse of `own_iri`."""
    if term.kind is TermKind.IRI and term.text.startswith(namespace):
        return unquote(term.text.removeprefix(namespace))
    return None


def source_iri(name: str) -> Term:
    """A named graph keeps its own IRI."""
    return Term(TermKind.IRI, name) if _ABSOLUTE.fullmatch(name) else own_iri(SOURCE, name)


def ntriples(term: Term) -> str:
    if term.kind is TermKind.IRI:
        return _bracketed(term.text)
    if term.kind is TermKind.BLANK:
        return f"_:{term.text}"
    quoted = f'"{term.text.translate(_ESCAPES)}"'
    if term.datatype and not term.language:
        return f"{quoted}^^{_bracketed(term.datatype)}"
    return quoted + term.datatype


def _bracketed(iri: str) -> str:
    return f"<{_NOT_IN_IRIS.sub(lambda found: quote(found[0]), iri)}>"
