"""Items generated from sources whose behaviour is known."""

import random

from kgfusion.fusion import em
from kgfusion.fusion.claims import Item, Report

TRUE = "true"


def item(said, relation="r"):
    """Takes each source's value."""
    values = tuple(dict.fromkeys(said))
    return Item(relation, values, tuple(Report(source, (values.index(v),)) for source, v in enumerate(said)))


def planted(accuracies, copiers=(), count=400, seed=0, relation="r"):
    """A source for each accuracy, and then one for each source in `copiers`, repeating what that says."""
    rng, items = random.Random(seed), []
    for number in range(count):
        said = [f"{number} {TRUE if rng.random() < a else rng.randrange(10)}" for a in accuracies]
        items.append(item(said + [said[original] for original in copiers], relation))
    return items


def accuracy(items, knowledge):
    fused = em.fuse(items, knowledge)
    return sum(i.values[f.accepted[0]].endswith(TRUE) for i, f in zip(items, fused, strict=True)) / len(items)
