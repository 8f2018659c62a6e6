"""What questions teach, and what they cannot."""

import random

import pytest

from kgfusion.query.requests import Question
from tests.query.stores import Store, table, word

PEOPLE = [word(n) for n in range(200)]
MISTAKEN = set(random.Random(0).sample(PEOPLE, 60))


def cities(mistaken=()):
    return table(
        "name,city", ((name, word(n + 1000 + 500 * (name in mistaken))) for n, name in enumerate(PEOPLE))
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A store too large for its sample, so that questions have something to teach."""
    monkeypatch.setattr("kgfusion.learning.sample.MAX_NAMES", 50)
    with Store(tmp_path) as store:
        store.add({"a.csv": cities(), "b.csv": cities(), "sloppy.csv": cities(MISTAKEN)})
    return tmp_path


def after_asking(folder, names, learn=True):
    """The store's version and the sloppy source's trust, after a restart."""
    with Store(folder) as store, store.read() as view:
        view.ask_many([Question(name, "city", learn=learn) for name in names])
    with Store(folder) as store:
        return store.version(), store.sources()["sloppy"].trust_by_relation["city"]


def test_choosing_questions_moves_trust_a_little_and_repeating_them_not_at_all(folder):
    _, before = after_asking(folder, [])
    version, after = after_asking(folder, sorted(MISTAKEN))
    assert 0.02 < before - after < 0.1
    assert after_asking(folder, [name.upper() for name in MISTAKEN] * 3) == (version, after)


def test_a_question_can_opt_out(folder):
    assert after_asking(folder, []) == after_asking(folder, PEOPLE, learn=False)


def test_lessons_survive_an_unrelated_file_but_not_the_claims_that_taught_them(folder):
    _, taught = after_asking(folder, sorted(MISTAKEN))
    with Store(folder) as store:
        store.add({"films.csv": "title,year\nHeat,1995\n"})
        assert store.sources()["sloppy"].trust_by_relation["city"] == pytest.approx(taught, abs=0.01)
        store.add({"sloppy.csv": cities()})
        sources = store.sources()
        assert sources["sloppy"].trustworthiness == sources["a"].trustworthiness > 0.95


def test_removal_takes_back_what_a_source_showed_of_the_others(folder):
    after_asking(folder, sorted(MISTAKEN))
    with Store(folder) as store:
        store.remove("b")
        sources = store.sources()
    assert sources["sloppy"].trustworthiness == pytest.approx(sources["a"].trustworthiness)


def test_one_version_gives_one_answer_alone_in_a_batch_and_after_a_restart(folder):
    after_asking(folder, PEOPLE[:100])
    names = [*PEOPLE[90:120], *(name[:3] + name[4:] for name in PEOPLE[:10]), "Nobody Known"]
    questions = [Question(name, relation, learn=False) for name in names for relation in ("city", "town")]
    with Store(folder) as store, store.read() as view:
        together = view.ask_many(questions)
    with Store(folder) as store, store.read() as view:
        assert [view.ask(question) for question in reversed(questions)] == together[::-1]
