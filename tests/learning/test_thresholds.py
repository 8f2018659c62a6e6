"""A shop that writes every title with a plural ending, which by its spelling alone is another title."""

import pytest

from kgfusion.matching.name_scores import CUT, DOUBTFUL
from tests.query.stores import Store, table, word

TITLES = [f"{word(n)} Garden" for n in range(30)]
ONLY_IN_SHOP = TITLES[-1]


def books(titles, ending="", shift=0):
    rows = ((title + ending, word(100 + shift + TITLES.index(title))) for title in titles)
    return table("title,publisher", rows)


@pytest.mark.parametrize(
    ("shared", "shift", "answered"),
    [(29, 0, True), (29, 500, False), (2, 0, False)],
    ids=["borne out", "other books", "too few to tell"],
)
def test_the_data_lowers_a_threshold_where_it_bears_the_matches_out(store, shared, shift, answered):
    store.add({"shop.csv": books(TITLES, "s", shift)})
    assert store.values(ONLY_IN_SHOP, "publisher") == []
    store.add({"library.csv": books(TITLES[:shared])})
    assert store.sources()["shop"].threshold == (DOUBTFUL if answered else CUT)
    assert store.values(ONLY_IN_SHOP, "publisher") == [word(129)] * answered


def test_questions_lower_a_threshold_that_the_sample_missed(tmp_path, monkeypatch):
    monkeypatch.setattr("kgfusion.learning.fitting.TRIAL_NAMES", 0)
    with Store(tmp_path) as store:
        store.add({"shop.csv": books(TITLES, "s"), "library.csv": books(TITLES[:-1])})
        assert store.values(ONLY_IN_SHOP, "publisher") == []
        for title in TITLES:
            store.ask(title, "publisher", learn=True)
    with Store(tmp_path) as store:
        assert store.values(ONLY_IN_SHOP, "publisher") == [word(129)]


def test_questions_do_not_count_again_what_the_sample_counted(tmp_path):
    with Store(tmp_path) as store:
        store.add({"shop.csv": books(TITLES, "s"), "library.csv": books(TITLES[:3])})
        for title in TITLES:
            store.ask(title, "publisher", learn=True)
    with Store(tmp_path) as store:
        assert store.sources()["shop"].threshold == CUT


def test_lookalikes_that_prove_to_be_other_things_raise_a_threshold(store):
    def people(short, numbers, shift):
        rows = ((f"{word(n + 50)[: 1 if short else None]} {word(n)}", word(n + shift)) for n in numbers)
        return table("name,city", rows)

    asked = f"{word(79)} {word(29)}"
    store.add({"initials.csv": people(True, range(30), 100)})
    assert store.values(asked, "city") == [word(129)]
    store.add({"full.csv": people(False, range(29), 500)})
    assert store.values(asked, "city") == []
