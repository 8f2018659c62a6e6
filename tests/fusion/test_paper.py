import math

import pytest

from kgfusion.fusion import paper
from kgfusion.fusion.claims import Fused, Item, Report

ITEM = Item("year", ("a", "b"), (Report(0, (0,), match=0.6), Report(1, (1,), match=0.4)))


def test_one_iteration_by_hand() -> None:
    # Eq. 7: Pr(D0|a) = Pr(D0|b) = 40.6/51. Pr(D1|a) = 30/51 and Pr(D1|b) = 30.4/51.
    # Eq. 6: Pr(D0) = 40.6/51 and Pr(D1) = (0.6 * 30 + 0.4 * 30.4)/51.
    first, second = 40.6 / 51, 30.16 / 51
    # Eq. 3 and 4.
    a = first**first * ((1 - second) * second / (30 / 51)) ** (30 / 51)
    b = (1 - first) ** first * (second * second / (30.4 / 51)) ** (30.4 / 51)
    # Eq. 5, with one vote each and z = 0.5.
    share = (1 - a) ** -2 / ((1 - a) ** -2 + (1 - b) ** -2)

    fused = paper.fuse(ITEM, (0.8, 0.6), max_iterations=1)
    assert fused.trust == pytest.approx((first, second))
    assert fused.veracity == pytest.approx((share, 1 - share))
    assert fused.accepted == (0,)


def test_a_longer_history_holds_trust_steadier() -> None:
    assert paper.fuse(ITEM, (0.8, 0.6), history=(10**6, 10**6)).trust == pytest.approx((0.8, 0.6), abs=1e-5)


def test_the_gradient_by_hand() -> None:
    # The source's values are no less likely than the three values once, once and twice.
    assert paper.threshold_gradient((0.5, 0.3, 0.2), (0, 2), 50) == pytest.approx(2 + (0.5 + 0.3 + 0.4) / 52)


def test_a_threshold_falls_as_trust_rises_and_rises_as_it_falls() -> None:
    fused = Fused((0.7, 0.3), (0,), (0.81, 0.59), (1, 1))
    rose, fell = paper.carry(ITEM, fused, [paper.SourceState(0.8, 0.9), paper.SourceState(0.6, 0.9)])
    assert rose == pytest.approx((0.81, 0.9 - 3e-5 * (1 + 1 / 51), 51), abs=1e-12)
    assert fell == pytest.approx((0.59, 0.9 + 3e-5 * (1 + 0.3 / 51), 51), abs=1e-12)


def test_two_true_values_split_the_softmax() -> None:
    item = Item("author", ("a", "b"), (Report(0, (0, 1)), Report(1, (0, 1))), multi_valued=True)
    fused = paper.fuse(item, (0.9, 0.9))
    assert (fused.veracity, fused.accepted) == ((0.5, 0.5), (0, 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("trust", [0.0, 0.5, 1.0])
def test_many_sources_and_extreme_trust_stay_finite(trust: float) -> None:
    item = Item("year", ("a", "b", "c"), tuple(Report(source, (source % 3,)) for source in range(2000)))
    fused = paper.fuse(item, [trust] * 2000)
    assert sum(fused.veracity) == pytest.approx(1)
    assert all(map(math.isfinite, fused.trust))


def test_no_claims_change_nothing() -> None:
    item = Item("year", (), ())
    assert paper.fuse(item, ()) == Fused((), (), (), ())
    assert paper.carry(item, paper.fuse(item, ()), []) == []
