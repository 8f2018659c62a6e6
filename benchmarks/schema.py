"""Schema matching: `python -m benchmarks.schema DATA_FOLDER [--studies]`.

Accuracy is of weights fitted without the scored task, so it runs the matcher as a library. Times are of the
installed program, with its shipped weights.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks import harness
from benchmarks.schema_tasks import Task, configured, load_tasks
from benchmarks.schema_user import simulate
from benchmarks.schema_weights import fit_weights, with_pair_classifier
from benchmarks.table import print_table
from kgfusion.schema_matching.cache import Matrix
from kgfusion.schema_matching.context import Labels
from kgfusion.schema_matching.learner import Weights
from kgfusion.schema_matching.mapping_files import suggestions_csv
from kgfusion.schema_matching.matcher import ALL_FEATURIZERS, DEFAULT_FEATURIZERS, Ranking, Settings
from kgfusion.schema_matching.selection import Selection
from kgfusion.schema_matching.suggestions import Presentation, Status, present
from kgfusion.v1.schemas_pb2 import MatcherSettings

TIMED_TASK = "mimic3-omop"
TIMED_ROUNDS = 20
NOISE_RATES = (0.1, 0.2, 0.3)

HeldOut = Mapping[Task, Weights]


def held_out(tasks: Sequence[Task], related: Callable[[Task, Task], bool] = lambda a, b: a is b) -> HeldOut:
    return {task: fit_weights([other for other in tasks if not related(task, other)]) for task in tasks}


def accuracy(weights: HeldOut, scorer: Path, output: Path) -> None:
    strangers = held_out(list(weights), Task.shares_schema_with)
    rows = {}
    for task, fitted in weights.items():
        output.write_bytes(
            suggestions_csv(present(task.matcher, _unlabelled(task, fitted), Presentation(5), {}))
        )
        scored = harness.score(scorer, "schema", task.folder, output)
        strictly = _top(task, _unlabelled(task, strangers[task]).scores)
        rows[task.name] = [list(scored.values()), strictly, _top(task, _cosine(task))]
    _print(["top-1/3/5, no labels", "task left out", "its schemas left out", "embedding cosine"], rows)


def effort(weights: HeldOut) -> None:
    rows = {}
    for task, fitted in weights.items():
        spent, matching = (
            simulate(task, fitted),
            present(task.matcher, _unlabelled(task, fitted), Presentation(), {}),
        )
        none = np.array([match.status is Status.UNLIKELY for match in matching.columns])
        hits = (none & ~task.mapped).sum()
        no_match = [hits / max(none.sum(), 1), hits / (~task.mapped).sum()]
        rows[task.name] = [[spent.labels], [spent.lists], no_match, [1 - task.mapped.mean()]]
    _print(
        ["per gold column", "labels", "lists", "no match: precision/recall", "share with no gold"], rows, 3
    )


def studies(weights: HeldOut) -> None:
    tasks, rows = list(weights), []

    def study(name: str, fitted: HeldOut, **how: Selection | float) -> None:
        top = np.mean([_top(task, _unlabelled(task, fitted[task]).scores) for task in tasks], axis=0)
        labels, lists, right = np.mean([simulate(task, fitted[task], **how) for task in tasks], axis=0)
        rows.append([name, _cell(top, 3), f"{labels:.3f}", f"{lists:.2f}", f"{right:.3f}"])

    study("default", weights)
    for selection in Selection:
        study(f"selection: {selection}", weights, selection=selection)
    for noise in NOISE_RATES:
        study(f"{noise:.0%} of labels wrong", weights, noise=noise)
    for name, settings in (
        ("no self-training", Settings(self_training=False)),
        ("strict types", Settings(strict_types=True)),
    ):
        with configured(tasks, settings):
            study(name, weights)
    for featurizer in DEFAULT_FEATURIZERS:
        with configured(tasks, Settings(tuple(name for name in DEFAULT_FEATURIZERS if name != featurizer))):
            study(f"without {featurizer}, refitted", held_out(tasks))
    with configured(tasks, Settings(ALL_FEATURIZERS)):
        for task in tasks:  # Each shortlist comes from weights that have not seen its task.
            task.matcher.train(weights[task], lambda: None)
    read = {t: with_pair_classifier([other for other in tasks if other is not t], weights[t]) for t in tasks}
    with configured(tasks, Settings(ALL_FEATURIZERS)):
        study("with bert", read)
    print_table(["mean of the tasks", "top-1/3/5", "labels", "lists", "right at the end"], rows)
    print()


def times(task: Task, scratch: Path) -> None:
    files = task.folder / "source.csv", task.folder / "target.csv"
    command = ("match-schema", *files, "--store", scratch / "cold", "-o", scratch / "timed.csv")
    with harness.Process(harness.KGFUSION, *command) as process:
        process.next_line()
        rows = [["match-schema, nothing cached", f"{process.seconds():.1f}"]]
    for name, added in (("review", []), ("review with bert, while it is pre-trained", ["bert"])):
        first, rounds = _timed_review(task, scratch / name, MatcherSettings(with_featurizers=added))
        rows.append([f"{name}: first suggestions", f"{first:.1f}"])
        rows.append([f"{name}: a round, median/worst", _cell([statistics.median(rounds), max(rounds)], 2)])
    print_table([task.name, "seconds"], rows)


def _timed_review(task: Task, store: Path, settings: MatcherSettings) -> tuple[float, list[float]]:
    files = task.folder / "source.csv", task.folder / "target.csv"
    source, target = task.matcher.source.schema.columns, task.matcher.target.schema.columns
    gold = [(source[row].name, target[column].name) for row, column in np.argwhere(task.gold)]
    with harness.serving(store) as (client, _):
        (first,) = harness.time_each(
            lambda name: client.open_review(name, *files, settings=settings), ["timed"]
        )
        spread = gold[:: max(len(gold) // TIMED_ROUNDS, 1)]
        return first, harness.time_each(lambda pair: client.label_column("timed", *pair), spread)


def _unlabelled(task: Task, weights: Weights) -> Ranking:
    return task.matcher.rank(Labels.none(task.matcher.shape), weights)


def _cosine(task: Task) -> Matrix:
    source, target = (
        task.cache.vectors(
            [f"{' '.join(c.name)} {c.description}".replace("_", " ") for c in side.schema.columns]
        )
        for side in (task.matcher.source, task.matcher.target)
    )
    return source @ target.T


def _top(task: Task, scores: Matrix) -> list[float]:
    right = np.take_along_axis(task.gold, np.argsort(-scores, axis=1, kind="stable"), 1)[task.mapped]
    return [right[:, :k].any(1).mean() for k in (1, 3, 5)]


def _cell(figures: Iterable[float], digits: int) -> str:
    return "/".join(f"{figure:.{digits}f}" for figure in figures)


def _print(header: Sequence[str], rows: Mapping[str, Sequence[Sequence[float]]], digits: int = 2) -> None:
    means = [np.mean(cells, axis=0) for cells in zip(*rows.values(), strict=True)]
    print_table(
        header,
        [[name, *(_cell(c, digits) for c in cells)] for name, cells in (*rows.items(), ("mean", means))],
    )
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds schema/, with score.py beside it")
    parser.add_argument(
        "--studies", action="store_true", help="also selection, noise and each featurizer: minutes"
    )
    parser.add_argument(
        "--cache", type=Path, help="a folder to keep vectors in between runs; never used for times"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tasks = load_tasks(arguments.data, arguments.cache or scratch / "vectors")
        weights = held_out(tasks)
        accuracy(weights, arguments.data.resolve().parent / "score.py", scratch / "matches.csv")
        effort(weights)
        if arguments.studies:
            studies(weights)
        for task in tasks:
            if task.name == TIMED_TASK:
                times(task, scratch)


if __name__ == "__main__":
    main()
