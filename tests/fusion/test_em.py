import random

import pytest

from kgfusion.fusion import em
from kgfusion.fusion.claims import Item, Report
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.trust import Trust
from tests.fusion.planted import TRUE, accuracy, item, planted

ACCURACIES = [0.95, 0.8, 0.65, 0.5, 0.3]


def trust(knowledge, count, relation="r"):
    return Trust(range(count), [relation] * count, knowledge).on_relation().tolist()


@pytest.mark.parametrize("seed", range(3))
def test_planted_accuracies_are_recovered(seed):
    knowledge = em.fit(planted(ACCURACIES, count=1000, seed=seed), Knowledge())
    assert trust(knowledge, 5) == pytest.approx(ACCURACIES, abs=0.06)


def test_learned_trust_answers_better_than_none_and_its_veracity_is_a_probability():
    knowledge, items = em.fit(planted(ACCURACIES), Knowledge()), planted(ACCURACIES, seed=1, count=1000)
    achieved = accuracy(items, knowledge)
    assert achieved > accuracy(items, Knowledge())
    promised = [fused.veracity[fused.accepted[0]] for fused in em.fuse(items, knowledge)]
    assert sum(promised) / len(promised) == pytest.approx(achieved, abs=0.12)


def test_trust_is_refined_per_relation():
    items = planted([0.95, 0.8, 0.8, 0.8], relation="year") + planted(
        [0.3, 0.8, 0.8, 0.8], seed=1, relation="city"
    )
    knowledge = em.fit(items, Knowledge())
    assert [trust(knowledge, 1, r)[0] for r in ("year", "city")] == pytest.approx([0.95, 0.3], abs=0.06)


def test_a_few_lucky_claims_do_not_make_a_source_certain():
    few, many = (trust(em.fit(planted([1, 1, 1], count=count), Knowledge()), 1)[0] for count in (2, 200))
    assert few < 0.9 < 0.98 < many


def test_a_source_that_swaps_two_labels_is_read_the_other_way_round():
    rng, labels = random.Random(0), ("cat", "dog", "fox")
    swapped = {"cat": "dog", "dog": "cat", "fox": "fox"}
    truths = rng.choices(labels, k=600)
    items = [
        item([swapped[t], *(t if rng.random() < 0.7 else rng.choice(labels) for _ in range(4))])
        for t in truths
    ]
    knowledge = em.fit(items, Knowledge(domains={"r": labels}))
    question = item(["dog", "fox", "cat", "dog"])
    assert [question.values[em.fuse([question], k)[0].accepted[0]] for k in (Knowledge(), knowledge)] == [
        "dog",
        "cat",
    ]


def test_two_true_values_do_not_compete_and_a_lone_addition_loses():
    reports = [
        Report(source, values) for source, values in enumerate([(0, 1), (0, 1), (0, 1), (0,), (0, 1, 2)])
    ]
    [fused] = em.fuse([Item("author", ("a", "b", "c"), tuple(reports), multi_valued=True)], Knowledge())
    assert fused.accepted == (0, 1)
    assert fused.veracity[2] < 0.5 < 0.9 < fused.veracity[1]


def test_an_item_gets_the_same_answer_alone_as_in_a_batch():
    items = planted(ACCURACIES, copiers=[3], count=60)
    knowledge = em.fit(items, Knowledge())
    assert em.fuse(items, knowledge) == [em.fuse([each], knowledge)[0] for each in items]


def test_no_items_and_unchecked_claims_teach_nothing():
    assert em.fuse([], Knowledge()) == []
    assert not em.fit([], Knowledge()).tally
    assert not [key for key in em.count([item([TRUE])], Knowledge()) if key[0] == "right"]
