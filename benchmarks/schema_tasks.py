"""The schema matching tasks of a data folder, each with its matcher."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kgfusion.builders.schemas.formats import read_schema
from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
from kgfusion.schema_matching.cache import Cache
from kgfusion.schema_matching.matcher import Matcher, Settings


@dataclass(frozen=True, eq=False)
class Task:
    folder: Path
    cache: Cache
    matcher: Matcher
    gold: NDArray[np.bool_]
    """By source and target column."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def mapped(self) -> NDArray[np.bool_]:
        return self.gold.any(1)

    def shares_schema_with(self, other: "Task") -> bool:
        """Tasks are named SOURCE-TARGET, and versions of one schema differ by a digit."""
        mine, theirs = ({part.rstrip("0123456789") for part in t.name.split("-")} for t in (self, other))
        return bool(mine & theirs)


@cache
def mismatched(one: Task, other: Task) -> Task:
    """One task's source and another's target, taken to have nothing in common."""
    matcher = Matcher(
        one.matcher.source.schema, other.matcher.target.schema, one.cache, Settings(), lambda: None
    )
    return Task(one.folder, one.cache, matcher, np.zeros(matcher.shape, np.bool_))


@contextmanager
def configured(tasks: Sequence[Task], settings: Settings) -> Iterator[None]:
    """Other settings for a while, without working the features out again."""
    for task in tasks:
        task.matcher.settings = settings
    try:
        yield
    finally:
        for task in tasks:
            task.matcher.settings = Settings()


def load_tasks(data: Path, cache_folder: Path) -> list[Task]:
    vectors = Cache(load_encoder(DEFAULT_MODEL), cache_folder)
    return [_load(gold.parent, vectors) for gold in sorted(data.glob("schema/*/gold.csv"))]


def _load(folder: Path, vectors: Cache) -> Task:
    source, target = (read_schema(folder / name, name) for name in ("source.csv", "target.csv"))
    rows, columns = ({c.name: at for at, c in enumerate(side.columns)} for side in (source, target))
    gold = np.zeros((len(rows), len(columns)), np.bool_)
    with (folder / "gold.csv").open(encoding="utf-8-sig", newline="") as file:
        for pair in csv.DictReader(file):
            row = rows[pair["source_table"], pair["source_column"]]
            gold[row, columns[pair["target_table"], pair["target_column"]]] = True
    return Task(folder, vectors, Matcher(source, target, vectors, Settings(), lambda: None), gold)
