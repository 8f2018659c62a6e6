"""Finds the entities that a name stands for."""

from collections.abc import Mapping, Sequence
from math import exp
from typing import NamedTuple

from kgfusion.matching.identity import Entity, Identity, Member
from kgfusion.matching.lookups import Lookups
from kgfusion.matching.name_scores import EXACT, QUALIFIED, name_score
from kgfusion.matching.names import parse
from kgfusion.matching.relations import Vocabulary
from kgfusion.store.rows import Record, SimilarName, file_of
from kgfusion.values.lookup import keys as value_keys

HINTS = 5
# The odds, as a log, that a shared identifier means the same entity, before the other values are compared.
SAME_IDENTIFIER = 1.0
# A value that more records share than this identifies nothing.
MAX_SHARING = 100


class Thresholds(NamedTuple):
    """The least match score at which a file's name is taken for the one asked."""

    default: float
    by_file: Mapping[int, float]
    record: Mapping[float, float]
    """For each grade, how often such a name has turned out to be the same entity's."""

    def of(self, file: int) -> float:
        return self.by_file.get(file, self.default)


class Trial(NamedTuple):
    """An inexact match that could be checked against the records with the exact name."""

    file: int
    score: float
    same: float
    """The probability that it was the same entity, going by the values alone."""


class Resolution(NamedTuple):
    entities: list[Entity]
    """Best attested first. Several are namesakes."""
    hints: tuple[str, ...] = ()
    trials: tuple[Trial, ...] = ()


class EntityMatcher:
    def __init__(
        self, lookups: Lookups, vocabulary: Vocabulary, identity: Identity, thresholds: Thresholds
    ) -> None:
        self._lookups, self._vocabulary = lookups, vocabulary
        self._identity, self._thresholds = identity, thresholds

    def resolve(self, names: Sequence[str]) -> list[Resolution]:
        similar = self._lookups.similar_names(names)
        scores = [
            {text: score for text, cosine in candidates if (score := name_score(name, text, cosine))}
            for name, candidates in zip(names, similar, strict=True)
        ]
        for name, scored in zip(names, scores, strict=True) if self._vocabulary.mappings else ():
            scored.update(dict.fromkeys(self._mapped_spellings(name), EXACT))
        records = self._lookups.records_named({text for scored in scores for text in scored})
        return [
            self._resolution(_members(scored, records), candidates)
            for scored, candidates in zip(scores, similar, strict=True)
        ]

    def _mapped_spellings(self, name: str) -> list[str]:
        """The stored names that an accepted mapping makes the same as this one."""
        synonyms = self._vocabulary.mappings.same_names(name)
        keys = {parse(synonym).key for synonym in synonyms}
        return [
            text
            for found in self._lookups.similar_names(synonyms)
            for text, _ in found
            if parse(text).key in keys
        ]

    def _resolution(self, members: list[Member], candidates: list[SimilarName]) -> Resolution:
        entities = self._identity.entities(members, self._thresholds.record)
        trials = self._trials(entities)
        entities = [entity for entity in entities if any(map(self._passes, entity.members))]
        if not entities:
            nearest = sorted(candidates, key=lambda candidate: -candidate.cosine)
            spellings = {parse(text).key: text for text, _ in reversed(nearest)}
            return Resolution([], tuple(text for text, _ in nearest if text in spellings.values())[:HINTS])
        # The closest name shuts out the entities that are only its neighbours.
        entities = [entity for entity in entities if entity.score >= min(entities[0].score, QUALIFIED)]
        taken = {member.record.id for entity in entities for member in entity.members}
        for entity in entities:
            self._join_by_identifier(entity, taken)
        return Resolution(best_attested_first(entities), (), trials)

    def _passes(self, member: Member) -> bool:
        return member.score >= self._thresholds.of(file_of(member.record.id))

    def _trials(self, entities: list[Entity]) -> tuple[Trial, ...]:
        members = [member for entity in entities for member in entity.members]
        inexact = [member for member in members if member.score < EXACT]
        if not inexact:
            return ()
        exact: dict[str, set[str]] = {}
        for member in members:
            for relation, keys in (
                self._identity.profile(member.record).items() if member.score == EXACT else ()
            ):
                exact.setdefault(relation, set()).update(keys)
        return tuple(
            Trial(file_of(member.record.id), member.score, _probability(evidence))
            for member in inexact
            if (evidence := self._identity.compare(self._identity.profile(member.record), exact).evidence)
        )

    def _join_by_identifier(self, entity: Entity, taken: set[int]) -> None:
        """Adds the records that share an IRI or an identifier with the entity, whatever their names."""
        own = [member.record for member in entity.members]
        iris = {record.iri for record in own if record.iri and record.iri[0] != "_"}
        iris.update(*map(self._vocabulary.mappings.same_iris, list(iris)))
        for found in self._lookups.records_with_iris(iris).values() if iris else ():
            for record in found:
                if record.id not in taken:
                    entity.members.append(Member(record, record.name, 0.0))
                    taken.add(record.id)
        sharing = self._sharing_identifiers(own) - taken
        for record in self._lookups.records(sharing).values() if sharing else ():
            profile = entity.profile or self._identity.profile(own[0])
            evidence, two_things = self._identity.compare(self._identity.profile(record), profile)
            if not two_things and (belonging := _probability(SAME_IDENTIFIER + evidence)) > 0.5:
                entity.members.append(Member(record, record.name, 0.0, belonging))
                taken.add(record.id)

    def _sharing_identifiers(self, records: list[Record]) -> set[int]:
        keys: dict[tuple[int, ...], set[str]] = {}
        for record in records:
            for claim in record.claims:
                if (relation := self._vocabulary.of_field[claim.field]).identifies:
                    style = self._vocabulary.fields[claim.field].style_of(claim.source)
                    keys.setdefault(relation.fields, set()).update(value_keys(claim.text, style))
        found = (
            self._lookups.records_with_values(*identifier, MAX_SHARING + 1) for identifier in keys.items()
        )
        return {id for sharing in found if len(sharing) <= MAX_SHARING for id in sharing}


def best_attested_first(entities: list[Entity]) -> list[Entity]:
    if len(entities) == 1:
        return entities
    return sorted(
        entities, key=lambda e: (-e.attestation, -e.score, -sum(len(m.record.claims) for m in e.members))
    )


def _members(scores: Mapping[str, float], records: Mapping[str, list[Record]]) -> list[Member]:
    """Each record once, under the best-matching of its names."""
    members = {
        record.id: Member(record, text, scores[text])
        for text in sorted(scores, key=scores.__getitem__)
        for record in records.get(text, ())
    }
    return [members[id] for id in sorted(members)]


def _probability(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 30)))
