"""Streams XML elements within the limits. Nothing outside the file is ever opened."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeAlias, cast

from lxml import etree

from kgfusion.builders import limits
from kgfusion.builders.graph import ReadError
from kgfusion.builders.upload import Upload

Element: TypeAlias = etree._Element

RDF_ROOT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}RDF"

# Roots of documents that are XML, but whose elements are neither records nor RDF.
_OTHER_FORMATS = {
    "{http://www.w3.org/2002/07/owl#}Ontology": "it is OWL/XML; save the ontology as RDF/XML or Turtle",
    "{urn:schemas-microsoft-com:office:spreadsheet}Workbook": "it is an Excel 2003 sheet; save it as .xlsx",
}

# The text arrives decoded, so what the declaration says of its encoding no longer applies.
_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>]*\?>")


def events(upload: Upload) -> Iterator[tuple[bool, int, Element]]:
    """Gives (opening, depth, element) as each element opens and closes. The root has depth 0."""
    parser = etree.XMLPullParser(
        ("start", "end"),
        resolve_entities="internal",  # type: ignore[arg-type]  # The stubs predate this value.
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    depth = read = grown = 0
    watched = False  # For expansion, below the ceiling that libxml2 enforces.
    for number, piece in enumerate(chain(upload.text(), [None])):
        try:
            if piece is None:
                parser.close()
            else:
                read += len(piece)
                parser.feed((piece if number else _DECLARATION.sub(r"\1", piece)).encode())
        except etree.XMLSyntaxError as error:
            raise _refusal(error, unclosed=piece is None and depth > 0) from error
        for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
            opening = event == "start"
            depth -= not opening
            if depth > limits.NESTING.value:
                raise limits.too_deep(place(element))
            if opening and depth == 0:
                _refuse_markup_in_entities(element)
                watched = limits.ENTITY_EXPANSION.value < limits.ENTITY_EXPANSION.most
                if element.tag in _OTHER_FORMATS:
                    raise ReadError(_OTHER_FORMATS[element.tag])
            if watched and not opening:
                grown += sum(
                    map(len, (element.text or "", *element.values(), *(c.tail or "" for c in element)))
                )
                if grown > max(limits.EXPANSION_FREE_CHARS, read * limits.ENTITY_EXPANSION.value):
                    raise limits.entities_too_large(place(element))
            yield opening, depth, element
            depth += opening


def root_tag(upload: Upload) -> str:
    return next((element.tag for _, _, element in events(upload)), "")


def place(element: Element) -> str:
    return f"line {element.sourceline}"


def release(element: Element) -> None:
    """Frees an element that has closed, and those before it."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]  # The stubs predate it.
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def _refuse_markup_in_entities(root: Element) -> None:
    """libxml2 announces the elements inside an entity only on its first use, so the rest would be lost."""
    declarations: Any = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        if re.search(r"<[^\W\d]", entity.content or ""):
            raise ReadError(
                f"the entity {entity.name} holds elements; expand it with xmllint --noent", place(root)
            )


def _refusal(error: etree.XMLSyntaxError, unclosed: bool) -> ReadError:
    where = f"line {error.lineno or 1}"
    message = re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip()
    if "amplification" in message or "entity nesting" in message or "entity reference loop" in message:
        return limits.entities_too_large(where)
    if "Excessive depth" in message:
        return limits.too_deep(where)
    if "XML_PARSE_HUGE" in message or "too long" in message:
        return limits.value_too_long(where)
    if unclosed:
        return ReadError(
            "the XML ends before its elements close: the file is cut off, or has a bare &", where
        )
    if "not defined" in message and "Entity" in message:
        message += "; only entities whose text is declared in the file itself are read"
    return ReadError(f"not valid XML: {message}", where)
