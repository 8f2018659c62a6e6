"""Corrected copies: which values replace which, and the replacing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from kgfusion.verification.bounds import DECADE, limits
from kgfusion.verification.comparing import moment_of
from kgfusion.verification.verdicts import Checked, Span, Verdict

Edit = tuple[Span, str]

_LIST_JOINT = re.compile(r",? (?:and|&) |, ")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*(?: [mb]illion)?")


def is_correctable(claim: Checked) -> bool:
    """A false denial has no value to replace, and a namesake's value might be another falsehood."""
    return claim.verdict is Verdict.REFUTED and not (claim.triple.negated or claim.ambiguous)


def corrected_list(claims: Sequence[Checked]) -> list[str]:
    """The values of one list, with the refuted ones replaced by those that it lacks."""
    values = (c.correction if is_correctable(c) else (c.triple.value,) for c in claims)
    return list(dict.fromkeys(value for some in values for value in some))


def prose_edits(text: str, claims: Sequence[Checked]) -> list[Edit]:
    """Words that make several claims are replaced only if one correction serves them all."""
    by_span = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: claim.value_span or Span(0, 0)):
        by_span[claim.value_span].append(claim)
    edits: list[Edit] = []
    previous: Checked | None = None
    for span, (claim, *others) in by_span.items():
        agreed = all(is_correctable(other) and other.correction == claim.correction for other in others)
        if span and is_correctable(claim) and claim.correction and agreed:
            if (
                previous
                and previous.result == claim.result
                and _LIST_JOINT.fullmatch(text[edits[-1][0].end : span.start])
            ):
                span = Span(edits.pop()[0].start, span.end)
            edits.append((span, _worded_like(text[span.start : span.end], claim.correction)))
            previous = claim
    return edits


def _worded_like(said: str, values: Sequence[str]) -> str:
    """The values as a list in prose. A bare figure takes the unit of the one that it replaces."""
    *most, last = (" ".join(value.split()) for value in values)
    written = said
    if bound := limits(said):
        written = bound[-1].figure
        when = moment_of(last) if moment_of(written) and not most else None
        if when and not DECADE.search(said):
            return f"{'on' if when.day else 'in'} {last}"
    if not most and _FIGURE.fullmatch(last) and len(_FIGURE.findall(written)) == 1 and not moment_of(written):
        return _FIGURE.sub(last, written)
    return f"{', '.join(most)} and {last}" if most else last


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Of edits that overlap, the first is made."""
    parts, done = [], 0
    for (start, end), replacement in sorted(edits):
        if start >= done:
            parts += [text[done:start], replacement]
            done = end
    return "".join([*parts, text[done:]])
