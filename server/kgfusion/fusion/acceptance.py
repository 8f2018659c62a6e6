"""Which values a comparison method takes as true, given how it ranks them."""

from collections.abc import Sequence

from kgfusion.fusion.claims import Item


def accept(item: Item, scores: Sequence[float], floor: float) -> tuple[int, ...]:
    """The best value, and if several can be true, all that reach the floor. Ties go to the first."""
    ranked = sorted(range(len(scores)), key=lambda value: -scores[value])
    others = [value for value in ranked[1:] if item.multi_valued and scores[value] >= floor]
    return (*ranked[:1], *others)
