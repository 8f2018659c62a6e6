"""Evaluates an expression on a row. An error, as SPARQL means it, is a `SPARQLError`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

from rdflib.plugins.sparql.operators import EBV
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import SPARQLError
from rdflib.term import Identifier

from kgfusion.errors import InvalidRequestError
from kgfusion.query.nodes import Node, term_node
from kgfusion.query.rdf_terms import XSD, literal
from kgfusion.query.solver import weigh
from kgfusion.sparql.budget import Budget
from kgfusion.sparql.comparison import Same, equal, meant, ordered
from kgfusion.sparql.functions import CASTS, SOURCES, VERACITY, Functions
from kgfusion.sparql.parsing import Query
from kgfusion.sparql.rows import Row, Scope
from kgfusion.sparql.scopes import name_of

_TRUTH = {value: term_node(literal(str(value).lower(), f"{XSD}boolean")) for value in (True, False)}


class Expressions:
    def __init__(
        self, query: Query, budget: Budget, same: Same, rows: Callable[[CompValue, Scope], Iterator[Row]]
    ) -> None:
        self._budget, self._same, self._rows = budget, same, rows
        self._functions = Functions(query.prologue, budget)
        self.constant: Callable[[Identifier], Node] = cache(lambda written: term_node(query.term(written)))

    def value(self, expression: Any, row: Row, scope: Scope) -> Node | None:
        """None for an error."""
        try:
            return self._evaluate(expression, row, scope)
        except SPARQLError:
            return None

    def holds(self, expression: Any, row: Row, scope: Scope) -> bool | None:
        """None for an error."""
        try:
            return bool(EBV(meant(self._evaluate(expression, row, scope))))
        except SPARQLError:
            return None

    def _evaluate(self, expression: Any, row: Row, scope: Scope) -> Node:
        if not isinstance(expression, CompValue):
            if (name := name_of(expression)) is None:
                return self.constant(expression)
            if node := row.nodes.get(name) or scope.outer.get(name):
                return node
            raise SPARQLError("the variable is unbound")
        kind = expression.name
        if kind.endswith("Expression") and "other" not in expression:
            return self._evaluate(expression["expr"], row, scope)
        if kind.startswith("Aggregate_"):
            raise InvalidRequestError("an aggregate may stand only in SELECT, HAVING or ORDER BY")
        if kind == "Builtin_IF":
            chosen = "arg2" if _decided(self.holds(expression["arg1"], row, scope)) else "arg3"
            return self._evaluate(expression[chosen], row, scope)
        if kind == "Builtin_COALESCE":
            for option in _listed(expression["arg"]):
                if node := self.value(option, row, scope):
                    return node
            raise SPARQLError("no option has a value")
        if kind == "Function" and str(expression["iri"]) not in CASTS:
            return self._about_row(str(expression["iri"]), row)
        if (truth := self._test(expression, row, scope)) is not None:
            return _TRUTH[truth]
        arguments = {key: self._argument(part, row, scope) for key, part in expression.items()}
        return self._functions.call(expression, arguments)

    def _argument(self, part: Any, row: Row, scope: Scope) -> Any:
        if isinstance(part, list):
            return [self._argument(item, row, scope) for item in part]
        return self._evaluate(part, row, scope) if isinstance(part, CompValue | Identifier) else part

    def _test(self, expression: CompValue, row: Row, scope: Scope) -> bool | None:
        """The logical operators and the comparisons. None for any other expression."""
        match expression.name:
            case "TrueFilter":
                return True
            case "UnaryNot":
                return not _decided(self.holds(expression["expr"], row, scope))
            case "ConditionalOrExpression" | "ConditionalAndExpression":
                truths = (self.holds(part, row, scope) for part in (expression["expr"], *expression["other"]))
                return _any(truths, deciding=expression.name == "ConditionalOrExpression")
            case "Builtin_BOUND":
                return self.value(expression["arg"], row, scope) is not None
            case "Builtin_sameTerm":
                one, other = (self._evaluate(expression[part], row, scope) for part in ("arg1", "arg2"))
                return one.term == other.term
            case "Builtin_EXISTS" | "Builtin_NOTEXISTS":
                within = Scope(scope.graph, {**scope.outer, **row.nodes}, {**scope.names, **row.names})
                return any(self._rows(expression["graph"], within)) == (expression.name == "Builtin_EXISTS")
            case "RelationalExpression":
                return self._compare(expression, row, scope)
        return None

    def _compare(self, expression: CompValue, row: Row, scope: Scope) -> bool:
        sign, one = str(expression["op"]), self._evaluate(expression["expr"], row, scope)
        if sign in ("IN", "NOT IN"):
            others = (self.value(part, row, scope) for part in _listed(expression["other"]))
            return _any((self._equal(one, other) for other in others), deciding=True) == (sign == "IN")
        other = self._evaluate(expression["other"], row, scope)
        if sign in ("=", "!="):
            return equal(one, other, self._same) == (sign == "=")
        return ordered(sign, one, other)

    def _equal(self, one: Node, other: Node | None) -> bool | None:
        try:
            return equal(one, other, self._same) if other else None
        except SPARQLError:
            return None

    def _about_row(self, function: str, row: Row) -> Node:
        veracity, evidence = weigh(row.support)
        if function == VERACITY:
            if veracity is None:
                raise SPARQLError("the row rests on no fused fact")
            return term_node(literal(f"{veracity:.6f}", f"{XSD}decimal"))
        if function == SOURCES:
            text = "; ".join(sorted({claim.source for claim in evidence}))
        else:
            text = json.dumps([asdict(claim) for claim in evidence], ensure_ascii=False)
        self._budget.compute(len(text))
        return term_node(literal(text))


def _any(truths: Iterator[bool | None], deciding: bool) -> bool:
    """One `deciding` truth settles the result, whatever errors stand beside it."""
    failed = False
    for truth in truths:
        if truth is deciding:
            return deciding
        failed = failed or truth is None
    return _decided(None if failed else not deciding)


def _decided(truth: bool | None) -> bool:
    if truth is None:
        raise SPARQLError("the condition has no truth value")
    return truth


def _listed(parts: Any) -> list[Any]:
    """rdflib parses an empty list as rdf:nil."""
    return parts if isinstance(parts, list) else []
