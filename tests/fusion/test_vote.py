from dataclasses import replace

from kgfusion.fusion import vote
from kgfusion.fusion.claims import Fused, Item, Report

ITEM = Item(
    "author", ("a", "b", "c"), (Report(0, (0, 1)), Report(1, (1,)), Report(2, (0, 1)), Report(3, (2,)))
)
TRUST = (0.1, 0.1, 0.1, 0.99)


def test_the_commonest_value_wins_whatever_the_trust() -> None:
    assert vote.fuse(ITEM, TRUST) == Fused((0.5, 0.75, 0.25), (1,), TRUST, (1, 1, 1, 1))


def test_each_value_with_half_the_votes_is_accepted_where_several_can_be_true() -> None:
    assert vote.fuse(replace(ITEM, multi_valued=True), TRUST).accepted == (1, 0)


def test_a_tie_goes_to_the_first_value() -> None:
    assert vote.fuse(Item("year", ("a", "b"), (Report(0, (1,)), Report(1, (0,)))), (0.5, 0.5)).accepted == (
        0,
    )


def test_no_claims_give_no_votes() -> None:
    assert vote.fuse(Item("year", (), ()), ()) == Fused((), (), (), ())
