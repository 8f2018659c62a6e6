"""The fusion tasks in a data folder, and the files that questions are read from and written to."""

import csv
from collections.abc import Iterable
from pathlib import Path

Question = tuple[str, str]


def find_tasks(data: Path) -> list[Path]:
    return sorted(questions.parent for questions in data.glob("fusion/*/questions.csv"))


def base_task(task: Path) -> Path:
    """The task whose sources this one asks about: itself, or `x` for an `x-variant` that has none."""
    return task if (task / "sources").is_dir() else task.with_name(task.name.rpartition("-")[0])


def read_questions(task: Path) -> list[Question]:
    with (task / "questions.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(row["entity"], row["relation"]) for row in csv.DictReader(file)]


def write_questions(questions: Iterable[Question], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("entity", "relation"), *questions])
