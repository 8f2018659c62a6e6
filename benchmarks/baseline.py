"""What a reader of the paper would write: fp32 SBERT, a flat index per source and relation, Algorithm 1.

`benchmarks.fusion` runs this in a process of its own. It borrows the product's file readers and embeds each
distinct name once, so that neither counts against it. The paper leaves open the starting threshold and how
many values to accept, so every question is answered under each setting, and the caller keeps the best.

It prints a line when it has loaded, then writes OUT/TASK/SETTING.jsonl (answers) and SETTING.json (seconds).
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import faiss
import numpy as np
from numpy.typing import NDArray

from benchmarks.fusion_tasks import read_questions
from kgfusion.builders import formats
from kgfusion.builders.graph import Entity, ReadOptions, ReadReport
from kgfusion.encoding.encoder import load_encoder
from kgfusion.fusion import paper
from kgfusion.fusion.claims import Item, Report

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
THRESHOLDS = (0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.995)
# Inside the range that the paper tries, over which it finds little difference.
INITIAL_TRUST = 0.9
# Names taken from each source. A cap only helps: without it a low threshold lets in thousands of lookalikes.
NEIGHBOURS = 10

Candidates = Mapping[str, Mapping[str, float]]
"""By source, the match score of each value."""


class Cluster(NamedTuple):
    """One relation of one source."""

    names: faiss.IndexFlatIP
    values: list[list[str]]


class Matcher:
    """Semantic matching (section 3.2.2). A question is one triple, so there is no structure to match."""

    def __init__(self, folder: Path) -> None:
        self._encode = load_encoder(MODEL).encode
        claims = _read_claims(folder)
        texts = list(
            {
                text
                for source in claims.values()
                for relation, named in source.items()
                for text in (relation, *named)
            }
        )
        vectors = dict(zip(texts, self._encode(texts), strict=True))
        self._sources: dict[str, tuple[NDArray[np.float32], list[Cluster]]] = {}
        for source, relations in claims.items():
            clusters = []
            for named in relations.values():
                names = np.array([vectors[name] for name in named])
                clusters.append(Cluster(faiss.IndexFlatIP(names.shape[1]), list(named.values())))
                clusters[-1].names.add(names)
            self._sources[source] = np.array([vectors[relation] for relation in relations]), clusters

    def candidates(self, entity: str, relation: str) -> Candidates:
        asked = self._encode([entity, relation])
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for source, (relations, clusters) in self._sources.items():
            similarity = relations @ asked[1]
            cluster = clusters[int(similarity.argmax())]
            cosines, rows = cluster.names.search(asked[:1], min(NEIGHBOURS, len(cluster.values)))
            scores = (cosines[0] + similarity.max()) / 2  # Eq. 1
            for score, row in zip(scores.tolist(), rows[0].tolist(), strict=True):
                for value in cluster.values[row]:
                    found[source].setdefault(value, score)
        return found


class Run:
    """One pass over the questions, from one starting threshold."""

    def __init__(self, threshold: float) -> None:
        self._states: dict[str, paper.SourceState] = defaultdict(
            lambda: paper.SourceState(INITIAL_TRUST, threshold)
        )
        self.answers: list[list[dict[str, object]]] = []
        self.seconds: list[float] = []

    def answer(self, candidates: Candidates, matching_seconds: float) -> None:
        started = time.perf_counter()
        values: dict[str, int] = {}
        reports: dict[str, Report] = {}
        for source, scores in candidates.items():
            if kept := [value for value, score in scores.items() if score >= self._states[source].threshold]:
                indices = sorted(values.setdefault(value, len(values)) for value in kept)
                reports[source] = Report(len(reports), tuple(indices), max(scores.values()))
        item = Item("", tuple(values), tuple(reports.values()), multi_valued=True)
        states = [self._states[source] for source in reports]
        fused = paper.fuse(item, [state.trust for state in states], [state.history for state in states])
        self._states.update(zip(reports, paper.carry(item, fused, states), strict=True))
        self.answers.append(
            [{"value": item.values[i], "veracity": fused.veracity[i]} for i in fused.accepted]
        )
        self.seconds.append(matching_seconds + time.perf_counter() - started)


def _read_claims(folder: Path) -> dict[str, dict[str, dict[str, list[str]]]]:
    """Values by source, relation and entity name."""
    claims: dict[str, dict[str, dict[str, list[str]]]] = defaultdict(lambda: defaultdict(dict))
    for path in sorted(folder.iterdir()):
        names = {}
        for item in formats.read(path, path.name, ReadOptions(), ReadReport()):
            if isinstance(item, Entity):
                names[item.id] = item.name
            else:
                claims[item.source or path.name][item.relation].setdefault(names[item.subject], []).append(
                    item.value
                )
    return claims


def _answer_task(matcher: Matcher, questions: Sequence[tuple[str, str]], out: Path) -> None:
    runs = {threshold: Run(threshold) for threshold in THRESHOLDS}
    for question in questions:
        started = time.perf_counter()
        candidates = matcher.candidates(*question)
        matching_seconds = time.perf_counter() - started
        for run in runs.values():
            run.answer(candidates, matching_seconds)
    out.mkdir(parents=True)
    for threshold, run in runs.items():
        for accepting, most in (("one value", 1), ("several values", None)):
            setting = f"threshold {threshold}, {accepting}"
            lines = (json.dumps({"answers": answers[:most]}) for answers in run.answers)
            (out / f"{setting}.jsonl").write_text("\n".join(lines))
            (out / f"{setting}.json").write_text(json.dumps(run.seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("tasks", type=Path, nargs="+")
    arguments = parser.parse_args()
    matcher = Matcher(arguments.sources)
    print("loaded", flush=True)
    for task in arguments.tasks:
        _answer_task(matcher, read_questions(task), arguments.out / task.name)


if __name__ == "__main__":
    main()
