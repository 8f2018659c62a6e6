"""Prose becomes a source: the LLM reads its claims, and each is tied to the words that make it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from kgfusion.builders import record_graph
from kgfusion.builders.graph import Entity, ReadError, ReadOptions, ReadReport, Triple
from kgfusion.builders.limits import DOCUMENT_CHARS
from kgfusion.builders.records import Record
from kgfusion.builders.upload import Upload
from kgfusion.errors import LlmError, LlmReplyError
from kgfusion.llm.adapter import Llm, configured
from kgfusion.llm.extraction import Extracted, read_passage
from kgfusion.llm.passages import passages
from kgfusion.llm.settings import HOW_TO_CONFIGURE

MAX_FAILURES_IN_A_ROW = 3
"""One passage may trip any model. A model that fails on three running will not manage the rest."""


def read(upload: Upload, passage_done: Callable[[], None]) -> Iterator[Entity | Triple]:
    """Streams the document's graph. `passage_done` may raise to abandon the work."""
    report = upload.report
    report.format = "Document"
    text = _text(upload)
    llm = configured()
    if llm is None:
        raise LlmError(
            f"it is a document, and reading one needs an LLM: {HOW_TO_CONFIGURE}. "
            "If it is a table, end its name in .csv"
        )
    line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
    records = (_record(claim, line_starts) for claim in _claims(llm, text, report, passage_done))
    for item in record_graph.build(records, ReadOptions(), report):
        report.triples += type(item) is Triple
        yield item
    report.naming_field = ""
    if not report.triples:
        skipped = "".join(f"; skipped {count:,}: {reason}" for reason, count in report.skipped.items())
        raise ReadError(f"the LLM found no claim in it{skipped}")


def _text(upload: Upload) -> str:
    text = ""
    for piece in upload.during(0, 0).text():
        text += piece
        if len(text) > DOCUMENT_CHARS.value:
            raise ReadError(f"it is past the document size limit of {DOCUMENT_CHARS}; split it")
    return text


def _claims(llm: Llm, text: str, report: ReadReport, passage_done: Callable[[], None]) -> Iterator[Extracted]:
    failures, spans = 0, list(passages(text))
    for start, end in spans:
        try:
            reading = read_passage(llm, text, start, end)
        except LlmReplyError:
            failures += 1
            if failures == min(MAX_FAILURES_IN_A_ROW, len(spans)):
                raise
            report.skipped["passages for which the LLM gave no valid reply"] += 1
        else:
            failures = 0
            if reading.dropped:
                report.skipped["claims that are not in the text as the LLM gave them"] += reading.dropped
            for claim in reading.claims:
                if claim.negated:
                    report.skipped["denials, which a source cannot hold"] += 1
                else:
                    yield claim
        report.fraction_read = end / len(text)
        passage_done()


def _record(claim: Extracted, line_starts: list[int]) -> Record:
    value = " ".join(claim.value.split())  # A line that wraps inside a value is no part of it.
    place = f"line {bisect_right(line_starts, claim.start)}, characters {claim.start}-{claim.end}"
    return Record((("entity", claim.subject), ("attribute", claim.relation), ("value", value)), place)
