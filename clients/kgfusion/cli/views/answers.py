"""Answers, their evidence, and descriptions of entities."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from kgfusion.cli.terminal import table
from kgfusion.cli.views.phrases import counted, some_of
from kgfusion.v1 import answers_pb2 as pb
from kgfusion.v1.query_pb2 import AskRequest, AskResponse, DescribeResponse

ITEMS_SHOWN = 5
"""Of rejected values and of namesakes, so that the answer stays on the screen. --explain shows them all."""

INDENT = "  "


def answer_lines(question: AskRequest, response: AskResponse, explain: bool = False) -> Iterator[str]:
    if not response.answers:
        yield f"unknown: {_why_unknown(question, response)}"
        yield from _hint_lines(response.hints)
    else:
        yield f"{response.entity.name} / {response.relation}{_remarks(response)}"
    limit = None if explain else ITEMS_SHOWN
    rejected = response.rejected[:limit]
    yield from (_value_line(answer) for answer in response.answers)
    yield from (_value_line(answer, "rejected: ") for answer in rejected)
    if unshown := len(response.rejected) - len(rejected):
        yield f"{INDENT}and {counted(unshown, 'more rejected value')}"
    yield from _namesake_lines(response.namesakes, limit)
    if explain and response.answers:
        yield from _explanation(response)


def description_lines(entity: str, description: DescribeResponse) -> Iterator[str]:
    if not description.HasField("entity"):
        yield f'unknown: no entity fits "{entity}".'
        yield from _hint_lines(description.hints)
    else:
        yield " ".join(filter(None, (description.entity.name, description.entity.iri)))
    yield from table(
        (
            (fact.relation, f"{answer.veracity:.2f}", answer.value + _remarks(fact))
            for fact in description.facts
            for answer in fact.answers
        ),
        INDENT,
    )
    yield from _namesake_lines(description.namesakes, ITEMS_SHOWN)


def _why_unknown(question: AskRequest, response: AskResponse) -> str:
    match response.missing:
        case pb.MISSING_ENTITY:
            return f'no source knows "{question.entity}".'
        case pb.MISSING_RELATION:
            return f'no source has a relation like "{question.relation}".'
        case pb.MISSING_CONDITION:
            return f'no "{question.entity}" has {_in_words(question.where)}.'
    return f'no source gives the {question.relation} of "{response.entity.name or question.entity}".'


def _hint_lines(hints: Sequence[str]) -> Iterator[str]:
    if hints:
        yield f"{INDENT}nearest: {'; '.join(hints)}"


def _remarks(response: AskResponse) -> str:
    remarks = {
        f"the one with {_in_words(response.distinguishing)}": bool(response.distinguishing),
        "contested: a best guess": response.status == pb.STATUS_CONTESTED,
        "confirmed by a user": response.confirmed,
    }
    return "".join(f" ({remark})" for remark, holds in remarks.items() if holds)


def _in_words(facts: Iterable[pb.Fact]) -> str:
    return ", ".join(f"{fact.relation} {fact.value}" for fact in facts)


def _value_line(answer: pb.Answer, prefix: str = "") -> str:
    sources = list(dict.fromkeys(evidence.source for evidence in answer.evidence))
    return f"{INDENT}{answer.veracity:.2f}  {prefix}{answer.value}  [from {some_of(sources) or 'a user'}]"


def _namesake_lines(namesakes: Sequence[pb.Namesake], limit: int | None) -> Iterator[str]:
    if not namesakes:
        return
    yield f"ambiguous: the name also fits {counted(len(namesakes), 'other')}. Choose with --where."
    for namesake in namesakes[:limit]:
        flags = "".join(f"  --where {shlex.quote(f'{f.relation}={f.value}')}" for f in namesake.facts)
        yield f"{INDENT}{namesake.entity.name}{flags}  [from {some_of(namesake.sources)}]"


def _explanation(response: AskResponse) -> Iterator[str]:
    yield ""
    rule = "Several values can be true" if response.multi_valued else "One value can be true"
    yield f"{rule}. A claim counts by its match, and by its source's trust and independence."
    for verdict, answers in (("accepted", response.answers), ("rejected", response.rejected)):
        for answer in answers:
            yield ""
            yield f"{verdict}: {answer.value}, veracity {answer.veracity:.2f}, {_weight(answer)}"
            if answer.supported_by:
                yield f"{INDENT}also supported by claims of {some_of(answer.supported_by)}"
            yield from _evidence_lines(answer.evidence)
    yield ""
    cut = " Some evidence is left off: there is too much for one response." if response.truncated else ""
    yield f"Snapshot version {response.version}.{cut}"


def _weight(answer: pb.Answer) -> str:
    by_source = {evidence.source: evidence for evidence in answer.evidence}.values()
    if not by_source:
        return "given by a user"
    voices = sum(evidence.independence for evidence in by_source)
    trust = sum(evidence.trustworthiness for evidence in by_source) / len(by_source)
    return f"{counted(len(by_source), 'source')} counting as {voices:.1f}, mean trust {trust:.2f}"


def _evidence_lines(evidence: Sequence[pb.Evidence]) -> Iterator[str]:
    rows = [
        (
            claim.source,
            f"{claim.file} {claim.place}",
            f"{claim.match_score:.2f}",
            f"{claim.trustworthiness:.2f}",
            f"{claim.independence:.2f}",
            f"{claim.entity} / {claim.relation}: {claim.text}",
        )
        for claim in evidence
    ]
    if rows:
        yield from table([("source", "place", "match", "trust", "independence", "as written"), *rows], INDENT)
