"""Writes results in the W3C's formats, a row at a time."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from rdflib import RDF

from kgfusion.errors import InvalidRequestError
from kgfusion.query.rdf_terms import Term, TermKind, ntriples
from kgfusion.query.spreadsheets import csv_line, looks_like_formula
from kgfusion.sparql.execution import Results
from kgfusion.sparql.parsing import Form

_XML = '<?xml version="1.0" encoding="utf-8"?>\n'
_XML_NAME = re.compile(r"[A-Za-z0-9_.-]*[A-Za-z_]")  # Backwards.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Format(NamedTuple):
    write: Callable[[Results], Iterator[str]]
    media_types: tuple[str, ...]
    graphs: bool = False
    """It holds the triples of a CONSTRUCT. The others hold rows, and so triples as three columns."""


def _json(results: Results) -> Iterator[str]:
    if results.form is Form.ASK:
        yield json.dumps({"head": {}, "boolean": any(results.rows)}) + "\n"
        return
    yield f'{{"head": {{"vars": {json.dumps(results.variables)}}}, "results": {{"bindings": ['
    for number, row in enumerate(results.rows):
        terms = zip(results.variables, row.terms, strict=True)
        binding = {name: {"type": t.kind.value, "value": t.text, **_annotation(t)} for name, t in terms if t}
        yield ("," if number else "") + "\n" + json.dumps(binding, ensure_ascii=False)
    yield "\n]}}\n"


def _xml(results: Results) -> Iterator[str]:
    yield f'{_XML}<sparql xmlns="http://www.w3.org/2005/sparql-results#">\n'
    yield f"<head>{''.join(f'<variable name={quoteattr(name)}/>' for name in results.variables)}</head>\n"
    if results.form is Form.ASK:
        yield f"<boolean>{_truth(results)}</boolean>\n</sparql>\n"
        return
    yield "<results>\n"
    for row in results.rows:
        terms = zip(results.variables, row.terms, strict=True)
        bindings = "".join(
            f"<binding name={quoteattr(name)}>{_element(t)}</binding>" for name, t in terms if t
        )
        yield _NOT_IN_XML.sub("\ufffd", f"<result>{bindings}</result>\n")
    yield "</results>\n</sparql>\n"


def _csv(results: Results) -> Iterator[str]:
    if results.form is Form.ASK:
        yield csv_line(["boolean"]) + csv_line([_truth(results)])
        return
    yield csv_line(results.variables)
    for row in results.rows:
        yield csv_line(
            "" if t is None else ntriples(t) if t.kind is TermKind.BLANK else t.text for t in row.terms
        )


def _tsv(results: Results) -> Iterator[str]:
    if results.form is Form.ASK:
        yield f"?boolean\n{_truth(results)}\n"
        return
    yield "\t".join(f"?{name}" for name in results.variables) + "\n"
    for row in results.rows:
        yield "\t".join(_tsv_cell(term) if term else "" for term in row.terms) + "\n"


def _triples(results: Results) -> Iterator[str]:
    """N-Triples, which is also Turtle."""
    for row in results.rows:
        yield " ".join(ntriples(term) for term in row.terms if term) + " .\n"


def _rdf_xml(results: Results) -> Iterator[str]:
    """What rdflib and SPARQLWrapper ask for by default."""
    yield f'{_XML}<rdf:RDF xmlns:rdf="{RDF}">\n'
    for row in results.rows:
        subject, predicate, value = filter(None, row.terms)
        if not (tail := _XML_NAME.match(predicate.text[::-1])) or tail[0] == predicate.text[::-1]:
            raise InvalidRequestError(f"RDF/XML cannot hold the predicate <{predicate.text}>: ask for Turtle")
        name, namespace = tail[0][::-1], quoteattr(predicate.text[: -len(tail[0])])
        if value.kind is TermKind.LITERAL:
            content = (
                _attributes(value).replace(" datatype=", " rdf:datatype=", 1) + f">{_text(value)}</{name}>"
            )
        else:
            content = f" {_reference(value, 'resource')}/>"
        about = _reference(subject, "about")
        yield _NOT_IN_XML.sub(
            "\ufffd", f"<rdf:Description {about}><{name} xmlns={namespace}{content}</rdf:Description>\n"
        )
    yield "</rdf:RDF>\n"


FORMATS = {
    "json": Format(_json, ("application/sparql-results+json", "application/json")),
    "xml": Format(_xml, ("application/sparql-results+xml", "application/xml", "text/xml")),
    "csv": Format(_csv, ("text/csv",)),
    "tsv": Format(_tsv, ("text/tab-separated-values",)),
    "turtle": Format(_triples, ("text/turtle", "application/turtle", "application/x-turtle"), graphs=True),
    "ntriples": Format(_triples, ("application/n-triples", "text/plain"), graphs=True),
    "rdfxml": Format(_rdf_xml, ("application/rdf+xml",), graphs=True),
}


def writer(name: str, form: Form) -> Callable[[Results], Iterator[str]]:
    if FORMATS[name].graphs and form is not Form.CONSTRUCT:
        raise InvalidRequestError(f"{name} holds a graph, and only CONSTRUCT makes one")
    return FORMATS[name].write


def _truth(results: Results) -> str:
    return "true" if any(results.rows) else "false"


def _annotation(term: Term) -> dict[str, str]:
    if term.language:
        return {"xml:lang": term.language}
    return {"datatype": term.datatype} if term.datatype else {}


def _element(term: Term) -> str:
    return f"<{term.kind.value}{_attributes(term)}>{_text(term)}</{term.kind.value}>"


def _attributes(term: Term) -> str:
    return "".join(f" {name}={quoteattr(value)}" for name, value in _annotation(term).items())


def _text(term: Term) -> str:
    return escape(term.text, {"\r": "&#13;"})


def _reference(term: Term, attribute: str) -> str:
    return f"rdf:{'nodeID' if term.kind is TermKind.BLANK else attribute}={quoteattr(term.text)}"


def _tsv_cell(term: Term) -> str:
    """A spreadsheet drops the quotes, so the sign that would start a formula is written as an escape."""
    cell = ntriples(term)
    if term.kind is TermKind.LITERAL and looks_like_formula(term.text) and cell[1] != "\\":
        return f'"\\u{ord(cell[1]):04X}{cell[2:]}'
    return cell
