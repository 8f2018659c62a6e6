"""The results of a SPARQL query, as rows of Python values or as a data frame."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from kgfusion.v1 import sparql_pb2 as pb

if TYPE_CHECKING:
    import pandas

Value = str | int | float | Decimal | bool | date | None

_XSD = "http://www.w3.org/2001/XMLSchema#"
_READERS: dict[str, Callable[[str], Value]] = {
    **dict.fromkeys(("integer", "int", "long", "short", "nonNegativeInteger", "positiveInteger"), int),
    **dict.fromkeys(("double", "float"), float),
    "decimal": Decimal,
    "boolean": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    "date": date.fromisoformat,
    "dateTime": datetime.fromisoformat,
}


def term_text(term: pb.RdfTerm) -> str:
    return f"_:{term.blank}" if term.blank else term.iri or term.literal


def term_value(term: pb.RdfTerm) -> Value:
    """A number, date or truth value where the datatype says so, None if unbound, and otherwise the text."""
    if term.WhichOneof("kind") is None:
        return None
    try:
        return _READERS[term.datatype.removeprefix(_XSD)](term.literal)
    except (KeyError, ValueError, ArithmeticError):
        return term_text(term)


class Row(dict[str, Value]):
    """The values by variable, and what they rest on."""

    def __init__(self, variables: list[str], message: pb.QueryRow) -> None:
        super().__init__(zip(variables, map(term_value, message.terms), strict=True))
        self.terms = message.terms
        self.veracity = message.veracity if message.HasField("veracity") else None
        self.evidence = message.evidence


@dataclass(frozen=True)
class Results:
    """All the pages of a query's results."""

    pages: list[pb.QueryResponse]

    @property
    def variables(self) -> list[str]:
        return list(self.pages[0].variables)

    @property
    def version(self) -> int:
        return self.pages[0].version

    @property
    def notes(self) -> list[str]:
        """How names were understood: those that matched nothing, or several entities."""
        return [note for page in self.pages for note in page.notes]

    @cached_property
    def rows(self) -> list[Row]:
        variables = self.variables
        return [Row(variables, row) for row in chain.from_iterable(page.rows for page in self.pages)]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        """An ASK has one row if it holds, so its results are true or false as it is."""
        return len(self.rows)

    def frame(self) -> "pandas.DataFrame":
        """One column for each variable, then `veracity` and `sources` unless a variable has that name."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("A data frame needs pandas: pip install pandas") from error

        def cell(value: Value) -> Value:
            return float(value) if isinstance(value, Decimal) else value

        columns: dict[str, list[Value]] = {name: [cell(row[name]) for row in self] for name in self.variables}
        columns.setdefault("veracity", [row.veracity for row in self])
        columns.setdefault("sources", ["; ".join(sorted({c.source for c in row.evidence})) for row in self])
        return pandas.DataFrame(columns)
