"""Many clients ask without pause while the sources are replaced: errors, mixed versions and memory.

    python -m benchmarks.soak [--seconds 600] [--clients 32]

All four sources are replaced together, so evidence from two revisions in one answer is a mixed version. So is
one version that shows two revisions, and a revision older than one acknowledged before the question.
"""

import argparse
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.harness import median_and_p99_ms
from benchmarks.revisions import SOURCES, killable_server, person, revisions_in, write_revision
from benchmarks.table import print_table
from kgfusion.client import Client, ServiceError

PEOPLE = 200
PERIODS = 10
# The share of questions with a misspelt name, which goes through the model and the vector index.
MISSPELT = 0.1


class Soak:
    def __init__(self, folder: Path, address: str) -> None:
        self._folder, self._address = folder, address
        self._revision_of: dict[int, int] = {}
        self.stop = threading.Event()
        self.revision = 0
        self.seconds: list[float] = []
        self.errors: list[str] = []
        self.mixed: list[str] = []

    def replace(self, client: Client) -> None:
        added = client.add(*(write_revision(self._folder, s, self.revision + 1, PEOPLE) for s in SOURCES))
        self.errors += [error.message for error in added.refused.values()]
        self.revision += 1

    def keep_replacing(self, client: Client) -> None:
        while not self.stop.is_set():
            try:
                self.replace(client)
            except ServiceError as error:
                self.errors.append(error.message)

    def keep_asking(self, seed: int) -> None:
        chance = random.Random(seed)
        with Client(self._address, timeout=60, retries=0) as client:
            while not self.stop.is_set():
                name, started = person(chance.randrange(PEOPLE)), time.perf_counter()
                try:
                    if chance.random() < MISSPELT:
                        cut = chance.randrange(len(name))
                        client.ask(name[:cut] + name[cut + 1 :], "town")
                    else:
                        self._ask(client, name)
                except ServiceError as error:
                    self.errors.append(error.message)
                self.seconds.append(time.perf_counter() - started)

    def _ask(self, client: Client, name: str) -> None:
        acknowledged = self.revision
        response = client.ask(name, "revision")
        seen = revisions_in(response)
        revision = self._revision_of.setdefault(response.version, max(seen.values(), default=-1))
        if seen != dict.fromkeys(SOURCES, revision) or revision < acknowledged:
            self.mixed.append(f"version {response.version} gave {seen} after revision {acknowledged}")


def run(folder: Path, seconds: float, clients: int) -> tuple[Soak, list[list[str]]]:
    """Also returns a row of figures for each tenth of the time."""
    rows = []
    with killable_server(folder) as (client, server), ThreadPoolExecutor(clients + 1) as threads:
        soak, process = Soak(folder, client.address), psutil.Process(server.pid)
        soak.replace(client)
        running = [threads.submit(soak.keep_asking, seed) for seed in range(clients)]
        running.append(threads.submit(soak.keep_replacing, client))
        try:
            for period in range(1, PERIODS + 1):
                time.sleep(seconds / PERIODS)
                disk = sum(path.stat().st_size for path in (folder / "store").glob("store.sqlite*"))
                counts = len(soak.seconds), soak.revision - 1, len(soak.errors), len(soak.mixed)
                figures = period * seconds / PERIODS, *counts, process.memory_info().rss / 1e6, disk / 1e6
                rows.append([f"{figure:,.0f}" for figure in figures])
        finally:
            soak.stop.set()
        for thread in running:
            thread.result()
    return soak, rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--clients", type=int, default=32)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        soak, rows = run(Path(folder), arguments.seconds, arguments.clients)
    header = ["seconds", "questions", "replacements", "errors", "mixed versions", "memory MB", "store MB"]
    print_table(header, rows)
    print(
        "a question: median {:,.0f} ms, 99th percentile {:,.0f} ms".format(*median_and_p99_ms(soak.seconds))
    )
    for fault, times in Counter(soak.errors + soak.mixed).most_common(10):
        print(f"{times:,} times: {fault}")
    sys.exit(bool(soak.errors or soak.mixed))


if __name__ == "__main__":
    main()
