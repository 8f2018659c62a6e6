"""The schema matching tasks of a data folder, each with its matcher."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kgfusion.builders.schemas.formats import read_schema
from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
from kgfusion.schema_matching.cache import Cache
from kgfusion.schema_matching.matcher import Matcher, Settings


@dataclass(frozen=True)
class Task:
    folder: Path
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


def load_tasks(data: Path, cache_folder: Path) -> list[Task]:
    cache = Cache(load_encoder(DEFAULT_MODEL), cache_folder)
    return [_load(gold.parent, cache) for gold in sorted(data.glob("schema/*/gold.csv"))]


def _load(folder: Path, cache: Cache) -> Task:
    source, target = (read_schema(folder / name, name) for name in ("source.csv", "target.csv"))
    rows, columns = ({c.name: at for at, c in enumerate(side.columns)} for side in (source, target))
    gold = np.zeros((len(rows), len(columns)), np.bool_)
    with (folder / "gold.csv").open(encoding="utf-8-sig", newline="") as file:
        for pair in csv.DictReader(file):
            row = rows[pair["source_table"], pair["source_column"]]
            gold[row, columns[pair["target_table"], pair["target_column"]]] = True
    return Task(folder, Matcher(source, target, cache, Settings(), lambda: None), gold)
