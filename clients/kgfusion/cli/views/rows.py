"""The results of a SPARQL query, as a table."""

from collections.abc import Iterator
from urllib.parse import unquote

from kgfusion.cli.terminal import MAX_COLUMN_WIDTH, table
from kgfusion.cli.views.phrases import some_of
from kgfusion.client.results import Results, term_text
from kgfusion.v1 import sparql_pb2 as pb

_PREFIXES = {"urn:kgfusion:relation:": ":", "urn:kgfusion:source:": "source:"}


def result_lines(results: Results) -> Iterator[str]:
    if results.pages[0].form == pb.QUERY_FORM_ASK:
        veracity = results.rows[0].veracity if results else None
        yield ("yes" if results else "no") + ("" if veracity is None else f"  {veracity:.2f}")
    elif not results:
        yield "No results."
    else:
        rows = (
            [
                *map(_cell, row.terms),
                "" if row.veracity is None else f"{row.veracity:.2f}",
                some_of(sorted({claim.source for claim in row.evidence})) if row.evidence else "",
            ]
            for row in results
        )
        yield from table([[*(f"?{name}" for name in results.variables), "veracity", "from"], *rows])


def _cell(term: pb.RdfTerm) -> str:
    for namespace, prefix in _PREFIXES.items():
        if term.iri.startswith(namespace):
            return prefix + unquote(term.iri.removeprefix(namespace))
    text = term_text(term)
    # IRIs differ at their ends, and the table would cut those off.
    return f"...{text[3 - MAX_COLUMN_WIDTH :]}" if term.iri and len(text) > MAX_COLUMN_WIDTH else text
