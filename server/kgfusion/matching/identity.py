"""Sorts the records that bear a name into entities, by what they say (Fellegi and Sunter, 1969).

Agreeing on a rare value is strong evidence that two records are one entity's; disagreeing where sources
usually agree is evidence that they are not. The names' match score is the prior.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import exp, log
from typing import NamedTuple

from kgfusion.matching.name_scores import CUT, EXACT, RESPELT, name_score
from kgfusion.matching.names import is_code
from kgfusion.matching.relations import Vocabulary
from kgfusion.store.rows import Record, file_of
from kgfusion.values.lookup import keys as value_keys

# The odds, as logs, that two files mean one entity by one name, and by names that do not fit each other.
SAME_NAME, UNRELATED_NAMES = 3.0, -2.0
# A file that has both a name and its lookalike usually means two things by them.
LISTED_APART = -2.5
# A relation with fewer lists than this is mostly single-valued: two values suggest two entities.
MOSTLY_SINGLE = 0.25
# How many entities a record is compared with for each of its values.
MAX_RIVALS = 8
# The evidence, as a log, that must bear out a doubtful name: more than a shared country or genre gives.
BORNE_OUT = 2.0
# A record that belongs to an entity with more than this probability attests it.
CLEARLY = 0.9

Profile = dict[str, set[str]]
"""The keys of a record's values, by relation."""


class Member(NamedTuple):
    record: Record
    name: str
    """The name or alias by which it was found."""
    score: float
    """That name's match score; 0 if it was joined by an identifier."""
    belonging: float = 1.0
    """The probability that it is this entity's."""


@dataclass(slots=True)
class Entity:
    """The records that describe one thing. The first has the best-matching name."""

    members: list[Member]
    profile: Profile = field(default_factory=dict)

    @property
    def score(self) -> float:
        return self.members[0].score

    @property
    def anchor(self) -> int:
        """Stands for the entity within one state of the store: its first record's id."""
        return min(member.record.id for member in self.members)

    @property
    def attestation(self) -> int:
        """How many sources have a record that is clearly this entity's and no namesake's."""
        return len({claim.source for m in self.members if m.belonging > CLEARLY for claim in m.record.claims})

    @property
    def sources(self) -> set[int]:
        return {claim.source for member in self.members for claim in member.record.claims}


class Comparison(NamedTuple):
    evidence: float
    """The log of the likelihood ratio, for one entity against two."""
    two_things: bool
    """They differ on two relations, one mostly single-valued: more than an error would explain."""


