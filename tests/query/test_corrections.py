import json

import pytest

from kgfusion.errors import InvalidRequestError, NotFoundError
from kgfusion.query.requests import Condition, Question

WRONG, RIGHT = "name,city\nAnn Lee,Leeds\nBo Lund,Oslo\n", "name,city\nAnn Lee,Graz\nBo Lund,Oslo\n"
CITY = Question("Ann Lee", "city")


@pytest.fixture
def store(store):
    store.add({"a.csv": WRONG, "b.csv": WRONG, "c.csv": RIGHT})
    return store


def trust(store):
    return {name: source.trustworthiness for name, source in store.sources().items()}


def test_a_correction_wins_moves_trust_once_and_can_be_withdrawn(store):
    before = trust(store)
    result = store.correct(CITY, ["Graz"])
    assert (result.confirmed, result.answers[0].value, result.answers[0].veracity) == (True, "Graz", 1)
    after = trust(store)
    assert after["c"] > before["c"]
    assert after["a"] < before["a"]
    store.correct(Question("ann lee", "City"), ["Graz"])
    assert trust(store) == pytest.approx(after, abs=0.001)
    store.withdraw(CITY)
    assert (store.values("Ann Lee", "city"), trust(store)) == (["Leeds"], before)
    with pytest.raises(NotFoundError):
        store.withdraw(CITY)


def test_a_confirmed_answer_stands_when_the_sources_change_their_minds(store):
    store.correct(CITY, None)
    store.add({"a.csv": RIGHT, "b.csv": RIGHT})
    result = store.ask("Ann Lee", "city")
    assert ([(a.value, a.evidence) for a in result.answers], result.confirmed) == ([("Leeds", ())], True)


def test_a_correction_waits_while_its_entity_is_gone(store):
    store.correct(CITY, ["Turku"])
    for name in "abc":
        store.remove(name)
    assert store.values("Ann Lee", "city") == []
    store.add({"d.csv": WRONG})
    assert store.values("Ann Lee", "city") == ["Turku"]


def test_a_correction_is_for_one_namesake(store):
    store.add({"films.csv": "title,year,director\nCrash,1996,David Cronenberg\nCrash,2004,Paul Haggis\n"})
    with pytest.raises(InvalidRequestError, match="--where"):
        store.correct(Question("Crash", "director"), ["Ann Lee"])
    store.correct(Question("Crash", "director", (Condition("year", "1996"),)), ["Ann Lee"])
    assert [store.values("Crash", "director", year=year) for year in ("1996", "2004")] == [
        ["Ann Lee"],
        ["Paul Haggis"],
    ]


def test_a_correction_of_one_row_leaves_the_other_rows_of_its_entity(store):
    store.add(
        {
            "census.csv": "name,year,population\nLyon,2010,480\nLyon,2020,520\nGraz,2010,260\n",
            "atlas.csv": "name,river\nLyon,Rhone\nGraz,Mur\n",
        }
    )
    store.correct(Question("Lyon", "population", (Condition("year", "2010"),)), ["485"])
    assert [store.values("Lyon", "population", year=year) for year in ("2010", "2020")] == [["485"], ["520"]]


@pytest.mark.parametrize(
    ("question", "values", "error"),
    [
        (Question("Cy Marsh", "city"), ["Graz"], NotFoundError),
        (Question("Ann Lee", "salary"), ["3"], NotFoundError),
        (CITY, ["N/A"], InvalidRequestError),
        (CITY, [], InvalidRequestError),
    ],
)
def test_a_refused_correction_changes_nothing(store, question, values, error):
    version = store.version()
    with pytest.raises(error):
        store.correct(question, values)
    assert store.version() == version


def test_a_prior_breaks_a_tie_either_way_and_can_be_cleared(store):
    store.remove("b")
    before = trust(store)
    for prior, city in ((0.99, "Graz"), (0.1, "Leeds")):
        store.set_prior("c", prior)
        assert store.values("Ann Lee", "city") == [city]
    store.set_prior("c", None)
    assert trust(store) == before
    with pytest.raises(InvalidRequestError):
        store.set_prior("c", float("nan"))


def test_the_command_sees_and_makes_corrections_in_a_store_that_is_open_elsewhere(store, kgfusion):
    there = "--store", store.folder / "store"
    assert not kgfusion("correct", "Ann Lee", "city", "Graz", *there).code
    assert store.values("Ann Lee", "city") == ["Graz"]
    store.withdraw(CITY)
    assert (
        json.loads(kgfusion("ask", "Ann Lee", "city", "--json", *there).out)["answers"][0]["value"] == "Leeds"
    )
