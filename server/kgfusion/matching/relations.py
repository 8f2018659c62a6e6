"""The relations of the fused graph, and which of them a question means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from kgfusion.builders.graph import Role
from kgfusion.matching.mappings import Mappings
from kgfusion.matching.relation_names import (
    SAME_RELATION,
    Encode,
    lexical_score,
    relation_key,
    relation_scores,
)
from kgfusion.store.rows import Field, Record

# How many of the field names nearest in meaning are judged by the model, and offered as hints.
SHORTLIST = 8
# Two different relations that score this nearly alike leave the question unclear.
TIE = 0.01
# Below this a field answers the question without being another name for it.
INTERCHANGEABLE = 0.7
# Ends the key of a relation that is a path through another entity.
PATH = ":path"


@dataclass(frozen=True, slots=True)
class Relation:
    """Fields, of one file or many, that say the same thing."""

    key: str
    name: str
    fields: tuple[int, ...]
    naming: bool = False
    """Its fields name their records."""
    multi_valued: bool = False
    list_share: float = 0.0
    """The share of reports that give several values."""
    agreement: float = 0.85
    """How often two records of one entity share a value."""
    chance: float = 0.1
    """How often two records of different entities do."""
    identifies: bool = False
    """A shared value means the same entity."""
    apart: tuple[str, ...] = ()
    """The keys of the relations that it disagrees with on shared entities."""
    containers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a value's key, the keys of the larger places that hold it."""

    @property
    def describes(self) -> bool:
        """Whether it is a fact of the entity itself: not its name, nor a path to another entity's fact."""
        return not self.naming and not self.key.endswith(PATH)


class RelationMatch(NamedTuple):
    """What a question's relation stands for."""

    relation: Relation | None
    fields: Mapping[int, float]
    """The match score of each field that answers it."""
    fallback: Mapping[int, float]
    """Naming fields, which answer only for an entity with none of the others: a job title is not a name."""
    hints: tuple[str, ...] = ()


class Vocabulary:
    """Matches a question's relation. Its results are cached, so it serves one state of the catalog."""

    def __init__(
        self,
        relations: Sequence[Relation],
        fields: Mapping[int, Field],
        nearest: Callable[[str, int], list[str]],
        encode: Encode,
        mappings: Mappings,
    ) -> None:
        self.relations, self.mappings = relations, mappings
        self.fields = fields
        self.by_key = {relation.key: relation for relation in relations}
        self._exact = {r.key: RelationMatch(r, dict.fromkeys(r.fields, 1.0), {}) for r in relations}
        self.of_field = {id: relation for relation in relations for id in relation.fields}
        self._nearest, self._encode = nearest, encode
        self._files = {relation.key: {fields[id].file for id in relation.fields} for relation in relations}
        self._named: dict[tuple[str, Role], dict[str, Relation]] = {}
        self._by_iri: dict[str, Relation] = {}
        for id, relation in self.of_field.items():
            self._named.setdefault((fields[id].name, fields[id].role), {})[relation.key] = relation
            for name in mappings.names_of(fields[id]):
                self._named.setdefault((name, Role.FACT), {})[relation.key] = relation
            for iri in mappings.same_iris(fields[id].predicate):
                self._by_iri.setdefault(iri, relation)
            if fields[id].predicate:
                self._by_iri[fields[id].predicate] = relation
        self.match = lru_cache(maxsize=4096)(self._match)

    def relations_of(self, records: Iterable[Record]) -> dict[str, Relation]:
        """By key, the relations that the records have, in the order of their fields."""
        used = dict.fromkeys(claim.field for record in records for claim in record.claims)
        return {(relation := self.of_field[id]).key: relation for id in used}

    def exactly(self, relation: Relation) -> RelationMatch:
        return self._exact[relation.key]

    def _match(self, asked: str) -> RelationMatch:
        if asked in self._by_iri:
            return self.exactly(self._by_iri[asked])
        scores = self._scores(asked)
        ranked: dict[str, tuple[float, Relation]] = {}
        for (name, role), relations in self._named.items():
            score = scores.get(name, 0.0)
            if role is Role.PATH and relation_key(asked.replace(".", " ")) != relation_key(
                name.replace(".", " ")
            ):
                score = min(score, SAME_RELATION / 2)
            for key, relation in relations.items():
                if score > ranked.get(key, (0.0,))[0]:
                    ranked[key] = score, relation
        order = sorted(ranked.values(), key=lambda pair: (-pair[0], pair[1].key))
        hints = tuple(dict.fromkeys(relation.name for _, relation in order))[:SHORTLIST]
        fitting = [(score, relation) for score, relation in order if score >= SAME_RELATION]
        naming = [relation for _, relation in fitting if relation.naming]
        chosen: list[tuple[float, Relation]] = []
        for score, relation in fitting:
            rivals = [other for _, other in chosen if self._differ(relation, other, score)]
            if rivals and chosen[0][0] - score < TIE:
                return RelationMatch(None, {}, {}, hints)
            if not rivals and not relation.naming:
                chosen.append((score, relation))
        if not chosen:
            return self.exactly(naming[0]) if naming else RelationMatch(None, {}, {}, hints)
        # A name's score orders the choices. As a probability it is too timid for any that passes.
        fields = {id: (3 + score) / 4 for score, relation in chosen for id in relation.fields}
        return RelationMatch(chosen[0][1], fields, self.exactly(naming[0]).fields if naming else {})

    def _scores(self, asked: str) -> dict[str, float]:
        scores = {name: lexical_score(asked, name) for name, _ in self._named}
        if max(scores.values(), default=1.0) < SAME_RELATION:
            shortlist = self._nearest(asked, SHORTLIST)
            scores.update(zip(shortlist, relation_scores(asked, shortlist, self._encode), strict=True))
        return scores

    def _differ(self, one: Relation, other: Relation, score: float) -> bool:
        """Fields that disagree are different relations. So are two fields of one file, but for a nested
        object's field and the path to it; and so are two kinds of what was asked, such as two gates."""
        if one.naming:
            return False
        if other.key in one.apart or (score < INTERCHANGEABLE > lexical_score(one.name, other.name)):
            return True
        same_depth = ("." in one.key) == ("." in other.key)
        return same_depth and not self._files[one.key].isdisjoint(self._files[other.key])


def embedded_relation(name: str) -> str:
    """What stands for a relation's name in the vector index."""
    return relation_key(name).replace(".", " ") or name
