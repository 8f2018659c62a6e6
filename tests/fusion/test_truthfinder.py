from dataclasses import replace

import pytest

from kgfusion.fusion import truthfinder
from kgfusion.fusion.claims import Fused, Item, Report

ITEM = Item("height", ("a", "b"), (Report(0, (0,)), Report(1, (0, 1))))


def test_one_iteration_by_hand() -> None:
    # The scores are ln 10 + ln 2 and ln 2, so the odds are 20^0.3 = 2.4565 and 2^0.3 = 1.2311.
    fused = truthfinder.fuse(ITEM, (0.9, 0.5), max_iterations=1)
    assert fused.veracity == pytest.approx((0.7107, 0.5518), abs=1e-4)
    assert fused.trust == pytest.approx((0.7107, 0.6312), abs=1e-4)
    assert fused.accepted == (0,)


def test_implication_runs_from_the_claimed_value_to_the_implied_one() -> None:
    # b gains 0.5 * 0.8 * ln 20, so its odds are (2 * 20^0.4)^0.3 = 1.7637.
    fused = truthfinder.fuse(replace(ITEM, support={(0, 1): 0.8}), (0.9, 0.5), max_iterations=1)
    assert fused.veracity == pytest.approx((0.7107, 0.6382), abs=1e-4)


def test_well_attested_values_are_accepted_together() -> None:
    reports = (*(Report(source, (0, 1)) for source in range(3)), Report(3, (2,)))
    item = Item("author", ("a", "b", "c"), reports, multi_valued=True)
    assert truthfinder.fuse(item, [1.0] * 4).accepted == (0, 1)


def test_no_claims_give_no_scores() -> None:
    assert truthfinder.fuse(Item("year", (), ()), ()) == Fused((), (), (), ())
