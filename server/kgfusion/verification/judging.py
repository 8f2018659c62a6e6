"""The verdict on stated values, given the fused fact that they speak of."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from kgfusion.query import explanation
from kgfusion.query.graph import Fact, FusedGraph
from kgfusion.values.reading import read
from kgfusion.values.style import Kind
from kgfusion.verification.comparing import Fit, fit
from kgfusion.verification.verdicts import Checked, Ground, Triple, Verdict

# From this share of lists up, one known value says little about whether there are more.
MOSTLY_LISTS = 0.5

_LIST_JOINT = re.compile(r",? (?:and|&) |, | ?/ ?")
_VERDICTS = {
    Ground.ACCEPTED: (Verdict.SUPPORTED, Verdict.REFUTED),
    Ground.OUTVOTED: (Verdict.REFUTED, Verdict.SUPPORTED),
    Ground.REPLACES: (Verdict.REFUTED, Verdict.SUPPORTED),
}
"""For a claim and for its denial. Every other ground gives UNKNOWN."""


class Extent(Enum):
    """How much of the relation a claim means to give."""

    WHOLE = auto()
    """As a cell does, or "was written by"."""
    UNSAID = auto()
    """As a triple leaves it."""
    PART = auto()
    """As "one of its writers" does."""


class Found(NamedTuple):
    """The value of a fact that a stated one comes closest to."""

    fit: Fit
    value: int


class Stated(NamedTuple):
    triple: Triple
    found: Found
    extent: Extent


def closest(fact: Fact, stated: str) -> Found:
    accepted = set(fact.fused.accepted)
    found = [Found(fit(stated, known.text, fact.style(v)), v) for v, known in enumerate(fact.claims.values)]
    # What an accepted value implies is true, even if an outvoted source gives exactly that.
    return max(
        found, key=lambda f: (f.fit >= Fit.IMPLIED and f.value in accepted, f.fit, f.value in accepted)
    )


def pieces(fact: Fact, stated: str) -> list[str]:
    """The values in a text that may be a list."""
    listed = [reading.text for reading in read(stated, fact.style(fact.fused.accepted[0]))]
    if len(listed) > 1:
        return listed
    parts = [part for part in _LIST_JOINT.split(stated) if part]
    splits = len(parts) > 1 and fact.claims.item.multi_valued and closest(fact, stated).fit < Fit.IMPLIED
    return parts if splits and any(closest(fact, part).fit is Fit.SAME for part in parts) else [stated]


class Judge:
    def __init__(self, graph: FusedGraph, min_probability: float) -> None:
        self.graph, self._min_probability = graph, min_probability

    def judge(self, fact: Fact, stated: Sequence[Stated]) -> list[Checked]:
        """Takes all that a statement says of the fact: the rest decides what a new value means."""
        result = explanation.result(self.graph, fact)
        given = {
            each.found.value
            for each in stated
            if each.found.fit >= Fit.IMPLIED and not each.triple.negated and _stands(fact, each.found.value)
        }
        missing = tuple(fact.claims.values[v].text for v in fact.fused.accepted if v not in given)
        contested = explanation.is_contested(fact) and not fact.claims.item.multi_valued
        checked = []
        for each in stated:
            ground, probability = self._ground(fact, each, beside_known=bool(given))
            verdict = _VERDICTS[ground][each.triple.negated] if ground in _VERDICTS else Verdict.UNKNOWN
            disputed = contested and each.found.fit and _is_rival(fact, each.found.value)
            if verdict is not Verdict.UNKNOWN and (disputed or probability < self._min_probability):
                verdict, ground = Verdict.UNKNOWN, Ground.UNSURE
            claim = Checked(each.triple, verdict, ground, probability, result=result)
            if verdict is Verdict.REFUTED:
                every = tuple(answer.value for answer in result.answers)
                claim = replace(claim, correction=every if each.triple.negated else missing)
            checked.append(claim)
        return checked

    def fill(self, fact: Fact, triple: Triple) -> Checked | None:
        """The values for an empty cell, if they are sure enough."""
        sure = [v for v in fact.fused.accepted if fact.veracity(v) >= self._min_probability]
        if not sure or explanation.is_contested(fact):
            return None
        values = tuple(fact.claims.values[v].text for v in sure)
        result = explanation.result(self.graph, fact)
        return Checked(
            triple, Verdict.SUPPORTED, Ground.ACCEPTED, min(map(fact.veracity, sure)), values, result
        )

    def _ground(self, fact: Fact, stated: Stated, *, beside_known: bool) -> tuple[Ground, float]:
        (closeness, value), item, best = stated.found, fact.claims.item, fact.fused.accepted[0]
        if closeness >= Fit.IMPLIED:
            if _stands(fact, value):
                return Ground.ACCEPTED, fact.veracity(value if value in fact.fused.accepted else best)
            if fact.claims.values[value].kind is Kind.TEXT and (value, best) in item.support:
                return Ground.NEAR, 0.0  # A larger or a smaller place.
            return Ground.OUTVOTED, (1 - fact.fused.veracity[value]) * fact.entity.score
        if closeness is Fit.NEAR and _stands(fact, value):
            return Ground.NEAR, 0.0
        if self._may_add(fact, stated, beside_known):
            return Ground.ADDS, 0.0
        # The value is wrong if any of the known ones is right.
        known = max(fact.fused.veracity) if item.multi_valued else min(sum(fact.fused.veracity), 1)
        return Ground.REPLACES, known * fact.entity.score

    def _may_add(self, fact: Fact, stated: Stated, beside_known: bool) -> bool:
        item, accepted = fact.claims.item, fact.fused.accepted
        if not item.multi_valued and fact.claims.values[accepted[0]].kind not in (Kind.PERSON, Kind.TEXT):
            return False
        if stated.extent is Extent.PART or (beside_known and not stated.triple.negated):
            return True
        listed = len(accepted) > 1 or self.graph.vocabulary.by_key[item.relation].list_share >= MOSTLY_LISTS
        return listed and (stated.extent is Extent.UNSAID or (stated.triple.negated and not beside_known))


def _stands(fact: Fact, value: int) -> bool:
    """Whether the value is accepted, or lost to another of its own source's with no source against it."""
    item, accepted = fact.claims.item, fact.fused.accepted
    return value in accepted or (item.truth is None and all(value in r.values for r in item.reports))


def _is_rival(fact: Fact, value: int) -> bool:
    """Whether the sources disagree, and this is one of the values that they are divided between."""
    close = fact.fused.veracity[value] >= explanation.CLOSE_RUN * max(fact.fused.veracity)
    return close and len({report.values for report in fact.claims.item.reports}) > 1
