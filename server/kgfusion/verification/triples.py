"""Checks triples. Those that are stated together about one subject choose among its namesakes together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kgfusion.matching.relations import RelationMatch
from kgfusion.query.explanation import MAX_NAMESAKES
from kgfusion.query.graph import Fact
from kgfusion.verification.judging import Extent, Judge, Stated, closest, pieces
from kgfusion.verification.verdicts import Checked, Ground, Triple, Verdict

# Subjects resolved and fused at a time, between which an abandoned request stops.
SUBJECTS_AT_ONCE = 128

Said = tuple[Triple, Extent]


class Outcome(NamedTuple):
    """What became of one triple."""

    values: list[Checked]
    """One for each value that it lists. Empty for a triple with no value."""
    filling: Checked | None = None


def check_subjects(judge: Judge, subjects: Sequence[Sequence[Said]]) -> list[list[Outcome]]:
    """Takes, for each subject, what is said of it. A triple with no value asks for one."""
    graph, outcomes = judge.graph, []
    for start in range(0, len(subjects), SUBJECTS_AT_ONCE):
        some = subjects[start : start + SUBJECTS_AT_ONCE]
        resolutions = graph.resolve([said[0][0].subject for said in some])
        entities = [resolution.entities[:MAX_NAMESAKES] for resolution in resolutions]
        matches = [[graph.vocabulary.match(triple.relation) for triple, _ in said] for said in some]
        asked = {
            (id(entity), id(match)): (entity, match)
            for namesakes, relations in zip(entities, matches, strict=True)
            for entity in namesakes
            for match in relations
        }
        facts = dict(zip(asked, graph.facts(list(asked.values())), strict=True))
        for said, namesakes, relations in zip(some, entities, matches, strict=True):
            readings = [
                _as_entity(judge, said, relations, [facts[id(entity), id(match)] for match in relations])
                for entity in namesakes
            ]
            outcomes.append(_best(readings) if readings else _of_no_entity(said))
    return outcomes


def check_triples(judge: Judge, said: Sequence[Said]) -> list[list[Checked]]:
    """For each triple, a verdict on each of its values."""
    numbers = defaultdict(list)
    for number, (triple, _) in enumerate(said):
        numbers[triple.subject.casefold()].append(number)
    outcomes = check_subjects(judge, [[said[n] for n in group] for group in numbers.values()])
    checked = {
        number: outcome.values
        for group, found in zip(numbers.values(), outcomes, strict=True)
        for number, outcome in zip(group, found, strict=True)
    }
    return [checked[number] for number in range(len(said))]


def fitness(claims: Sequence[Checked]) -> tuple[int, int]:
    """How well a namesake fits what is said."""
    agreeing = sum(claim.ground is Ground.ACCEPTED for claim in claims)
    known = sum(claim.ground in (Ground.OUTVOTED, Ground.UNSURE, Ground.NEAR) for claim in claims)
    return agreeing, known


def _as_entity(
    judge: Judge, said: Sequence[Said], matches: Sequence[RelationMatch], facts: Sequence[Fact | None]
) -> list[Outcome]:
    outcomes = [Outcome([]) for _ in said]
    together: dict[str, tuple[Fact, list[int], list[Stated]]] = {}
    for number, ((triple, extent), match, fact) in enumerate(zip(said, matches, facts, strict=True)):
        if not triple.value:
            outcomes[number] = Outcome([], fact and judge.fill(fact, triple))
        elif fact is None:
            ground = Ground.NO_VALUE if match.relation else Ground.NO_RELATION
            outcomes[number].values.append(Checked(triple, Verdict.UNKNOWN, ground))
        else:
            _, numbers, stated = together.setdefault(fact.claims.item.relation, (fact, [], []))
            for piece in pieces(fact, triple.value):
                numbers.append(number)
                stated.append(Stated(triple._replace(value=piece), closest(fact, piece), extent))
    for fact, numbers, stated in together.values():
        for number, checked in zip(numbers, judge.judge(fact, stated), strict=True):
            outcomes[number].values.append(checked)
    return outcomes


def _best(readings: Sequence[list[Outcome]]) -> list[Outcome]:
    def rank(reading: list[Outcome]) -> tuple[int, int]:
        return fitness([claim for outcome in reading for claim in outcome.values])

    best = max(readings, key=rank)
    if sum(rank(reading) == rank(best) for reading in readings) == 1:
        return best
    return [Outcome([replace(claim, ambiguous=True) for claim in outcome.values]) for outcome in best]


def _of_no_entity(said: Sequence[Said]) -> list[Outcome]:
    return [
        Outcome([Checked(triple, Verdict.UNKNOWN, Ground.NO_ENTITY)] if triple.value else [])
        for triple, _ in said
    ]
