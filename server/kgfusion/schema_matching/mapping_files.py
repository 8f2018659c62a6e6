"""Matches and mappings as CSV, and earlier mappings read back as decisions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from kgfusion.builders.formats import read_tables
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.schemas.headings import find_headings
from kgfusion.builders.schemas.model import Name
from kgfusion.query.spreadsheets import csv_line
from kgfusion.schema_matching.decisions import Action, Decision
from kgfusion.schema_matching.suggestions import ColumnMatch, Matching, Status

MAX_ROWS = 100_000
"""Of a mapping to import: twenty for each column of the largest schema."""

_PAIR = ("source_table", "source_column", "target_table", "target_column", "score")
_REJECTED = "rejected"
_HEADINGS = {
    "source_column": "sourcecolumn sourcecolumnname sourcefield sourceattribute srccolumn srccol "
    "fromcolumn source from",
    "target_column": "targetcolumn targetcolumnname targetfield targetattribute tgtcolumn tgtcol tocolumn "
    "destinationcolumn destinationfield target to",
    "source_table": "sourcetable sourcetablename sourceentity srctable fromtable",
    "target_table": "targettable targettablename targetentity tgttable totable destinationtable",
    "status": "status decision label match ismatch correct",
    "score": "score",
}
_VERDICTS = {
    **dict.fromkeys(
        (Status.ACCEPTED, "accept", "confirmed", "approved", "yes", "y", "true", "1"), Action.ACCEPT
    ),
    **dict.fromkeys((_REJECTED, "reject", Status.NO_MATCH, "no", "n", "false", "0"), Action.REJECT),
    **dict.fromkeys((Status.PROPOSED, Status.UNLIKELY, ""), None),
}
_NOTHING = frozenset({"", "-", "n/a", "no match"})


def suggestions_csv(matching: Matching) -> bytes:
    """Each column's suggestions, best first."""
    return _csv(_PAIR, (row for match in matching.columns for row in _suggestion_rows(match)))


def mapping_csv(matching: Matching) -> bytes:
    """What is accepted, rejected or proposed, with its status and reasons."""
    return _csv(
        (*_PAIR, "status", "reasons"), (row for match in matching.columns for row in _mapping_rows(match))
    )


def read_decisions(path: Path, filename: str) -> list[Decision]:
    """A row with no target says that its column has no match. Rows that are only proposed say nothing."""
    decisions: list[Decision] = []
    guesses: Counter[Name] = Counter()
    for row, place in _rows(path, filename):
        source, target = (
            Name(row["source_table"], row["source_column"]),
            Name(row["target_table"], row["target_column"]),
        )
        status = row.get("status", Status.ACCEPTED).casefold()
        if status not in _VERDICTS:
            raise ReadError(f"the status '{status}' is not accepted, rejected, no match or proposed", place)
        if (action := _VERDICTS[status]) and source.column:
            none = target.column.casefold() in _NOTHING
            decisions.append(Decision(Action.LABEL, source) if none else Decision(action, source, (target,)))
            guesses[source] += "status" not in row and row["score"].startswith("0")
        if guesses[source] > 1:
            raise ReadError(
                f"it ranks several suggestions for {source}, and they cannot all be taken for labels; "
                "keep the rows that are right, and delete the `score` column",
                place,
            )
        if len(decisions) > MAX_ROWS:
            raise ReadError(f"it has more rows than the limit of {MAX_ROWS:,}")
    return decisions


def _rows(path: Path, filename: str) -> Iterator[tuple[dict[str, str], str]]:
    found = False
    for table in read_tables(path, filename, ReadOptions(), ReadReport()):
        at = find_headings(table.header, _HEADINGS)
        if {"source_column", "target_column"} <= at.keys():
            found = True
            for cells, place in table.rows:
                yield dict.fromkeys(_PAIR, "") | {part: cells[n] for part, n in at.items()}, place
    if not found:
        raise ReadError("a mapping needs the headings source_column and target_column")


def _suggestion_rows(match: ColumnMatch) -> Iterator[Iterable[str]]:
    for each in match.suggestions:
        yield (*match.column.name, *each.target, f"{each.score:.4f}")


def _mapping_rows(match: ColumnMatch) -> Iterator[Iterable[str]]:
    source = match.column.name
    if match.status in (Status.NO_MATCH, Status.UNLIKELY):
        yield (*source, "", "", "", match.status, "")
    for each in match.suggestions:
        if each.mapped:
            yield (*source, *each.target, f"{each.score:.4f}", match.status, ", ".join(each.reasons))
    for target in match.rejected:
        yield (*source, *target, "", _REJECTED, "")


def _csv(header: Iterable[str], rows: Iterable[Iterable[str]]) -> bytes:
    # Many readers take a line that starts with # for a comment, unless that cell is quoted.
    return "".join(re.sub(r"^#[^,]*", r'"\g<0>"', csv_line(row)) for row in (header, *rows)).encode()
