"""Queries in, rows and documents out."""

from collections.abc import Iterator
from typing import Any

from kgfusion.errors import InvalidRequestError
from kgfusion.query.rdf_terms import Term, TermKind
from kgfusion.service.chunks import chunks
from kgfusion.service.conversions.answers import evidence_message
from kgfusion.service.message_size import PAGE_BYTES, cut_to_fit, pages
from kgfusion.sparql.execution import Options, ResultRow, Results
from kgfusion.sparql.formats import writer
from kgfusion.v1 import sparql_pb2 as pb


def options_from(request: pb.QueryRequest) -> Options:
    return Options(request.exact, request.sources, request.sources, request.timeout_seconds)


def responses(results: Results, format: pb.ResultFormat.ValueType) -> Iterator[pb.QueryResponse]:
    noted, sent = 0, False

    def response(**content: Any) -> pb.QueryResponse:
        nonlocal noted, sent
        notes, noted, sent = results.notes[noted:], len(results.notes), True
        form = pb.QueryForm.Value(f"QUERY_FORM_{results.form.name}")
        return pb.QueryResponse(
            form=form, variables=results.variables, notes=notes, version=results.version, **content
        )

    if format not in pb.ResultFormat.values():
        raise InvalidRequestError("The format is not one of ResultFormat.")
    if format:
        write = writer(pb.ResultFormat.Name(format).removeprefix("RESULT_FORMAT_").lower(), results.form)
        yield from (response(data=data) for data in chunks(write(results)))
    else:
        for *rows, last in pages(map(_row_message, results.rows)):
            # A large row could take the page past the limit.
            groups = ([*rows, last],) if last.ByteSize() < PAGE_BYTES else (rows, [last])
            yield from (response(rows=group) for group in groups)
    if not sent or noted < len(results.notes):
        yield response()


def _row_message(row: ResultRow) -> pb.QueryRow:
    message = pb.QueryRow(
        terms=map(_term_message, row.terms),
        veracity=row.veracity,
        evidence=map(evidence_message, row.evidence),
    )
    message.truncated = cut_to_fit(message, [message.evidence])
    return message


def _term_message(term: Term | None) -> pb.RdfTerm:
    if term is None:
        return pb.RdfTerm()
    if term.kind is TermKind.LITERAL:
        return pb.RdfTerm(
            literal=term.text, datatype="" if term.language else term.datatype, language=term.language
        )
    return pb.RdfTerm(iri=term.text) if term.kind is TermKind.IRI else pb.RdfTerm(blank=term.text)
