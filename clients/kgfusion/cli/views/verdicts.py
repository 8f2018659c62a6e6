"""Verdicts, for a person to read."""

from collections.abc import Iterator

from kgfusion.cli.terminal import table
from kgfusion.v1 import verification_pb2 as pb

INDENT = "  "
SOURCES_SHOWN = 4

_REMARKS = {
    pb.GROUND_ADDS: "no source gives it, but their list may be incomplete",
    pb.GROUND_NEAR: "close to what the sources give",
    pb.GROUND_UNSURE: "the sources are not sure enough",
    pb.GROUND_NO_ENTITY: "no source knows the subject",
    pb.GROUND_NO_RELATION: "no source has such a relation",
    pb.GROUND_NO_VALUE: "no source gives a value",
}


def report_lines(response: pb.VerifyResponse, title: str = "") -> Iterator[str]:
    yield f"{title}{_name(response.verdict)} {_sureness(response)}".rstrip()
    yield from table(
        [
            *((_name(c.verdict).lower(), _sureness(c), _claim(c, c.triple.value)) for c in response.claims),
            *(("filled", _sureness(c), _claim(c, "; ".join(c.correction))) for c in response.filled),
            *(("unchecked", "", span.text) for span in response.unchecked),
        ],
        INDENT,
    )


def _name(verdict: pb.Verdict.ValueType) -> str:
    return pb.Verdict.Name(verdict).removeprefix("VERDICT_")


def _sureness(judged: pb.VerifyResponse | pb.CheckedClaim) -> str:
    return "" if judged.verdict == pb.VERDICT_UNKNOWN else f"{judged.probability:.2f}"


def _claim(claim: pb.CheckedClaim, value: str) -> str:
    triple = claim.triple
    line = f"{triple.subject} / {triple.relation}: {'not ' * triple.negated}{value}"
    if claim.verdict == pb.VERDICT_UNKNOWN:
        return f"{line} ({_REMARKS[claim.ground]})"
    if claim.verdict == pb.VERDICT_REFUTED and claim.correction:
        line += f" -> {'; '.join(claim.correction)}"
    sources = list(dict.fromkeys(each.source for answer in claim.answers for each in answer.evidence))
    more = f" and {len(sources) - SOURCES_SHOWN} more" if len(sources) > SOURCES_SHOWN else ""
    line += f"  [from {', '.join(sources[:SOURCES_SHOWN])}{more}]" if sources else ""
    return line + " (several entities have this name)" * claim.ambiguous
