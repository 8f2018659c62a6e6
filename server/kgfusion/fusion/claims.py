"""The input and output of every fusion method."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Report(NamedTuple):
    """All that one source says in answer to one question."""

    source: int
    values: tuple[int, ...]
    """Indices into the item's values, ascending and never empty."""
    match: float = 1.0
    """The match score: how sure it is that the source speaks of the entity and relation asked for."""


@dataclass(frozen=True, slots=True)
class Item:
    """The claims on one relation of one entity, with spellings merged and lists split."""

    relation: str
    values: tuple[str, ...]
    """A key for each distinct value, the same from item to item."""
    reports: tuple[Report, ...]
    multi_valued: bool = False
    support: Mapping[tuple[int, int], float] = field(default_factory=dict)
    """(claimed, true) -> how far, from 0 to 1, claiming the first bears out the second."""
    truth: tuple[int, ...] | None = None
    """The true values, where a user has given them."""


@dataclass(frozen=True, slots=True)
class Fused:
    """What a method makes of an item."""

    veracity: tuple[float, ...]
    """For each of the item's values."""
    accepted: tuple[int, ...]
    """The values taken as true, best first."""
    trust: tuple[float, ...]
    """For each report, its source's trustworthiness."""
    independence: tuple[float, ...]
    """For each report, the share of a full vote that it had."""
