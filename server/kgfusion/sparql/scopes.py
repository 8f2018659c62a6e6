"""Which variables a part of the algebra binds, and which it may be given in advance."""

from typing import Any

from rdflib import BNode, Variable
from rdflib.plugins.sparql.parserutils import CompValue

_PAIRS = ("Join", "Union", "LeftJoin", "Minus")


def name_of(term: Any) -> str | None:
    """A blank node in a pattern is a variable that cannot be selected. None for a constant."""
    if isinstance(term, BNode):
        return f"_:{term}"
    return str(term) if isinstance(term, Variable) else None


def in_scope(part: CompValue) -> set[str]:
    """The variables that its rows may bind."""
    if not isinstance(part, CompValue):  # VALUES with no rows.
        return set()
    if part.name == "BGP":
        return _names(term for triple in part.triples for term in triple)
    if part.name == "values":
        return _names(variable for row in part.res for variable in row)
    if part.name == "Project":
        return _names(part.PV)
    if part.name in _PAIRS:
        return in_scope(part.p1) | (set() if part.name == "Minus" else in_scope(part.p2))
    return in_scope(part.p) | _names((part.var, part.term))


def pushable(part: CompValue) -> set[str]:
    """The variables whose values may be put in before it is evaluated, without changing its meaning."""
    if not isinstance(part, CompValue) or part.name in ("values", "Slice"):
        return set()
    if part.name == "BGP":
        return in_scope(part)
    if part.name == "Join":
        return pushable(part.p1) | pushable(part.p2)
    if part.name == "Union":
        return pushable(part.p1) & pushable(part.p2)
    if part.name in _PAIRS:
        return pushable(part.p1)
    if part.name == "Project":
        return pushable(part.p) & _names(part.PV)
    if part.name == "AggregateJoin":
        return pushable(part.p) & _names(part.p.expr or ())
    return pushable(part.p) | _names((part.term,))


def is_anchored(part: CompValue, known: set[str]) -> bool:
    """Whether it starts from an entity or a value, and not from a scan."""
    if not isinstance(part, CompValue) or part.name == "values":
        return True
    if part.name == "BGP":
        ends = {name_of(term) for subject, _, value in part.triples for term in (subject, value)}
        return not ends or not ends.isdisjoint({None, *known})
    if part.name in ("Join", "Union"):
        return (any if part.name == "Join" else all)(is_anchored(p, known) for p in (part.p1, part.p2))
    return is_anchored(part.p1 if part.name in _PAIRS else part.p, known)


def _names(terms: Any) -> set[str]:
    return {name for term in terms if (name := name_of(term))}
