"""Ontology matching and refinement on the public tasks, beside the simplest method of each kind.

    python -m benchmarks.ontology DATA_FOLDER [--paper]

A default method starts from an empty store, so its time includes embedding. The others reuse the vectors.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.harness import KGFUSION, Process, score
from benchmarks.table import print_table

TAXONOMIES = ("furniture", "groceries", "literature")

RUNS = (
    ("esco-onet", "match-ontology", True),
    ("esco-onet", "match-ontology", False),
    ("anatomy", "match-ontology", False),
    ("esco-onet", "refine", True),
    *((task, "refine", False) for task in TAXONOMIES),
)
"""The task, the command, and whether it is given the known mapping."""

METHODS = {
    "match-ontology": ("--matcher", "ontology", ("ranker", "embedding", "match-bert")),
    "refine": ("--refiner", "refine", ("classifier", "stroma", "taser")),
}
"""For each command: its option, its kind of score, and its default, baseline and cross-encoder."""


def measure(task: Path, command: str, known: bool, method: str, folder: Path) -> list[str]:
    option, kind, _ = METHODS[command]
    output = folder / "mapping.tsv"
    arguments: list[str | Path] = [next(task.glob(f"{side}.*")) for side in ("source", "target")]
    if command == "refine":
        arguments.append(task / "pairs.tsv")
    elif (task / "new.txt").exists():
        arguments += ["--only", task / "new.txt"]
    if known:
        arguments += ["--known", task / "known.tsv"]
    with Process(KGFUSION, command, *arguments, option, method, "-o", output, "--store", folder) as run:
        pass
    seconds = run.seconds()
    figures = score(task.parents[2] / "score.py", kind, task, output)
    f1 = figures.get("f1", figures.get("macro_f1"))
    return [task.name, command, "yes" if known else "no", method, f"{f1:.3f}", f"{seconds:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--paper", action="store_true", help="also train Match-BERT and TaSeR, for minutes each"
    )
    given = parser.parse_args()
    rows = []
    for task, command, known in RUNS:
        with tempfile.TemporaryDirectory() as folder:
            for method in METHODS[command][2][: 3 if given.paper else 2]:
                rows.append(
                    measure(given.data.resolve() / "ontology" / task, command, known, method, Path(folder))
                )
    print_table(("task", "command", "known", "method", "F1", "seconds"), rows)


if __name__ == "__main__":
    main()
