"""The fusion methods that a question can choose."""

from collections.abc import Callable, Sequence
from functools import partial

from kgfusion.fusion import em, paper, truthfinder, vote
from kgfusion.fusion.claims import Fused, Item
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.trust import Trust

Method = Callable[[Sequence[Item], Knowledge], list[Fused]]

DEFAULT_METHOD = "em"


def _one_by_one(
    fuse: Callable[[Item, Sequence[float]], Fused], items: Sequence[Item], knowledge: Knowledge
) -> list[Fused]:
    """Runs a comparison method, giving it each source's learned trustworthiness as its history."""
    sources = ([report.source for report in item.reports] for item in items)
    return [
        fuse(item, Trust(ids, [item.relation] * len(ids), knowledge).overall().tolist())
        for item, ids in zip(items, sources, strict=True)
    ]


METHODS: dict[str, Method] = {
    DEFAULT_METHOD: em.fuse,
    "paper": partial(_one_by_one, paper.fuse),
    "truthfinder": partial(_one_by_one, truthfinder.fuse),
    "vote": partial(_one_by_one, vote.fuse),
}
