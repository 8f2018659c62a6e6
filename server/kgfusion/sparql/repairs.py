"""Finishes what rdflib's translation to the algebra leaves undone."""

from collections.abc import Iterator
from typing import Any

from rdflib import BNode, Variable
from rdflib.paths import InvPath, SequencePath
from rdflib.plugins.sparql import algebra
from rdflib.plugins.sparql.parserutils import CompValue

from kgfusion.query.solver import check_size
from kgfusion.sparql.scopes import in_scope

_ABOVE_AGGREGATES = ("Project", "OrderBy", "Extend", "Filter", "Join")


def repair(part: Any) -> None:
    if isinstance(part, list):
        for item in part:
            repair(item)
    if not isinstance(part, CompValue):
        return
    if part.name in ("Builtin_EXISTS", "Builtin_NOTEXISTS"):
        # Only those in FILTER and BIND have been translated.
        translated = part.graph.name not in ("GroupGraphPatternSub", "SubSelect")
        part["graph"] = part.graph if translated else algebra.translateGroupGraphPattern(part.graph)
    elif part.name == "BGP":
        part["triples"] = [step for triple in part.triples for step in _steps(*triple)]
        check_size(len(part.triples))
    repair(list(part.values()))
    if part.name == "Project":
        _restore_aliases(part)


def _steps(subject: Any, path: Any, value: Any) -> Iterator[tuple[Any, Any, Any]]:
    """The triples that a property path stands for."""
    if isinstance(path, InvPath):
        yield from _steps(value, path.arg, subject)
    elif isinstance(path, SequencePath):
        stops = [subject, *(BNode() for _ in path.args[1:]), value]
        for start, step, end in zip(stops, path.args, stops[1:], strict=False):
            yield from _steps(start, step, end)
    else:
        yield subject, path, value


def _restore_aliases(part: CompValue) -> None:
    """In `(COUNT(*) AS ?n) (?n + 1 AS ?m)`, rdflib samples ?n from the group, where it is unbound."""
    above = []
    while part.name in _ABOVE_AGGREGATES:
        above.append(part)
        part = part.p1 if part.name == "Join" else part.p
    if part.name != "AggregateJoin":
        return
    grouped = in_scope(part.p)
    aliases = {
        aggregate.res: aggregate.vars
        for aggregate in part.A
        if aggregate.name == "Aggregate_Sample"
        and isinstance(aggregate.vars, Variable)
        and str(aggregate.vars) not in grouped
    }
    for each in above:
        if "expr" in each:
            each["expr"] = algebra.traverse(
                each["expr"], visitPost=lambda e: aliases.get(e) if isinstance(e, Variable) else None
            )
