"""RDF in each of its syntaxes, as quads with their places. Nothing is ever fetched."""

import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import IO, cast

from pyoxigraph import Literal, Quad, RdfFormat, parse

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.upload import Upload

BASE_IRI = "urn:kgfusion:/"
"""Relative IRIs resolve against this, since an upload has no address."""

_UNDEFINED = "urn:kgfusion:undefined:"
_DOUBLE = "http://www.w3.org/2001/XMLSchema#double"
_CANONICAL = re.compile(r"-?\d\.\d+E(?:-?\d|1\d)")
_INHERITED = ("{http://www.w3.org/XML/1998/namespace}base", "{http://www.w3.org/XML/1998/namespace}lang")


def turtle(upload: Upload) -> Iterator[tuple[Quad, str]]:
    """Turtle, and TriG and N-Triples too: TriG's grammar holds the other two."""
    return _quads(_shallow(upload.lines()), RdfFormat.TRIG)


def n_quads(upload: Upload) -> Iterator[tuple[Quad, str]]:
    return _quads(_shallow(upload.lines()), RdfFormat.N_QUADS)


def rdf_xml(upload: Upload) -> Iterator[tuple[Quad, str]]:
    """lxml reads the XML, because pyoxigraph neither bounds entities nor notices a missing end."""
    from lxml import etree

    from kgfusion.builders import xml_events

    node_depth, opening_tag, closing_tag = 0, b"", b""
    for opening, depth, element in xml_events.events(upload):
        if opening and depth == 0 and element.tag == xml_events.RDF_ROOT:
            shell = etree.Element(
                element.tag, {name: value for name in _INHERITED if (value := element.get(name))}
            )
            shell.text = "\n"
            node_depth, (opening_tag, closing_tag) = 1, etree.tostring(shell).split(b"\n")
        elif not opening and depth == node_depth:
            place = xml_events.place(element)
            node = opening_tag + etree.tostring(element, with_tail=False) + closing_tag
            try:
                for quad in parse(node, RdfFormat.RDF_XML, base_iri=BASE_IRI, lenient=True):
                    yield quad, place
            except (SyntaxError, MemoryError) as error:
                raise _refusal(error, RdfFormat.RDF_XML, place) from error
            xml_events.release(element)


def json_ld(upload: Upload) -> Iterator[tuple[Quad, str]]:
    if undefined := undefined_keys(upload.during(0, 0)):
        upload.report.skipped["values of keys that the @context does not define"] += undefined
    for number, (quad, _) in enumerate(_quads(upload.text(), RdfFormat.JSON_LD), 1):
        yield _in_plain_digits(quad), f"triple {number}"


def _in_plain_digits(quad: Quad) -> Quad:
    """JSON-LD turns a bare 1234.5 into 1.2345E3, which is not what the file said."""
    term = quad.object
    if isinstance(term, Literal) and term.datatype.value == _DOUBLE and _CANONICAL.fullmatch(term.value):
        plain = Literal(f"{Decimal(term.value):f}", datatype=term.datatype)
        return Quad(quad.subject, quad.predicate, plain, quad.graph_name)
    return quad


def undefined_keys(upload: Upload) -> int:
    """Counts the values that JSON-LD drops without a word, by parsing with a vocabulary that catches them."""
    _check_json(upload)
    wrapped = chain([f'{{"@context":{{"@vocab":"{_UNDEFINED}"}},"@graph":['], upload.text(), ["]}"])
    return sum(quad.predicate.value.startswith(_UNDEFINED) for quad, _ in _quads(wrapped, RdfFormat.JSON_LD))


def _check_json(upload: Upload) -> None:
    """Finds broken or too deeply nested JSON, with its line, before pyoxigraph meets it."""
    from kgfusion.builders.json_cursor import Cursor

    cursor = Cursor(upload.text())

    def skip(depth: int) -> None:
        if depth > limits.NESTING.value:
            raise limits.too_deep(cursor.place)
        if (opening := cursor.peek()) in ("{", "["):
            for _ in cursor.members() if opening == "{" else cursor.items():
                skip(depth + 1)
        else:
            cursor.value()

    skip(0)


def _shallow(lines: Iterable[str]) -> Iterator[str]:
    """Refuses triple terms nested deeply enough to overflow the parser's stack."""
    depth = 0
    for number, line in enumerate(lines, 1):
        if depth or "<<(" in line:
            for bracket in re.findall(r"<<\(|\)>>", line):
                depth = depth + 1 if bracket == "<<(" else max(depth - 1, 0)
                if depth > limits.NESTING.value:
                    raise limits.too_deep(f"line {number}")
        yield line


class _Feed:
    """Hands the parser one piece of text at a time, so that a quad's line is the last one handed over."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = filter(None, pieces)
        self._piece = io.BytesIO()
        self.count = 0
        self.place = ""

    def read(self, size: int) -> bytes:
        if data := self._piece.read(size):
            return data
        if piece := next(self._pieces, ""):
            self.count += 1
            self.place = f"line {self.count}"
        self._piece = io.BytesIO(piece.encode())
        return self._piece.read(size)


def _quads(pieces: Iterable[str], syntax: RdfFormat) -> Iterator[tuple[Quad, str]]:
    feed = _Feed(pieces)
    try:
        # Published data is full of IRIs that are not quite valid, and they identify things well enough.
        for quad in parse(cast(IO[bytes], feed), syntax, base_iri=BASE_IRI, lenient=True):
            yield quad, feed.place
    except (SyntaxError, MemoryError) as error:
        raise _refusal(error, syntax, "" if syntax == RdfFormat.JSON_LD else feed.place) from error


def _refusal(error: SyntaxError | MemoryError, syntax: RdfFormat, place: str) -> ReadError:
    if isinstance(error, MemoryError):  # How pyoxigraph says that one token has filled its buffer.
        return limits.value_too_long(place)
    if "LoadDocumentCallback" in error.msg:
        return ReadError(
            "its @context is a remote document, and nothing is fetched; "
            "put the context in the file, or name the file .json to read it as plain JSON"
        )
    reason = re.sub(r"^Parser error (at|between) .*?\d: ", "", error.msg)
    if "Unexpected end" in reason:
        reason += ": the file is cut off, or a statement is not closed"
    name = "Turtle" if syntax == RdfFormat.TRIG else syntax.name
    return ReadError(
        f"not valid {name}: {reason}", f"line {error.lineno}" if error.lineno and place else place
    )
