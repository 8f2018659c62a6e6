"""SPARQL and export on one fusion task, beside rdflib and pyoxigraph on the exact forms.

python -m benchmarks.sparql DATA_FOLDER [--task movie] [--store DIR]
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyoxigraph
import rdflib

from benchmarks.fusion_tasks import Question, read_questions
from benchmarks.harness import serving, time_each
from benchmarks.table import print_table
from kgfusion.client import Client

CLIENTS = 16
SCANS = 9
RELATIONS = "urn:kgfusion:relation:"


def forms(questions: Sequence[Question], name: Callable[[str], str]) -> dict[str, list[str]]:
    """The queries of each kind. `name` writes the start of a triple about an entity."""
    asked = [(name(json.dumps(entity)), f"<{RELATIONS}{quote(relation)}>") for entity, relation in questions]
    return {
        "one pattern": [f"SELECT ?v {{ {subject} {relation} ?v }}" for subject, relation in asked],
        "two hops": [
            f"SELECT ?g {{ {subject} {relation} ?v . ?g {relation} ?v }}" for subject, relation in asked
        ],
        "scan, LIMIT 100": [f"SELECT ?f ?v {{ ?f {asked[0][1]} ?v }} LIMIT 100"] * SCANS,
    }


def median_ms(call: Callable[[str], object], queries: Sequence[str]) -> str:
    call(queries[-1].replace('"', '"warm up ', 1))
    return f"{1000 * statistics.median(time_each(call, queries)):.2f}"


def peers(turtle: Path, questions: Sequence[Question], relation: str) -> dict[str, list[str]]:
    """They are given the fused export, in which every name and relation has one spelling."""
    triples = [
        quad.triple
        for quad in pyoxigraph.parse(path=turtle, format=pyoxigraph.RdfFormat.TURTLE)
        if quad.predicate.value.startswith((RELATIONS, str(rdflib.RDFS)))
    ]
    ntriples = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.N_TRIPLES)
    graph, store = rdflib.Graph().parse(data=ntriples, format="nt"), pyoxigraph.Store()
    store.load(ntriples, pyoxigraph.RdfFormat.N_TRIPLES)
    exact = forms(
        [(entity, relation) for entity, _ in questions], lambda n: f"?e <{rdflib.RDFS.label}> {n} ;"
    )
    engines: list[Callable[[str], Any]] = [graph.query, store.query]
    return {
        kind: [median_ms(partial(_all_rows, engine), queries) for engine in engines]
        for kind, queries in exact.items()
    }


def _all_rows(engine: Callable[[str], Any], query: str) -> list[object]:
    return list(engine(query))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--task", default="movie")
    parser.add_argument("--store", type=Path, help="A store that already holds the task's sources.")
    arguments = parser.parse_args()
    task = arguments.data / "fusion" / arguments.task
    questions = read_questions(task)
    fused = forms(questions, str)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(arguments.store or Path(folder, "store")) as (client, _),
    ):
        if not arguments.store:
            client.add(task / "sources")
        ours = {kind: median_ms(client.query, queries) for kind, queries in fused.items()}
        answers = [client.ask(*question, learn=False) for question in questions]
        same = sum(
            [answer.value for answer in asked.answers]
            == [row.terms[0].literal for row in client.query(query)]
            for asked, query in zip(answers, fused["one pattern"], strict=True)
        )

        def session(queries: Sequence[str]) -> list[object]:
            with Client(client.address) as own:
                return [own.query(query) for query in queries]

        shares = [[*fused["one pattern"], *fused["two hops"]][start::CLIENTS] for start in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as threads:
            together = list(threads.map(session, shares))
        alike = sum(results == session(share) for results, share in zip(together, shares, strict=True))

        started = time.perf_counter()
        entities = client.export(turtle := Path(folder, "all.ttl"))
        seconds = time.perf_counter() - started
        others = peers(turtle, questions, next(answer.relation for answer in answers if answer.relation))
    print_table(
        ["median ms", "kgfusion, fused, gRPC", "rdflib, exact", "pyoxigraph, exact"],
        [[kind, ours[kind], *others[kind]] for kind in ours],
    )
    print(f"SPARQL answers as `ask` does on {same} of {len(questions)} questions.")
    print(f"{alike} of {CLIENTS} clients at once get the answers that they get alone.")
    print(f"The export of {entities:,} entities takes {seconds:.0f} s.")


if __name__ == "__main__":
    main()
