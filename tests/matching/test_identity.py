from unittest.mock import Mock

from kgfusion.builders.graph import Role
from kgfusion.matching.identity import Identity, Member
from kgfusion.matching.mappings import Mappings
from kgfusion.matching.name_scores import DOUBTFUL, EXACT
from kgfusion.matching.relations import Relation, Vocabulary
from kgfusion.store.rows import Claim, Field, Record, records_of
from kgfusion.values.style import Style

RELATIONS = [
    Relation("maker", "maker", (0,), chance=0.001),
    Relation("year", "year", (1,), chance=0.02),
    Relation("country", "country", (2,), chance=0.3),
    Relation("serial", "serial", (3,), agreement=0.97, chance=0.001, identifies=True),
]
FIELDS = {
    id: Field(id, 0, relation.name, "", Role.FACT, Style(), {}, False, 1, 1, 0, 1)
    for id, relation in enumerate(RELATIONS)
}
IDS = {field.name: id for id, field in FIELDS.items()}


def member(file: int, score: float = EXACT, **facts: str) -> Member:
    claims = [Claim(IDS[name], file, text, "", None, "") for name, text in facts.items()]
    return Member(Record(records_of(file)[0], "Tern", "", claims), "Tern", score)


def files_by_entity(*members: Member) -> list[set[int]]:
    identity = Identity(Vocabulary(RELATIONS, FIELDS, Mock(), Mock(), Mappings([], {})))
    return sorted((entity.sources for entity in identity.entities(list(members), {})), key=min)


def test_one_disagreement_is_an_error_and_two_are_a_namesake() -> None:
    first = member(1, maker="Berg", year="1963")
    assert files_by_entity(first, member(2, maker="Berg", year="1964")) == [{1, 2}]
    assert files_by_entity(first, member(2, maker="Lund", year="2004")) == [{1}, {2}]


def test_a_doubtful_name_joins_only_on_a_rare_shared_value() -> None:
    first = member(1, maker="Berg", country="Peru")
    assert files_by_entity(first, member(2, DOUBTFUL, year="1963")) == [{1}, {2}]
    assert files_by_entity(first, member(2, DOUBTFUL, country="Peru")) == [{1}, {2}]
    assert files_by_entity(first, member(2, DOUBTFUL, maker="Berg")) == [{1, 2}]


def test_a_record_that_blends_namesakes_does_not_join_them() -> None:
    blend = member(1, maker="Berg|Lund", serial="a1|b2")
    entities = files_by_entity(
        blend, member(2, maker="Berg", serial="a1"), member(3, maker="Lund", serial="b2")
    )
    assert sorted(sorted(files - {1}) for files in entities) == [[2], [3]]
