"""What the default method knows before it sees a question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kgfusion.fusion.tally import Tally

Dependence = Mapping[int, Mapping[int, float]]
"""For two sources, the share of their errors that they have in common. Symmetric."""
Copying = Mapping[str, Dependence]
"""For each relation that has shown enough of its own, and under `ANY_RELATION` for all together."""
ANY_RELATION = ""


class Standing(NamedTuple):
    """What is known of a source before any of its claims is checked."""

    claims: int = 0
    completeness: float = 1.0
    prior: float | None = None


@dataclass(frozen=True, slots=True)
class Knowledge:
    standing: Mapping[int, Standing] = field(default_factory=dict)
    tally: Tally = field(default_factory=dict)
    copying: Copying = field(default_factory=dict)
    domains: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The keys of all the values, for each relation that has only a few."""
