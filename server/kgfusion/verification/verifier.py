"""The way in: checks a statement of any form."""

from collections.abc import Sequence
from dataclasses import replace

from kgfusion import limits
from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.llm.adapter import Llm
from kgfusion.query.asking import check_texts
from kgfusion.query.graph import FusedGraph
from kgfusion.verification.coverage import unclaimed
from kgfusion.verification.grids import markdown_tables, read_grid
from kgfusion.verification.judging import Extent, Judge
from kgfusion.verification.rewriting import edited, prose_edits
from kgfusion.verification.tables import check_table
from kgfusion.verification.texts import check_prose
from kgfusion.verification.triples import check_triples
from kgfusion.verification.verdicts import Checked, Report, Span, Statement, Table, Triple

# A verdict must at least be likelier than not.
LEAST_PROBABILITY = 0.5


def verify(
    graph: FusedGraph, statement: Statement, min_probability: float = 0, llm: Llm | None = None
) -> Report:
    """With an `llm`, a text's claims are the ones that it extracts. The verdicts are never its own."""
    if min_probability and not LEAST_PROBABILITY <= min_probability <= 1:
        raise InvalidRequestError(f"the least probability must be from {LEAST_PROBABILITY} to 1")
    judge = Judge(graph, min_probability or LEAST_PROBABILITY)
    if isinstance(statement, str):
        return _text(judge, statement, llm)
    return _table(judge, statement) if isinstance(statement, Table) else _triples(judge, statement)


def _triples(judge: Judge, triples: Sequence[Triple]) -> Report:
    if not triples:
        raise InvalidRequestError("there is nothing to check: give a text, triples or a table")
    if len(triples) > limits.VERIFY_CLAIMS.value:
        raise LimitExceededError(f"a statement may have {limits.VERIFY_CLAIMS} at most")
    for triple in triples:
        check_texts(subject=triple.subject, relation=triple.relation, value=triple.value)
    said = [(Triple(s.strip(), r.strip(), v.strip(), negated), Extent.UNSAID) for s, r, v, negated in triples]
    return Report([claim for claims in check_triples(judge, said) for claim in claims])


def _table(judge: Judge, table: Table) -> Report:
    grid = read_grid(table.content, table.format)
    checked = check_table(judge, grid.header, grid.rows, table.key)
    return Report([*checked.claims.values()], (), [*checked.filled.values()], grid.write(checked.changes))


def _text(judge: Judge, text: str, llm: Llm | None) -> Report:
    if len(text) > limits.VERIFY_CHARS.value:
        raise LimitExceededError(f"a text may have {limits.VERIFY_CHARS} at most: send it in parts")
    tables = [table for table in markdown_tables(text) if len(table.header) > 1]
    skipped = [table.span for table in tables]
    claims, unchecked = _extracted(judge, text, skipped, llm) if llm else check_prose(judge, text, skipped)
    edits, filled = prose_edits(text, claims), list[Checked]()
    for table in tables:
        checked = check_table(judge, table.header, table.rows)
        edits += table.edits(checked.changes)
        for cells, found in ((checked.claims, claims), (checked.filled, filled)):
            spans = table.spans
            found += [
                replace(claim, span=spans.get(at), value_span=spans.get(at)) for at, claim in cells.items()
            ]
    claims.sort(key=lambda claim: claim.value_span or Span(0, 0))
    return Report(claims, unchecked, filled, edited(text, edits))


def _extracted(
    judge: Judge, text: str, skipped: Sequence[Span], llm: Llm
) -> tuple[list[Checked], list[Span]]:
    from kgfusion.llm.extraction import extract

    found = [e for e in extract(llm, text) if not any(start <= e.start < end for start, end in skipped)]
    said = [(Triple(e.subject, e.relation, e.value, e.negated), Extent.WHOLE) for e in found]
    claims = []
    for each, checked in zip(found, check_triples(judge, said), strict=True):
        for claim in checked:
            at = text.rfind(claim.triple.value, each.start, each.end)
            value_span = Span(at, at + len(claim.triple.value)) if at >= 0 else None
            claims.append(replace(claim, span=Span(each.start, each.end), value_span=value_span))
    return claims, unclaimed(text, [Span(each.start, each.end) for each in found], skipped)