class Identity:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._fields, self._relation_of = vocabulary.fields, vocabulary.of_field
        self._mappings = vocabulary.mappings
        self._weights = {
            relation.key: (
                log(max(relation.agreement / relation.chance, 1)),
                log(min((1 - relation.agreement) / (1 - relation.chance), 1)),
                relation.list_share < MOSTLY_SINGLE,
            )
            for relation in vocabulary.relations
        }
        self._single = {relation.key for relation in vocabulary.relations if not relation.multi_valued}
        self._identifying = [relation.key for relation in vocabulary.relations if relation.identifies]

    def profile(self, record: Record) -> Profile:
        profile: Profile = {}
        for claim in record.claims:
            relation = self._relation_of[claim.field]
            if not relation.naming and (
                keys := value_keys(claim.text, self._fields[claim.field].style_of(claim.source))
            ):
                profile.setdefault(relation.key, set()).update(keys)
        return profile

    def compare(self, one: Profile, other: Profile) -> Comparison:
        evidence, differences, single = 0.0, 0, False
        for relation, keys in one.items():
            if relation in other:
                agreeing, differing, mostly_single = self._weights[relation]
                if not keys.isdisjoint(other[relation]):
                    evidence += agreeing
                elif differing:
                    evidence, differences, single = (
                        evidence + differing,
                        differences + 1,
                        single or mostly_single,
                    )
        return Comparison(evidence, single and differences > 1)

    def entities(self, members: list[Member], record: Mapping[float, float]) -> list[Entity]:
        """Greedy: the best-named and fullest records found entities, and the others join the likeliest.

        `record` replaces a match score by what has been learned of it.
        """
        if len(members) == 1 or all(m.score == EXACT and is_code(m.name) for m in members):
            return [Entity(members)] if members else []
        profiled = [(member, self.profile(member.record)) for member in members]
        profiled.sort(
            key=lambda pair: (-pair[0].score, self._is_blend(pair[1]), -len(pair[1]), pair[0].record.id)
        )
        entities: list[Entity] = []
        holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        files: list[dict[int, Member]] = []
        for member, profile in profiled:
            marks = [(relation, key) for relation, keys in profile.items() for key in keys]
            rivals = set(range(min(len(entities), MAX_RIVALS)))
            if len(entities) > MAX_RIVALS:
                rivals.update(index for mark in marks for index in holders[mark][:MAX_RIVALS])
            file = file_of(member.record.id)
            odds = {
                index: self._odds(member, profile, entities[index], files[index].get(file), record)
                for index in sorted(rivals)
            }
            chosen = max(odds, key=odds.__getitem__, default=None)
            if chosen is None or odds[chosen] <= 1:
                chosen = len(entities)
                entities.append(Entity([]))
                files.append({})
            else:
                # An exact name belongs to one of the entities for certain; only which one can be in doubt.
                member = member._replace(
                    belonging=odds[chosen] / (sum(odds.values()) + (member.score < EXACT))
                )
            entity = entities[chosen]
            entity.members.append(member)
            files[chosen].setdefault(file, member)
            # A blend, or a lookalike that was let in, must not draw in others by what it alone says.
            lookalike = member.score < min(entity.score, RESPELT)
            for relation, key in () if entity.profile and (lookalike or self._is_blend(profile)) else marks:
                if key not in (known := entity.profile.setdefault(relation, set())):
                    known.add(key)
                    holders[relation, key].append(chosen)
        return entities

    def _has_nothing_in_common(self, one: Profile, other: Profile) -> bool:
        """As with a file's two rows for Springfield, which give only the state."""
        shared = one.keys() & other.keys()
        return not shared.isdisjoint(self._single) and all(one[key].isdisjoint(other[key]) for key in shared)

    def _is_blend(self, profile: Profile) -> bool:
        """A record with several identifiers may run namesakes together, and must not join them up."""
        return any(len(profile.get(relation, ())) > 1 for relation in self._identifying)

    def _odds(
        self,
        member: Member,
        profile: Profile,
        entity: Entity,
        neighbour: Member | None,
        record: Mapping[float, float],
    ) -> float:
        """The odds that a record is the entity's. `neighbour` is the entity's record from the same file."""
        first, iri = entity.members[0], member.record.iri
        mapped = self._mappings.class_of(member.name)
        if (
            mapped
            and mapped == self._mappings.class_of(first.name)
            and name_score(first.name, member.name) < EXACT
        ):
            return exp(30)
        if iri and neighbour and neighbour.record.iri:
            return 0.0
        if iri and iri[0] != "_" and any(other.record.iri == iri for other in entity.members):
            return exp(30)
        evidence, two_things = self.compare(profile, entity.profile)
        fit = member.score if first.score == EXACT else name_score(first.name, member.name)
        if fit == EXACT:
            if neighbour and self._has_nothing_in_common(profile, entity.profile):
                return 0.0
            if not two_things:
                return (1 + exp(min(SAME_NAME + evidence, 20))) * len(entity.members)
            return 0.0 if neighbour else exp(min(SAME_NAME + evidence, 20))
        grade, fit = fit, record.get(fit, fit)
        if grade < RESPELT:
            # A sequel shares its director, and a subsidiary its city: one single value apart tells them.
            apart = any(
                profile[key].isdisjoint(entity.profile[key])
                for key in self._single.intersection(profile, entity.profile)
            )
            unproven = fit < CUT and (neighbour or (grade < CUT and evidence < BORNE_OUT))
            if unproven or (apart and (neighbour or fit < CUT or grade < CUT)):
                return 0.0
        prior = log(fit / (1 - fit)) if fit else UNRELATED_NAMES
        return exp(min(prior + evidence + (LISTED_APART if neighbour else 0), 20))
