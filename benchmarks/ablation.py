"""What each part of the default method adds: every fusion task, with one part taken out at a time.

The product has no switches for this. Each part is replaced here, in this process, and the store learns again.
"""

import argparse
import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.fusion import MAIN_FIGURES
from benchmarks.fusion_tasks import base_task, find_tasks, read_questions
from benchmarks.harness import score
from benchmarks.table import print_table
from kgfusion.fusion.tally import Counts, Key, Tally
from kgfusion.ingestion.loading import Upload
from kgfusion.query.engine import Engine
from kgfusion.query.requests import Question
from kgfusion.values.grouping import Grouping, Value
from kgfusion.values.style import Kind, Style


class _Forgetful(Counts):
    """Counts that hold a question's own claims, and nothing from a sample or an earlier question."""

    def __init__(self, keys: Sequence[Key], history: Tally, pooled: bool = False) -> None:
        super().__init__(keys, {})

    def observed(self) -> dict[Key, tuple[float, float]]:
        return {}


def _nothing(*_: object) -> dict[object, object]:
    return {}


def _as_strings(cells: Sequence[tuple[str, Style]], *_: object) -> Grouping:
    texts = {text: number for number, text in enumerate(dict.fromkeys(text for text, _ in cells))}
    values = tuple(Value(text, text, Kind.CODE) for text in texts)
    return Grouping(values, tuple((texts[text],) for text, _ in cells), {})


# The method to ask with, and what to replace.
VARIANTS = {
    "default": ("", {}),
    "no trust carried between questions": ("", {"kgfusion.fusion.trust.Counts": _Forgetful}),
    "no threshold updates": ("", {"kgfusion.learning.thresholds.tally": _nothing}),
    "no copy detection": (
        "",
        {"kgfusion.fusion.em.suspect": _nothing, "kgfusion.fusion.em.detect": _nothing},
    ),
    "no value equivalence": ("", {"kgfusion.matching.items.group": _as_strings}),
    "voting": ("vote", {}),
    "TruthFinder": ("truthfinder", {}),
    "Algorithm 1 as printed": ("paper", {}),
}


def measure(base: Path, tasks: Sequence[Path], scorer: Path, work: Path) -> dict[tuple[str, str], float]:
    figures = {}
    with Engine(work / "store") as engine:
        with engine.loading() as add:
            for file in sorted((base / "sources").iterdir()):
                add(Upload(file, file.name, str(file)), lambda *_: None)
        for name, (method, replaced) in sorted(VARIANTS.items(), key=lambda pair: bool(pair[1][1])):
            with ExitStack() as stack:
                for target, replacement in replaced.items():
                    stack.enter_context(patch(target, replacement))
                if replaced:
                    with engine.read() as view:
                        source = view.sources()[0].name
                    engine.set_prior(source, None)  # Changes nothing, and makes the store learn again.
                for task in tasks:
                    figures[name, task.name] = _figure(engine, task, method, scorer, work / "answers.jsonl")
    return figures


def _figure(engine: Engine, task: Path, method: str, scorer: Path, output: Path) -> float:
    with engine.read() as view:
        results = view.ask_many(
            [Question(*pair, method=method, learn=False) for pair in read_questions(task)]
        )
    lines = ({"answers": [{"value": a.value, "veracity": a.veracity} for a in r.answers]} for r in results)
    output.write_text("".join(f"{json.dumps(line)}\n" for line in lines), "utf-8")
    figures = score(scorer, "fusion", task, output)
    return next(figures[name] for name in MAIN_FIGURES if name in figures)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="with score.py beside it")
    data = parser.parse_args().data.resolve()
    tasks, figures = find_tasks(data), {}
    for base in dict.fromkeys(map(base_task, tasks)):
        with TemporaryDirectory() as work:
            sharing = [task for task in tasks if base_task(task) == base]
            figures |= measure(base, sharing, data.with_name("score.py"), Path(work))
    rows = [[name, *(f"{figures[name, task.name]:.3f}" for task in tasks)] for name in VARIANTS]
    print_table(["", *(task.name for task in tasks)], rows)


if __name__ == "__main__":
    main()
