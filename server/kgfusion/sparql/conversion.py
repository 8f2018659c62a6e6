"""Terms to and from rdflib's."""

import logging
from functools import lru_cache

from rdflib import BNode, Literal, URIRef
from rdflib.term import Identifier

from kgfusion.query.rdf_terms import Term, TermKind, literal

# It logs a traceback for each literal whose text does not fit its datatype. That is data, not a fault.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)

_LONGEST_CACHED = 200


def to_rdflib(term: Term) -> URIRef | BNode | Literal:
    return (_converted if len(term.text) <= _LONGEST_CACHED else _converted.__wrapped__)(term)


def from_rdflib(term: Identifier) -> Term:
    if isinstance(term, Literal):
        return literal(str(term), f"@{term.language}" if term.language else str(term.datatype or ""))
    return Term(TermKind.BLANK if isinstance(term, BNode) else TermKind.IRI, str(term))


@lru_cache(4096)
def _converted(term: Term) -> URIRef | BNode | Literal:
    if term.kind is not TermKind.LITERAL:
        return URIRef(term.text) if term.kind is TermKind.IRI else BNode(term.text)
    if term.language:
        return Literal(term.text, lang=term.language.partition("--")[0])
    return Literal(term.text, datatype=term.datatype or None, normalize=False)
