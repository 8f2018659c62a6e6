"""Checks a table cell by cell, and finds what to put in its refuted and its empty cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kgfusion import limits
from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.matching.names import parse
from kgfusion.query.graph import FusedGraph
from kgfusion.values.placeholders import is_placeholder
from kgfusion.verification.comparing import measure_of
from kgfusion.verification.grids import Place
from kgfusion.verification.judging import Extent, Judge
from kgfusion.verification.rewriting import corrected_list, is_correctable
from kgfusion.verification.triples import Outcome, check_subjects
from kgfusion.verification.verdicts import Cell, Checked, Ground, Triple, Verdict

# Rows looked up to see which column names the entities.
SAMPLED_ROWS = 25

_CLAIM_HEADERS = ({"subject", "entity"}, {"predicate", "relation", "attribute"}, {"object", "value"})
_UNIT, _BARE_FIGURE = re.compile(r"[(\[](?:in )?([^()\[\]]+)[)\]]$"), re.compile(r"-?\d[\d.,]*")
_SEVERITY = (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.SUPPORTED)


class CheckedTable(NamedTuple):
    claims: dict[Place, Checked]
    filled: dict[Place, Checked]

    @property
    def changes(self) -> dict[Place, Sequence[str]]:
        wrong = {place: claim for place, claim in self.claims.items() if is_correctable(claim)}
        return {place: claim.correction for place, claim in (wrong | self.filled).items()}


def check_table(judge: Judge, header: list[str], rows: list[list[str]], key: str = "") -> CheckedTable:
    if len(header) * len(rows) > limits.VERIFY_CLAIMS.value:
        raise LimitExceededError(f"a table may have {limits.VERIFY_CLAIMS} at most: send it in parts")
    if any(len(cell) > limits.QUESTION_CHARS.value for row in (header, *rows) for cell in row):
        raise LimitExceededError(f"a cell is longer than {limits.QUESTION_CHARS}")
    table, subjects = CheckedTable({}, {}), []
    for triples in _triples(judge.graph, header, rows, key):
        if all(triple.subject and triple.relation for triple in triples.values()):
            subjects += [triples] if triples else []
        else:
            table.claims.update(
                (place, Checked(triple, Verdict.UNKNOWN, Ground.NO_ENTITY, cell=_cell(header, place)))
                for place, triple in triples.items()
                if triple.value
            )
    extent = Extent.UNSAID if _holds_claims(header) else Extent.WHOLE
    outcomes = check_subjects(judge, [[(triple, extent) for triple in row.values()] for row in subjects])
    for triples, found in zip(subjects, outcomes, strict=True):
        for (place, triple), outcome in zip(triples.items(), found, strict=True):
            if outcome.values:
                table.claims[place] = replace(_whole(triple, outcome), cell=_cell(header, place))
            elif outcome.filling:
                table.filled[place] = replace(outcome.filling, cell=_cell(header, place))
    return CheckedTable(dict(sorted(table.claims.items())), dict(sorted(table.filled.items())))


def _cell(header: list[str], place: Place) -> Cell:
    return Cell(place[0] + 1, header[place[1]])


def _whole(triple: Triple, outcome: Outcome) -> Checked:
    """A cell is as good as its worst value."""
    worst = min(outcome.values, key=lambda claim: (_SEVERITY.index(claim.verdict), claim.probability))
    correction = tuple(corrected_list(outcome.values)) if is_correctable(worst) else worst.correction
    return replace(worst, triple=triple, correction=correction)


def _holds_claims(header: list[str]) -> bool:
    return len(header) == 3 and all(
        h.lower() in names for h, names in zip(header, _CLAIM_HEADERS, strict=True)
    )


def _triples(
    graph: FusedGraph, header: list[str], rows: list[list[str]], key: str
) -> list[dict[Place, Triple]]:
    def value(cell: str, heading: str = "") -> str:
        return "" if is_placeholder(cell, short_codes=True) else _with_unit(cell, heading)

    if _holds_claims(header):
        return [{(r, 2): Triple(row[0], row[1], value(row[2]))} for r, row in enumerate(rows)]
    if len(header) < 2:
        raise InvalidRequestError("a table needs a column of names and at least one of values")
    if not key and _is_sideways(graph, header, rows):
        return [
            {(r, c): Triple(header[c], row[0], value(row[c], row[0])) for r, row in enumerate(rows)}
            for c in range(1, len(header))
        ]
    counters = {
        c
        for c, name in enumerate(header)
        if name.lower().rstrip(".") in ("#", "no", f"column {c + 1}")
        and all(row[c].rstrip(".").isdecimal() for row in rows)
    }
    naming = _key_column(graph, header, rows, key)
    columns = [c for c in range(len(header)) if c != naming and c not in counters]
    return [
        {(r, c): Triple(row[naming], header[c], value(row[c], header[c])) for c in columns}
        for r, row in enumerate(rows)
    ]


def _with_unit(cell: str, heading: str) -> str:
    """A bare figure under "Weight (kg)" is in kilograms."""
    unit = _UNIT.search(heading)
    if not unit or not _BARE_FIGURE.fullmatch(cell):
        return cell
    measured = measure_of(f"1 {unit[1]}") or unit[1].lower() in ("thousand", "million", "billion", "millions")
    return f"{cell} {unit[1]}" if measured else cell


def _is_named(graph: FusedGraph, cell: str) -> bool:
    return bool(graph.reader.names_with_keys([parse(cell).key]))


def _is_sideways(graph: FusedGraph, header: list[str], rows: list[list[str]]) -> bool:
    """Whether the entities head the columns and the relations the rows, as in a comparison of products."""

    def relations(cells: Sequence[str]) -> float:
        found = [graph.vocabulary.match(cell).relation if cell else None for cell in cells]
        return sum(relation is not None for relation in found) / max(len(cells), 1)

    across, down = header[1 : SAMPLED_ROWS + 1], [row[0] for row in rows[:SAMPLED_ROWS]]
    named = any(_is_named(graph, cell) for cell in across)
    return named and relations(down) > relations(across)


def _key_column(graph: FusedGraph, header: list[str], rows: list[list[str]], key: str) -> int:
    names = [name.casefold() for name in header]
    if key:
        if key.casefold() not in names:
            raise InvalidRequestError(f"the table has no column '{key}'. It has: {', '.join(header)}")
        return names.index(key.casefold())

    def merit(column: int) -> tuple[bool, bool, int]:
        """A column that is some relation's is not the key, though a film may be named "Drama" or "1984"."""
        relation = graph.vocabulary.match(header[column]).relation
        cells = {row[column] for row in rows[:SAMPLED_ROWS]}
        known = sum(_is_named(graph, cell) for cell in cells)
        wordy = any(char.isalpha() for cell in cells for char in cell)
        return (relation is None or relation.naming) and (known > 0 or wordy), wordy, known

    return max(range(len(header)), key=merit)
