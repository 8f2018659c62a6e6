"""What can be checked, and what a check gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from kgfusion.query.results import Result


class Verdict(Enum):
    SUPPORTED = auto()
    REFUTED = auto()
    UNKNOWN = auto()


class Ground(Enum):
    """How a stated value stands to the sources. The contract describes each."""

    ACCEPTED = auto()
    OUTVOTED = auto()
    REPLACES = auto()
    ADDS = auto()
    NEAR = auto()
    UNSURE = auto()
    NO_ENTITY = auto()
    NO_RELATION = auto()
    NO_VALUE = auto()


class TableFormat(Enum):
    MARKDOWN = auto()
    CSV = auto()
    JSON = auto()


class Span(NamedTuple):
    start: int
    end: int


class Cell(NamedTuple):
    row: int
    """Counted from 1, without the header."""
    column: str


class Triple(NamedTuple):
    subject: str
    relation: str
    value: str
    negated: bool = False


class Table(NamedTuple):
    content: str
    format: TableFormat | None = None
    key: str = ""


Statement = str | list[Triple] | Table


@dataclass(frozen=True, slots=True)
class Checked:
    """One claim, and what the sources say of it."""

    triple: Triple
    verdict: Verdict
    ground: Ground
    probability: float = 0.0
    correction: tuple[str, ...] = ()
    result: Result | None = None
    """The fused fact that it was compared with."""
    ambiguous: bool = False
    span: Span | None = None
    value_span: Span | None = None
    cell: Cell | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """What the sources say of a statement."""

    claims: Sequence[Checked]
    unchecked: Sequence[Span] = ()
    filled: Sequence[Checked] = ()
    corrected: str = ""

    @property
    def verdict(self) -> Verdict:
        verdicts = {claim.verdict for claim in self.claims}
        if Verdict.REFUTED in verdicts:
            return Verdict.REFUTED
        whole = verdicts == {Verdict.SUPPORTED} and not self.unchecked
        return Verdict.SUPPORTED if whole else Verdict.UNKNOWN

    @property
    def probability(self) -> float:
        """That of the surest refutation, or of the least sure support."""
        verdict = self.verdict
        if verdict is Verdict.UNKNOWN:
            return 0.0
        deciding = max if verdict is Verdict.REFUTED else min
        return deciding(claim.probability for claim in self.claims if claim.verdict is verdict)
