"""Turns a query into rdflib's algebra. Every unsupported feature is refused here, before any work."""

import re
import threading
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from pyparsing import ParseBaseException, ParserElement, Token
from rdflib import BNode, Literal, URIRef, Variable
from rdflib.namespace import DCTERMS, FOAF, OWL, RDF, RDFS, SDO, SKOS
from rdflib.plugins.sparql import algebra, parser
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.plugins.sparql.sparql import Prologue

from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.query.rdf_terms import OWN, RELATION, SOURCE, XSD, Term, literal
from kgfusion.sparql.conversion import from_rdflib
from kgfusion.sparql.functions import FUNCTIONS
from kgfusion.sparql.repairs import repair
from kgfusion.sparql.scopes import in_scope
from kgfusion.sparql.shapes import SLOT, Shape, shape_of, syntax_error

PREFIXES = {"": RELATION, "source": SOURCE, "kg": OWN, "xsd": XSD} | {
    prefix: str(namespace)
    for prefix, namespace in zip(
        ("rdf", "rdfs", "owl", "skos", "foaf", "dcterms", "schema"),
        (RDF, RDFS, OWL, SKOS, FOAF, DCTERMS, SDO),
        strict=True,
    )
}
CACHED_SHAPES = 256

# rdflib's parser is not thread-safe, and stays broken after a race.
_parsing = threading.Lock()
# As it comes, it raises TypeError on a negative decimal.
parser.DECIMAL_NEGATIVE.set_parse_action(lambda found: Literal(f"-{found[0]}", datatype=f"{XSD}decimal"))


class Form(Enum):
    SELECT = "SelectQuery"
    ASK = "AskQuery"
    CONSTRUCT = "ConstructQuery"


@dataclass(frozen=True)
class _Plan:
    """A parsed shape. Threads share it, so nothing may change it or call its `eval`."""

    algebra: CompValue
    prologue: Prologue
    datatypes: Mapping[int, str]
    """Of the constants that were written with a datatype or a language."""


@dataclass(frozen=True)
class Query:
    form: Form
    algebra: CompValue
    prologue: Prologue
    variables: tuple[str, ...]
    """The columns of the result."""
    constants: tuple[Term, ...]

    def term(self, written: Any) -> Term:
        """The constant at a place in the algebra."""
        if isinstance(written, Literal) and written.datatype is None:
            return self.constants[int(written)]
        if isinstance(written, URIRef) and (slot := re.fullmatch(f"{SLOT}([0-9]{{1,5}})", written)):
            return next(iter(self.constants[int(slot[1]) :]), from_rdflib(written))
        return from_rdflib(written)


class _UndeclaredError(Exception):
    """Holds the prefix."""


def parse(text: str) -> Query:
    shape = shape_of(text)
    try:
        plan = _plan(shape.text)
    except ParseBaseException:
        raise _located(text, shape) from None
    except _UndeclaredError as error:
        position = next((at for _, at in shape.origins if text.startswith(f"{error}:", at)), 0)
        raise syntax_error(text, position, f"the prefix {error}: is not declared") from None
    except RecursionError:
        raise LimitExceededError("the query is nested too deeply, or has too many patterns") from None
    constants = tuple(
        literal(term.text, plan.datatypes[slot]) if slot in plan.datatypes else term
        for slot, term in enumerate(shape.constants)
    )
    form = Form(plan.algebra.name)
    if form is Form.SELECT:
        variables = [str(variable) for variable in plan.algebra.PV]
        if plan.algebra.everything:
            variables = [name for name in shape.variables if name in variables]
    else:
        variables = ["subject", "predicate", "object"] if form is Form.CONSTRUCT else []
    return Query(form, plan.algebra, plan.prologue, tuple(dict.fromkeys(variables)), constants)


