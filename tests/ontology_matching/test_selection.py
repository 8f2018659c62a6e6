"""Which candidates become matches."""

import numpy as np
import pytest

from kgfusion.builders.ontologies.model import Concept, Predicate
from kgfusion.ontology_matching.hierarchy import Hierarchy
from kgfusion.ontology_matching.selection import contradicted, select
from kgfusion.ontology_matching.similarities import Pairs

EXACT, BROAD, NARROW = Predicate.EXACT, Predicate.BROAD, Predicate.NARROW

LINE = Hierarchy(
    [Concept("top", ""), Concept("under", "", parents=(0,)), Concept("apart", "", disjoint=(0,))]
)


def test_a_concept_gets_none_one_or_several():
    pairs = Pairs(np.array([0, 0, 1, 2]), np.array([0, 1, 0, 2]), {})
    chances = np.array([0.5, 0.4, 0.45, 0.1])
    assert list(select(pairs, chances, (), one_to_one=False)) == [(0, 0), (1, 0), (0, 1)]
    assert list(select(pairs, chances, (), one_to_one=True)) == [(0, 0)]
    assert list(select(pairs, chances, [(3, 0)], one_to_one=True)) == [(0, 1)]


@pytest.mark.parametrize(
    ("strong", "weak", "conflict"),
    [
        ((0, 0, EXACT), (1, 1, EXACT), False),
        ((0, 0, EXACT), (1, 0, BROAD), False),
        ((0, 1, EXACT), (1, 0, EXACT), True),
        ((0, 1, EXACT), (1, 0, BROAD), False),
        ((1, 0, NARROW), (0, 1, BROAD), True),
        ((0, 0, BROAD), (1, 2, BROAD), True),
        ((2, 1, EXACT), (0, 0, EXACT), True),
    ],
)
def test_the_weaker_of_two_contradicting_matches_goes(strong, weak, conflict):
    types = {strong[:2]: strong[2], weak[:2]: weak[2]}
    assert contradicted(LINE, LINE, types, {strong[:2]: 0.9, weak[:2]: 0.5}) == (
        {weak[:2]} if conflict else set()
    )


def test_a_cycle_in_a_hierarchy_ends():
    assert Hierarchy([Concept("a", "", parents=(1,)), Concept("b", "", parents=(0,))]).ancestors(0) == (1,)
