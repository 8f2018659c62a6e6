"""Counts and lists in words."""

from collections.abc import Sequence

NAMES_IN_A_LINE = 4
"""More would wrap in a terminal."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str], limit: int = NAMES_IN_A_LINE) -> str:
    shown = ", ".join(names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"
