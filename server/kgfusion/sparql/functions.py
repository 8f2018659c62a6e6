"""Calls SPARQL's functions. They are rdflib's, but for the regular expressions."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import re2  # type: ignore[import-untyped]
from rdflib import BNode, Literal
from rdflib.plugins.sparql import operators
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import Prologue, SPARQLError

from kgfusion.errors import InvalidRequestError
from kgfusion.query.nodes import Node, term_node
from kgfusion.query.rdf_terms import OWN, XSD, literal
from kgfusion.sparql.budget import Budget
from kgfusion.sparql.comparison import meant
from kgfusion.sparql.conversion import from_rdflib, to_rdflib

VERACITY, SOURCES, EVIDENCE = f"{OWN}veracity", f"{OWN}sources", f"{OWN}evidence"
CASTS = {XSD + name for name in ("string", "dateTime", "float", "double", "decimal", "integer", "boolean")}
FUNCTIONS = CASTS | {VERACITY, SOURCES, EVIDENCE}

# These see a term as it is shown. Arithmetic sees a value's meaning, and the rest its name or spelling.
_OF_TERMS = {"STR", "LANG", "DATATYPE", "IRI", "URI", "isIRI", "isURI", "isBLANK", "isLITERAL"}
_OF_MEANINGS = {
    *("AdditiveExpression", "MultiplicativeExpression", "UnaryMinus", "UnaryPlus", "Function", "isNUMERIC"),
    *(
        "ABS",
        "CEIL",
        "FLOOR",
        "ROUND",
        "YEAR",
        "MONTH",
        "DAY",
        "HOURS",
        "MINUTES",
        "SECONDS",
        "TIMEZONE",
        "TZ",
    ),
}
_NUMERIC_ARGUMENTS = {"start", "length"}
_DECIMAL_DIGITS = 28
_YEAR = re.compile(r"[1-9][0-9]{3}")
_GROUP = re.compile(r"\\([\\$])|\$([0-9])")


class Functions:
    def __init__(self, prologue: Prologue, budget: Budget) -> None:
        self._budget = budget
        self._context = SimpleNamespace(prologue=prologue, now=datetime.now(UTC), bnodes=defaultdict(BNode))

    def call(self, expression: CompValue, arguments: Mapping[str, Any]) -> Node:
        """`arguments` are the expression's, with a node in place of each subexpression."""
        name = expression.name.removeprefix("Builtin_")
        if name == "Function" and arguments["iri"].label == f"{XSD}string":
            name = "STR"
        if name == "YEAR" and (year := _bare_year(arguments["arg"])):
            return year
        given = CompValue(expression.name, **{k: _seen(name, k, value) for k, value in arguments.items()})
        try:
            result = self._result(name, expression, given)
        except (ArithmeticError, AttributeError, TypeError, ValueError) as error:
            raise SPARQLError(str(error)) from error  # How rdflib fails on an argument of the wrong type.
        if result is None:
            raise SPARQLError("the function has no value")
        self._budget.compute(len(result))
        return term_node(from_rdflib(result))

    def _result(self, name: str, expression: CompValue, given: CompValue) -> Any:
        if name == "REGEX":
            return Literal(bool(_pattern(given).search(str(operators.string(given.text)))))
        if name == "REPLACE":
            return self._replace(given)
        if name == "CONCAT":
            given["arg"] = given.arg if isinstance(given.arg, list) else []
            self._budget.fit(sum(map(len, given.arg)))
        function: Callable[[CompValue, object], Any] = expression._evalfn.__func__
        result = function(given, self._context)
        if name == "MultiplicativeExpression" and "/" not in given.op:
            # rdflib makes a decimal of every product.
            whole = all(type(factor.toPython()) is int for factor in (given.expr, *given.other))
            if whole and Decimal(result.toPython()).adjusted() < _DECIMAL_DIGITS:
                return Literal(int(result.toPython()))
        return result

    def _replace(self, given: CompValue) -> Literal:
        text, template = operators.string(given.arg), str(operators.string(given.replacement))
        pattern, length = _pattern(given), 0

        def replacement(found: Any) -> str:
            nonlocal length
            self._budget.check()
            groups = [found.group(0), *found.groups()]
            length += len(template) + template.count("$") * len(groups[0])
            self._budget.fit(length)
            return _GROUP.sub(lambda m: m[1] or next(iter(groups[int(m[2]) :]), "") or "", template)

        return Literal(pattern.sub(replacement, str(text)), lang=text.language)


def _bare_year(node: Node) -> Node | None:
    """Sources mix years with dates."""
    if node.style and _YEAR.fullmatch(node.label):
        return term_node(literal(node.label, f"{XSD}integer"))
    return None


def _seen(function: str, argument: str, value: Any) -> Any:
    """An argument as the function sees it."""
    if isinstance(value, list):
        return [_seen(function, argument, item) for item in value]
    if not isinstance(value, Node):
        return value
    if argument in _NUMERIC_ARGUMENTS and getattr(meant(value), "ill_typed", False):
        raise SPARQLError("the number is malformed")  # rdflib would recurse without end.
    if function in _OF_MEANINGS or argument in _NUMERIC_ARGUMENTS:
        return meant(value)
    if function not in _OF_TERMS and (value.fused or value.style) and not value.term.language:
        return Literal(value.label)
    return to_rdflib(value.term)


def _pattern(given: CompValue) -> Any:
    return _compiled(str(operators.string(given.pattern)), str(given.flags or ""))


@lru_cache(16)
def _compiled(pattern: str, flags: str) -> Any:
    """RE2 runs in linear time. Python's own engine can run for years, and cannot be stopped."""
    if unknown := set(flags) - set("ismq"):
        raise InvalidRequestError(f"the regular expression flag {min(unknown)} is not supported")
    options = re2.Options()
    options.log_errors = False
    modes = f"(?{letters})" if (letters := flags.replace("q", "")) else ""
    try:
        return re2.compile(modes + (re2.escape(pattern) if "q" in flags else pattern), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise InvalidRequestError(f"the regular expression is not supported: {cause}") from None
