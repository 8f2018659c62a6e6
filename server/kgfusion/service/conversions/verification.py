"""Statements, and the reports on them."""

from kgfusion.errors import InvalidRequestError
from kgfusion.query.overlay import OwnSource
from kgfusion.service.conversions.answers import answer_message, entity_message
from kgfusion.service.message_size import cut_to_fit
from kgfusion.v1 import verification_pb2 as pb
from kgfusion.verification.verdicts import (
    Checked,
    Ground,
    Report,
    Span,
    Statement,
    Table,
    TableFormat,
    Triple,
    Verdict,
)

VERDICTS = {verdict: pb.Verdict.Value(f"VERDICT_{verdict.name}") for verdict in Verdict}
GROUNDS = {ground: pb.Ground.Value(f"GROUND_{ground.name}") for ground in Ground}
FORMATS = {pb.TableFormat.Value(f"TABLE_FORMAT_{format.name}"): format for format in TableFormat}


def statement_from(message: pb.Statement) -> Statement:
    match message.WhichOneof("form"):
        case "text":
            return message.text
        case "triples":
            return [Triple(t.subject, t.relation, t.value, t.negated) for t in message.triples.triples]
        case "table":
            return Table(message.table.content, FORMATS.get(message.table.format), message.table.key)
    raise InvalidRequestError("there is nothing to check: give a text, triples or a table")


def own_sources_from(options: pb.VerifyOptions) -> list[OwnSource]:
    return [OwnSource(source.filename, source.content) for source in options.sources]


def report_message(report: Report, statement: Statement, version: int) -> pb.VerifyResponse:
    text = statement if isinstance(statement, str) else ""
    message = pb.VerifyResponse(
        verdict=VERDICTS[report.verdict],
        probability=report.probability,
        claims=(_claim_message(claim, text) for claim in report.claims),
        unchecked=filter(None, (_span_message(span, text) for span in report.unchecked)),
        filled=(_claim_message(claim, text) for claim in report.filled),
        corrected=report.corrected,
        version=version,
    )
    claims = (*message.claims, *message.filled)
    answers = (answer for claim in claims for answer in (*claim.answers, *claim.rejected))
    message.truncated = cut_to_fit(message, (answer.evidence for answer in answers))
    return message


def _claim_message(claim: Checked, text: str) -> pb.CheckedClaim:
    result = claim.result
    return pb.CheckedClaim(
        triple=pb.StatedTriple(**claim.triple._asdict()),
        verdict=VERDICTS[claim.verdict],
        probability=claim.probability,
        ground=GROUNDS[claim.ground],
        correction=claim.correction,
        answers=map(answer_message, result.answers if result else ()),
        rejected=map(answer_message, result.rejected if result else ()),
        entity=entity_message(result.entity if result else None),
        ambiguous=claim.ambiguous,
        span=_span_message(claim.span, text),
        value_span=_span_message(claim.value_span, text),
        cell=pb.TableCell(row=claim.cell.row, column=claim.cell.column) if claim.cell else None,
    )


def _span_message(span: Span | None, text: str) -> pb.Span | None:
    return pb.Span(start=span.start, end=span.end, text=text[span.start : span.end]) if span else None
