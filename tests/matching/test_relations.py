"""Which stored relation a question means, with the real model."""

import pytest

from kgfusion.query.results import Missing
from tests.query.stores import Store


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("relations")) as store:
        store.add(
            {
                "people.csv": "name,birth date,employer\nAda Reyes,1970-03-14,Norwind\n",
                "flights.csv": "name,departure gate,arrival gate\nMorning Star,A1,B2\nNight Owl,C3,D4\n",
                "staff.json": '[{"name": "Cy Marsh", "title": "Engineer", "address": {"city": "Leeds"}}]',
                "films.csv": "title,directed_by\nHarbor Lights,Ines Duarte\nSalt Road,Tom Okafor\n",
            }
        )
        yield store


@pytest.mark.parametrize(
    ("entity", "relation", "value"),
    [
        ("Ada Reyes", "dateOfBirth", "1970-03-14"),
        ("Harbor Lights", "director", "Ines Duarte"),
        ("Morning Star", "gate of arrival", "B2"),
        ("Cy Marsh", "address.city", "Leeds"),
        ("Cy Marsh", "city", "Leeds"),
        ("Cy Marsh", "title", "Engineer"),
        ("Salt Road", "title", "Salt Road"),
    ],
)
def test_a_relation_is_found_by_meaning(store, entity, relation, value):
    assert store.values(entity, relation) == [value]


@pytest.mark.parametrize(
    ("entity", "relation", "hint"),
    [
        ("Ada Reyes", "death date", "birth date"),
        ("Harbor Lights", "producer", "directed_by"),
        ("Morning Star", "gate", "arrival gate"),
    ],
)
def test_a_lookalike_or_an_unclear_relation_is_only_a_hint(store, entity, relation, hint):
    result = store.ask(entity, relation)
    assert (result.answers, result.missing) == ((), Missing.RELATION)
    assert hint in result.hints[:2]
