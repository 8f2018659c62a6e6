"""Finishes what rdflib's translation to the algebra leaves undone."""

from collections.abc import Iterator
from typing import Any

from rdflib import BNode, Variable
from rdflib.paths import InvPath, SequencePath
from rdflib.plugins.sparql import algebra
from rdflib.plugins.sparql.parserutils import CompValue

from kgfusion.errors import InvalidRequestError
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
    elif part.name == "Extend" and not _is_aggregate(part) and str(part.var) in in_scope(part.p):
        raise InvalidRequestError(f"?{part.var} is already bound, so AS needs another variable")


def _is_aggregate(extend: CompValue) -> bool:
    while extend.name in ("Extend", "Filter"):
        extend = extend.p
    return bool(extend.name == "AggregateJoin")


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
    grouped, keys = in_scope(part.p), part.p.expr or ()
    # rdflib would give such a variable the value of any one row of the group.
    for aggregate in part.A:
        variable = aggregate.vars
        implied = aggregate.name == "Aggregate_Sample" and "distinct" not in aggregate
        if implied and isinstance(variable, Variable) and str(variable) in grouped and variable not in keys:
            raise InvalidRequestError(
                f"?{variable} must be in GROUP BY, or within an aggregate such as SAMPLE"
            )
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