@lru_cache(CACHED_SHAPES)
def _plan(shape: str) -> _Plan:
    with _parsing:
        declarations, tree = parser.Query.parse_string(shape, parse_all=True)
    names = _Names(declarations)
    tree = algebra.traverse(tree, visitPost=names.resolve)
    if tree.name == Form.CONSTRUCT.value and tree.where is None:
        tree["where"] = CompValue("GroupGraphPatternSub")
    query = algebra.translateQuery([[], tree], base=names.base)  # type: ignore[arg-type]
    root = query.algebra
    repair(root)
    if not tree.projection:
        # rdflib's `*` takes in the variables of filters, and leaves out those of a closing VALUES.
        project = root.p
        while project.name != "Project":
            project = project.p
        root["PV"] = project["PV"] = [Variable(name) for name in in_scope(project.p) if ":" not in name]
        root["everything"] = True
        if tree.name == Form.CONSTRUCT.value and tree.where.name == "FakeGroupGraphPatten":
            root["template"] = [t for part in tree.where.part for t in algebra.triples(part.triples)]
    return _Plan(root, query.prologue, names.datatypes)


class _Names:
    """Expands prefixed names, which rdflib gets wrong where two prefixes share a namespace."""

    def __init__(self, declarations: Any) -> None:
        self.base = ""
        self.datatypes: dict[int, str] = {}
        self._prefixes = dict(PREFIXES)
        for declared in declarations:
            if declared.name == "Base":
                self.base = self._absolute(declared.iri)
            else:
                self._prefixes[declared.prefix or ""] = self._absolute(declared.iri)

    def resolve(self, part: Any) -> Any:
        """What replaces a part of the parse tree, or None."""
        if isinstance(part, URIRef):
            return URIRef(self._absolute(part))
        if not isinstance(part, CompValue):
            return None
        if part.name == "pname":
            if (prefix := part.prefix or "") not in self._prefixes:
                raise _UndeclaredError(prefix)
            return URIRef(self._prefixes[prefix] + re.sub(r"\\(.)", r"\1", part.localname or ""))
        if part.name == "literal":
            if part.lang or part.datatype:
                self.datatypes[int(part.string)] = f"@{part.lang}" if part.lang else str(part.datatype)
            return part.string
        if part.name == "GroupAs" and not part.var:
            part["var"] = Variable(f"group:{BNode()}")
        _refuse_unsupported(part)
        return algebra.translatePath(part)

    def _absolute(self, iri: str) -> str:
        if ":" in iri or not self.base:
            return str(iri)
        try:
            return urljoin(self.base, iri) + ("#" if iri.endswith("#") else "")
        except ValueError:
            raise InvalidRequestError(f"<{iri}> cannot be resolved against the BASE") from None


def _refuse_unsupported(part: CompValue) -> None:
    if part.name == "ServiceGraphPattern":
        raise InvalidRequestError("SERVICE is not supported: a query never reaches the network")
    if part.name in ("InlineData", "ValuesClause"):
        rows = (row for row in part.value or () if isinstance(row, list))
        if not part.var or any(len(row) != len(part.var) for row in rows):
            raise InvalidRequestError("VALUES needs variables, and in each row one value for each")
    if part.name == "Function" and (str(part.iri) not in FUNCTIONS or part.distinct):
        raise InvalidRequestError(f"the function <{part.iri}> is not supported")
    operator = part.mod if part.name == "PathElt" else ""
    if part.name == "PathAlternative" and len(part.part) > 1:
        operator = "|"
    elif part.name == "PathNegatedPropertySet":
        operator = "!"
    if operator:
        raise InvalidRequestError(f"the property path operator {operator} is not supported: only / and ^ are")


def _located(text: str, shape: Shape) -> InvalidRequestError:
    """pyparsing backs out to the start of a clause. The furthest token that it tried is the one at fault."""
    tried = [0]
    with _parsing:
        tokens = [element for element in _grammar(parser.Query, set()) if isinstance(element, Token)]
        try:
            for token in tokens:
                token.failAction = lambda _text, position, *_: tried.append(max(tried.pop(), position))
            parser.Query.parse_string(shape.text, parse_all=True)
        except ParseBaseException as error:
            tried.append(error.loc)
        finally:
            for token in tokens:
                token.failAction = None
    furthest = len(shape.text) - len(shape.text[max(tried) :].lstrip())
    _, position = shape.origins[bisect_right([start for start, _ in shape.origins], furthest) - 1]
    found = text[position:].split(maxsplit=1) if furthest < len(shape.text) else []
    return syntax_error(text, position, f"unexpected {found[0][:40]}" if found else "the query ends too soon")


def _grammar(element: ParserElement, seen: set[int]) -> Iterator[ParserElement]:
    if id(element) not in seen:
        seen.add(id(element))
        yield element
        for part in element.recurse():
            yield from _grammar(part, seen)
