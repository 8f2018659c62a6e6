import random
from itertools import product

import pytest

from kgfusion.matching.structure import solutions


def brute_force(candidates):
    for choice in product(*(range(len(bindings)) for bindings in candidates)):
        pairs = {
            pair
            for bindings, index in zip(candidates, choice, strict=True)
            for pair in bindings[index].items()
        }
        if len(pairs) == len(dict(pairs)):
            yield choice


@pytest.mark.parametrize("seed", range(4))
def test_vf2_finds_what_brute_force_finds(seed):
    rng, solved = random.Random(seed), 0
    for _ in range(40):
        edges = {(rng.randrange(4), rng.choice("pq"), rng.randrange(4)) for _ in range(10)}
        query = [(rng.choice("abcd"), rng.choice("pq"), rng.choice("abcd")) for _ in range(rng.randint(1, 4))]
        candidates = [
            [
                {s: one, o: other}
                for one, label, other in sorted(edges)
                if label == p and (s != o or one == other)
            ]
            for s, p, o in query
        ]
        expected = list(brute_force(candidates))
        assert sorted(solutions(candidates)) == expected
        solved += bool(expected)
    assert 10 < solved < 40


def test_a_triangle_is_not_a_star_although_their_line_graphs_are_alike():
    star = [(0, 1), (0, 2), (0, 3)]
    assert not list(solutions([[{s: a, o: b} for a, b in star] for s, o in ("xy", "yz", "zx")]))
