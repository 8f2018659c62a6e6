"""Compares and orders nodes. A source's value counts by what it means, however it is spelt."""

import operator
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

from rdflib import Literal
from rdflib.plugins.sparql.sparql import SPARQLError

from kgfusion.query.nodes import Node
from kgfusion.query.rdf_terms import SOURCE, XSD, TermKind, own_name
from kgfusion.sparql.conversion import to_rdflib
from kgfusion.values.lookup import typed
from kgfusion.values.quantities import Quantity
from kgfusion.values.reading import read
from kgfusion.values.style import Style

Meaning = int | float | Decimal | date | time | bool
Same = Callable[[Node, Node], bool]

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_RANKS = {TermKind.BLANK: 1, TermKind.IRI: 2}
_ANY_DAY = date(2000, 1, 1)


def meaning(node: Node, style: Style | None = None) -> Meaning | None:
    """The node's number, time or truth value. A string with no style of its own is read in `style`."""
    term = node.term
    if term.kind is not TermKind.LITERAL:
        return None
    if term.datatype.startswith(XSD):
        value = to_rdflib(term).toPython()
        if isinstance(value, Meaning) and (not isinstance(value, Decimal) or value.is_finite()):
            return value
    style = node.style or style
    return typed(term.text, style) if style and not term.language else None


def meant(node: Node) -> Any:
    """The rdflib term to calculate with."""
    value = meaning(node) if node.style else None
    if isinstance(value, Decimal) and not node.term.datatype and value == value.to_integral_value():
        value = int(value)
    return to_rdflib(node.term) if value is None else Literal(value)


def equal(one: Node, other: Node, same: Same) -> bool:
    if (one.term.datatype or other.term.datatype) and (pair := _comparable(one, other)):
        return bool(pair[0] == pair[1])
    if one.fused or other.fused:
        return same(one, other)
    if one.joins(other):
        return True
    for source, name in ((one, other), (other, one)):
        if name.is_name and own_name(SOURCE, source.term) == name.label:
            return True
    if one.term.kind is other.term.kind and not (one.term.language or other.term.language):
        for node in (one, other):
            if node.term.datatype and meaning(node) is None:
                raise SPARQLError("literals of an unknown datatype may or may not be equal")
    return False


def ordered(sign: str, one: Node, other: Node) -> bool:
    pair = _comparable(one, other)
    if pair is None:
        strings = (n.term.kind is TermKind.LITERAL and meaning(n) is None for n in (one, other))
        datatype = one.term.datatype
        if not all(strings) or datatype != other.term.datatype or datatype[:1] not in ("", "@"):
            raise SPARQLError("the values have no order")
        pair = one.term.text, other.term.text
    return bool(ORDERINGS[sign](*pair))


def sort_key(node: Node | None) -> tuple[Any, ...]:
    """Dates sort among numbers by their year, because sources mix the two."""
    if node is None:
        return (0,)
    if node.term.kind in _RANKS:
        return _RANKS[node.term.kind], node.term.text
    family, value = _family(meaning(node))
    if family == "number" and value == value:  # NaN has no place among them.
        return 3, value
    if family == "moment":
        return 3, value.year, value
    return (4, family, value) if family in ("clock", "truth") else (5, node.term.text, node.term.datatype)


def _comparable(one: Node, other: Node) -> tuple[Any, Any] | None:
    (first, x), (second, y) = _family(meaning(one, other.style)), _family(meaning(other, one.style))
    if first == second == "number":
        measures = _measure(one, other.style), _measure(other, one.style)
        if len({measure.unit for measure in measures if measure}) > 1:
            return None  # A length and a mass, or two currencies.
        if not all(measures):  # A bare number is taken to be in the other's unit.
            x, y = (
                measure.figure if measure else bare for measure, bare in zip(measures, (x, y), strict=True)
            )
    if first and first == second:
        return (float(x), float(y)) if isinstance(x, float) or isinstance(y, float) else (x, y)
    if {first, second} == {"moment", "number"} and (one.style or other.style):
        return (x.year, y) if first == "moment" else (x, y.year)
    return None


def _measure(node: Node, style: Style | None) -> Quantity | None:
    """The node's number, if it has a unit."""
    style = node.style or style
    found = read(node.term.text, style) if style and not node.term.datatype else ()
    return next((r.meaning for r in found if isinstance(r.meaning, Quantity) and r.meaning.unit), None)


def _family(value: Meaning | None) -> tuple[str, Any]:
    """Values of one family compare. A time with no zone is taken for UTC."""
    if value is None:
        return "", None
    if isinstance(value, bool):
        return "truth", value
    if isinstance(value, time):
        return "clock", datetime.combine(_ANY_DAY, value, value.tzinfo or UTC)
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return "moment", moment.replace(tzinfo=moment.tzinfo or UTC)
    return "number", value
