"""Runs a parsed query against one version of the store."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from rdflib import BNode
from rdflib.term import Identifier

from kgfusion import limits
from kgfusion.query.engine import Engine
from kgfusion.query.rdf_terms import Term, TermKind
from kgfusion.query.results import Evidence
from kgfusion.query.solver import weigh
from kgfusion.sparql.budget import Budget
from kgfusion.sparql.dataset import Dataset
from kgfusion.sparql.operators import Operators
from kgfusion.sparql.parsing import Form, Query
from kgfusion.sparql.rows import Row, Scope
from kgfusion.sparql.scopes import name_of


@dataclass(frozen=True)
class Options:
    exact: bool = False
    """Reads the raw claims, and matches terms only as they are written."""
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()
    """If either is given, the two replace the query's FROM and FROM NAMED."""
    seconds: float = 0.0
    """Shortens the time limit."""


class ResultRow(NamedTuple):
    terms: tuple[Term | None, ...]
    """One for each variable."""
    veracity: float | None
    evidence: tuple[Evidence, ...]


class Results(NamedTuple):
    form: Form
    variables: tuple[str, ...]
    rows: Iterator[ResultRow]
    """The triples of a CONSTRUCT. An ASK has one empty row if it holds, and otherwise none."""
    version: int
    notes: Sequence[str]
    """How names were understood. Complete once the rows have ended."""


@contextmanager
def run(engine: Engine, query: Query, options: Options, abandoned: Callable[[], None]) -> Iterator[Results]:
    """The work is done as the rows are read, within the block."""
    budget = Budget(abandoned, options.seconds)
    with engine.read(budget.check) as view:
        dataset = Dataset(view.graph, options.exact, *_graphs(query, options))
        operators = Operators(query, dataset, budget)
        rows = operators.rows(query.algebra["p"], {}, Scope(dataset.default))
        if query.form is Form.CONSTRUCT:
            found = _constructed(query, rows, operators, dataset, budget)
        else:
            found = (_selected(query, row) for row in (islice(rows, 1) if query.form is Form.ASK else rows))
        notes = dataset.fused.notes if dataset.fused else ()
        yield Results(query.form, query.variables, limits.bounded(found), view.version, notes)


def _graphs(query: Query, options: Options) -> tuple[list[Term], list[Term]]:
    clauses = query.algebra.datasetClause or ()
    default = [Term(TermKind.IRI, name) for name in options.default_graphs]
    named = [Term(TermKind.IRI, name) for name in options.named_graphs]
    if default or named:
        return default, named
    return (
        [query.term(clause["default"]) for clause in clauses if "default" in clause],
        [query.term(clause["named"]) for clause in clauses if "named" in clause],
    )


def _selected(query: Query, row: Row) -> ResultRow:
    nodes = (row.nodes.get(name) for name in query.variables)
    return ResultRow(tuple(node.term if node else None for node in nodes), *weigh(row.support))


def _constructed(
    query: Query, rows: Iterator[Row], operators: Operators, dataset: Dataset, budget: Budget
) -> Iterator[ResultRow]:
    seen: set[tuple[Term | None, ...]] = set()
    numbers = count(1)

    def term(written: Identifier, row: Row, blanks: dict[BNode, Term], subject: bool) -> Term | None:
        if isinstance(written, BNode):
            return blanks[written]
        name = name_of(written)
        node = row.nodes.get(name) if name else operators.expressions.constant(written)
        if node and subject and node.is_name:
            node = row.names.get(node.label, node)
        return dataset.resource(node, subject) if node else None

    for row in rows:
        blanks: dict[BNode, Term] = defaultdict(lambda: Term(TermKind.BLANK, f"c{next(numbers)}"))
        for written in query.algebra.template or ():
            triple = tuple(term(part, row, blanks, place == 0) for place, part in enumerate(written))
            if all(triple) and triple[1] and triple[1].kind is TermKind.IRI and triple not in seen:
                seen.add(triple)
                budget.hold(len(seen))
                yield ResultRow(triple, *weigh(row.support))
