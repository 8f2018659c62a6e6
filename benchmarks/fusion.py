"""Accuracy, load time, latency and memory on the fusion tasks, beside a plain baseline.

Load time runs from the start of the process. Every pass starts from a fresh copy of the loaded store:
accuracy is that of `kgfusion ask --batch`, and latency that of single questions over gRPC, each asked once.
The baseline has no network in its latency, and is given the setting that scores best on the task's own
answers.
"""

import argparse
import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.fusion_tasks import Question, base_task, find_tasks, read_questions, write_questions
from benchmarks.harness import KGFUSION, Process, median_and_p99_ms, score, serving, time_each
from benchmarks.table import print_table

HEADER = ("task", "system", "figure", "calibration", "load s", "load MB", "median ms", "p99 ms", "serving MB")
# A task's scores hold exactly one of these.
MAIN_FIGURES = ("f1", "accuracy", "false_answers")
# Names nothing, so that it loads the model without warming any cache that a real question would use.
WARM_UP = ("an entity that no source has", "a relation that no source has")


class Options(NamedTuple):
    """What to measure."""

    scorer: Path
    methods: Sequence[str]
    reverse: bool


class Measurement(NamedTuple):
    """One system on one task."""

    task: str
    system: str
    figures: dict[str, float]
    load_seconds: float
    load_megabytes: float | None
    question_seconds: Sequence[float]
    megabytes: float

    def cells(self) -> list[str]:
        name = _main_figure(self.figures)
        calibration = self.figures.get("calibration_error")
        return [
            self.task,
            self.system,
            f"{name} {self.figures[name]:.3f}",
            "" if calibration is None else f"{calibration:.3f}",
            f"{self.load_seconds:.1f}",
            "" if self.load_megabytes is None else f"{self.load_megabytes:.0f}",
            *(f"{ms:.2f}" for ms in median_and_p99_ms(self.question_seconds)),
            f"{self.megabytes:.0f}",
        ]


def measure_product(base: Path, tasks: Sequence[Path], options: Options, work: Path) -> Iterator[Measurement]:
    """Each method on each of the tasks that ask about the sources of `base`."""
    store, answers = work / "store", work / "answers.jsonl"
    with Process(KGFUSION, "add", base / "sources", "--store", store) as loading:
        pass
    load = loading.seconds(), loading.peak_megabytes
    for task in tasks:
        for method in options.methods:
            for step in (1, -1) if options.reverse else (1,):
                questions = read_questions(task)[::step]
                answers.write_text("".join(_ask_batch(store, questions, method)[::step]), "utf-8")
                figures = score(options.scorer, "fusion", task, answers)
                system = " ".join(filter(None, ["kgfusion", method, "reversed" if step < 0 else ""]))
                yield Measurement(task.name, system, figures, *load, *_ask_singly(store, questions, method))


def measure_baseline(base: Path, tasks: Sequence[Path], scorer: Path, work: Path) -> Iterator[Measurement]:
    """The baseline at its best setting for `base`, so that no variant is won by answering nothing."""
    out = work / "baseline"
    with Process(
        sys.executable, "-m", "benchmarks.baseline", base / "sources", out, *{base, *tasks}
    ) as baseline:
        baseline.next_line()
        load_seconds = baseline.seconds()

    def merit(answers: Path) -> float:
        figures = score(scorer, "fusion", base, answers)
        return figures[_main_figure(figures)]

    best = max(sorted((out / base.name).glob("*.jsonl"), reverse=True), key=merit)
    for task in tasks:
        answers = out / task.name / best.name
        figures = score(scorer, "fusion", task, answers)
        seconds = json.loads(answers.with_suffix(".json").read_text())
        system = f"baseline ({best.stem})"
        yield Measurement(task.name, system, figures, load_seconds, None, seconds, baseline.peak_megabytes)


def _ask_batch(store: Path, questions: Sequence[Question], method: str) -> list[str]:
    with _copy_of(store) as copy:
        batch = copy.with_name("questions.csv")
        write_questions(questions, batch)
        with Process(
            KGFUSION, "ask", "--batch", batch, "--json", "--method", method, "--store", copy
        ) as asking:
            return asking.output.readlines()


def _ask_singly(store: Path, questions: Sequence[Question], method: str) -> tuple[list[float], float]:
    """The seconds that each question takes, and the server's peak memory."""
    with _copy_of(store) as copy, serving(copy) as (client, server):
        client.ask(*WARM_UP, learn=False)
        seconds = time_each(lambda question: client.ask(*question, method=method), questions)
    return seconds, server.peak_megabytes


@contextmanager
def _copy_of(store: Path) -> Iterator[Path]:
    """Questions teach a store, and no pass may gain from an earlier one."""
    with TemporaryDirectory() as folder:
        yield Path(shutil.copytree(store, Path(folder, "store")))


def _main_figure(figures: dict[str, float]) -> str:
    return next(name for name in MAIN_FIGURES if name in figures)


def _parse_arguments() -> tuple[list[Path], Options, bool]:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fusion", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="holds fusion/TASK/questions.csv")
    parser.add_argument("--tasks", nargs="+", metavar="TASK", help="default: all")
    parser.add_argument("--methods", nargs="+", metavar="METHOD", default=[""], help="default: the product's")
    parser.add_argument("--reverse", action="store_true", help="also ask the questions in reverse order")
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--scorer", type=Path, help="default: score.py beside DATA_FOLDER")
    arguments = parser.parse_args()

    data = arguments.data.resolve()
    tasks = {task.name: task for task in find_tasks(data)}
    if not tasks:
        parser.error(f"there is no fusion/TASK/questions.csv in {data}")
    if unknown := set(arguments.tasks or ()) - set(tasks):
        parser.error(f"no task is named {', '.join(sorted(unknown))}: choose from {', '.join(tasks)}")
    scorer = arguments.scorer or data.with_name("score.py")
    if not scorer.is_file():
        parser.error(f"there is no {scorer}: give the scoring script with --scorer")
    chosen = [tasks[name] for name in arguments.tasks or tasks]
    return chosen, Options(scorer, arguments.methods, arguments.reverse), not arguments.no_baseline


def main() -> None:
    tasks, options, with_baseline = _parse_arguments()
    by_base = defaultdict(list)
    for task in tasks:
        by_base[base_task(task)].append(task)
    measurements: list[Measurement] = []
    try:
        for base, sharing in by_base.items():
            print(f"measuring {', '.join(task.name for task in sharing)}", file=sys.stderr)
            with TemporaryDirectory() as work:
                measurements += measure_product(base, sharing, options, Path(work))
                if with_baseline:
                    measurements += measure_baseline(base, sharing, options.scorer, Path(work))
    finally:  # A late failure must not lose the figures of a long run.
        print_table(HEADER, [row.cells() for row in sorted(measurements, key=lambda row: row.task)])


if __name__ == "__main__":
    main()
