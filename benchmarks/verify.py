"""Measures verification over gRPC: `python -m benchmarks.verify DATA_FOLDER`.

Sentences are checked beside a baseline of retrieval and natural language inference. Tables are built from the
true directors of films, with a third of them swapped.
"""

import argparse
import csv
import json
import random
import runpy
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import median_and_p99_ms, serving, time_each
from benchmarks.table import print_table
from kgfusion.client import Client
from kgfusion.client.verification import table
from kgfusion.v1.verification_pb2 import Verdict

NLI_MODEL, RETRIEVED = "cross-encoder/nli-deberta-v3-xsmall", 8
# Each shuffle of the films gives three tables, in one of which each film is swapped.
PARTS, SHUFFLES = 3, 4
HALVES = {"all": slice(None), "even lines (tuned on)": slice(0, None, 2), "odd lines": slice(1, None, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-baseline", action="store_true", help="skip retrieval and NLI, the slowest part")
    parser.add_argument("--movie-store", type=Path, help="a store that already holds the movie sources")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        task = arguments.data / "verify" / "webnlg"
        with serving(Path(folder, "webnlg")) as (client, _):
            client.add(task / "sources")
            checkers = {"kgfusion": lambda text: _name(client.verify(text).verdict)}
            if not arguments.no_baseline:
                checkers["retrieval and NLI"] = _baseline(task / "sources" / "facts.csv")
            _sentences(task, checkers, runpy.run_path(arguments.data.parent / "score.py")["macro_f1"])
        task = arguments.data / "fusion" / "movie"
        with serving(arguments.movie_store or Path(folder, "movie")) as (client, _):
            if not arguments.movie_store:
                client.add(task / "sources")
            _tables(client, task)


def _name(verdict: Verdict.ValueType) -> str:
    return Verdict.Name(verdict).removeprefix("VERDICT_")


def _sentences(task: Path, checkers: dict[str, Callable[[str], str]], macro_f1: Callable[..., float]) -> None:
    texts = [json.loads(line)["text"] for line in (task / "statements.jsonl").read_text("utf-8").splitlines()]
    truth, rows = json.loads((task / "truth.json").read_text()), []
    for name, check in checkers.items():
        verdicts: list[str] = []
        seconds = time_each(lambda text: verdicts.append(check(text)), texts)  # noqa: B023
        for half, lines in HALVES.items():
            got, wanted = verdicts[lines], truth[lines]
            passed = [g == "SUPPORTED" for g, w in zip(got, wanted, strict=True) if w != "SUPPORTED"]
            figures = macro_f1(got, wanted), statistics.mean(passed)
            times = median_and_p99_ms(seconds[lines])
            rows.append([name, half, *(f"{f:.3f}" for f in figures), *(f"{ms:.0f}" for ms in times)])
    print_table(["checker", "statements", "macro-F1", "wrongly supported", "median ms", "p99 ms"], rows)


def _baseline(facts_file: Path) -> Callable[[str], str]:
    """The nearest facts are the premise, and the statement is the hypothesis."""
    from sentence_transformers import CrossEncoder

    from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
    from kgfusion.matching.relation_keys import relation_key

    with facts_file.open(encoding="utf-8", newline="") as file:
        facts = [f"{s} {relation_key(p)} {o}." for s, p, o in list(csv.reader(file))[1:]]
    encoder, model = load_encoder(DEFAULT_MODEL), CrossEncoder(NLI_MODEL)
    vectors = encoder.encode(facts)

    def check(text: str) -> str:
        nearest = (vectors @ encoder.encode([text])[0]).argsort()[::-1][:RETRIEVED]
        scores = model.predict([(" ".join(facts[n] for n in nearest), text)], show_progress_bar=False)
        return ("REFUTED", "SUPPORTED", "UNKNOWN")[scores[0].argmax()]

    return check


def _tables(client: Client, task: Path) -> None:
    with (task / "questions.csv").open(encoding="utf-8", newline="") as file:
        titles = [row["entity"] for row in csv.DictReader(file)]
    directors = dict(zip(titles, json.loads((task / "truth.json").read_text())["answers"], strict=True))
    started = time.perf_counter()
    client.verify(table([{"title": titles[-1], "director": "Nobody"}]))
    warming, started = time.perf_counter() - started, time.perf_counter()
    client.verify(table([{"title": title, "director": directors[title]} for title in titles[:100]]))
    seconds = time.perf_counter() - started

    covered = {title: bool(client.ask(title, "director", learn=False).answers) for title in titles}
    firsts = {title: names[:1] for title, names in directors.items()}
    rows = [
        [layout, *row]
        for layout, truth in (("every director", directors), ("first director", firsts))
        for row in _swapped_rows(client, truth, covered)
    ]
    print()
    print_table(["a cell holds", "cells", "films", "count", "SUPPORTED", "REFUTED", "UNKNOWN"], rows)
    print(f"\nA table of 100 cells: {seconds:.2f} s, after {warming:.2f} s for the server's first request.")


def _swapped_rows(
    client: Client, directors: dict[str, list[str]], covered: dict[str, bool]
) -> list[list[str]]:
    verdicts: dict[tuple[bool, bool], list[str]] = {}
    for cells in _swapped(directors):
        response = client.verify(table([{"title": title, "director": cell} for title, cell in cells.items()]))
        for title, claim in zip(cells, response.claims, strict=True):
            for only_covered in {False, covered[title]}:
                key = cells[title] != directors[title], only_covered
                verdicts.setdefault(key, []).append(_name(claim.verdict))
    return [
        [
            "swapped" if swapped else "true",
            "covered" if only_covered else "all",
            str(len(found)),
            *_shares(found),
        ]
        for (swapped, only_covered), found in sorted(verdicts.items())
    ]


def _swapped(directors: dict[str, list[str]]) -> Iterator[dict[str, list[str]]]:
    chance = random.Random(0)
    for _ in range(SHUFFLES):
        titles = chance.sample(list(directors), len(directors))
        for part in range(PARTS):
            yield directors | {
                title: chance.choice([d for d in directors.values() if set(d).isdisjoint(directors[title])])
                for title in titles[part::PARTS]
            }


def _shares(verdicts: Sequence[str]) -> list[str]:
    return [f"{verdicts.count(name) / len(verdicts):.3f}" for name in ("SUPPORTED", "REFUTED", "UNKNOWN")]


if __name__ == "__main__":
    main()
