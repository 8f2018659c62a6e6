"""Kills a server at random moments while it is being changed, and checks the store after each restart.

python -m benchmarks.kills [--kills 100] [--seed 0]
"""

import argparse
import random
import sqlite3
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

import grpc

from benchmarks.revisions import SOURCES, killable_server, person, revisions_in, write_revision
from benchmarks.table import print_table
from kgfusion.client import Client, ServiceError
from kgfusion.v1.sources_pb2 import AddFilesResponse

PEOPLE = 40
CORRECTED = person(0)
# Long enough for several changes to be acknowledged before the kill.
LIFE_SECONDS = 0.6

State = dict[tuple[str, str], object]
"""Each source's revision and prior, and the corrected city."""


@dataclass
class Outcome:
    acknowledged: int = 0
    interrupted: Counter[str] = field(default_factory=Counter)
    lost: int = 0
    half_loaded: int = 0
    damaged: int = 0
    left_behind: int = 0


class Changes:
    """Makes random changes, and knows the two states that a kill may leave."""

    def __init__(self, folder: Path, seed: int) -> None:
        self._folder, self._chance, self._numbers = folder, random.Random(seed), count(1)
        self.acknowledged: State = {}
        self.attempted: State = {}
        self.doing = ""

    def make_one(self, client: Client) -> None:
        source, number, state = self._chance.choice(SOURCES), next(self._numbers), dict(self.acknowledged)
        present = ("revision", source) in state
        self.doing = self._chance.choice(["replace", "remove", "prior", "correct"]) if present else "add"
        if self.doing == "remove" and source == SOURCES[0]:  # One stays, so that the correction can be seen.
            self.doing = "replace"
        if not state:
            source = SOURCES[0]
        change: Callable[[], object]
        if self.doing == "remove":
            state = {key: value for key, value in state.items() if key[1] != source}
            change = partial(client.remove, source)
        elif self.doing == "prior":
            state["prior", source] = prior = self._chance.uniform(0.3, 0.9)
            change = partial(client.set_prior, source, prior)
        elif self.doing == "correct":
            state["city", CORRECTED] = city = person(-number)
            change = partial(client.correct, CORRECTED, "city", city)
        else:
            state["revision", source] = number
            path = write_revision(self._folder, source, number, PEOPLE)
            change = partial(client.add, path, on_event=self._note)
        self.attempted = state
        change()
        self.acknowledged = state

    def _note(self, event: AddFilesResponse) -> None:
        if event.HasField("refused"):
            raise RuntimeError(event.refused.message)
        if event.HasField("added"):
            self.acknowledged = self.attempted
        elif event.progress.stage == "learning":
            self.doing = "learning"


def observe(client: Client) -> tuple[State, bool]:
    """The state that a client sees, and whether every listed source is there in full and no other is."""
    seen = [
        revisions_in(each.response)
        for each in client.ask_batch((person(n), "revision") for n in range(PEOPLE))
    ]
    state: State = {("revision", source): revision for source, revision in seen[0].items()}
    state |= {("prior", each.name): each.prior for each in client.sources() if each.HasField("prior")}
    if (city := client.ask(CORRECTED, "city")).confirmed:
        state["city", CORRECTED] = city.answers[0].value
    listed = {file.name: file.record_count for file in client.files()}
    return state, all(each == seen[0] for each in seen) and listed == dict.fromkeys(seen[0], PEOPLE + 5)


def is_sound(store: Path) -> bool:
    """SQLite finds no fault, no claim lacks its file, and what was learned is of the present files."""
    with closing(sqlite3.connect(store / "store.sqlite")) as connection:
        return all(
            connection.execute(query).fetchone()[0]
            for query in (
                "SELECT integrity_check = 'ok' FROM pragma_integrity_check",
                "SELECT (SELECT count(*) FROM claims) = (SELECT total(claims) FROM file_sources)",
                "SELECT (SELECT total(version) FROM documents WHERE topic = 'fitted') "
                "= (SELECT value FROM meta WHERE key = 'catalog')",
            )
        )


def run(folder: Path, kills: int, seed: int) -> Outcome:
    outcome, changes, chance = Outcome(), Changes(folder, seed), random.Random(seed)
    for remaining in range(kills, -1, -1):
        with killable_server(folder) as (client, server):
            state, whole = observe(client)
            outcome.lost += state not in (changes.acknowledged, changes.attempted)
            outcome.half_loaded += not whole
            outcome.damaged += not is_sound(folder / "store")
            outcome.left_behind += any(path.stat().st_size for path in folder.glob("tmp/*/*/*"))
            changes.acknowledged = changes.attempted = state
            if not remaining:
                break
            changes.make_one(client)  # The first waits for the model, and would take most of the kills.
            threading.Timer(chance.uniform(0, LIFE_SECONDS), server.kill).start()
            try:
                while True:
                    outcome.acknowledged += 1
                    changes.make_one(client)
            except ServiceError as error:
                if error.code != grpc.StatusCode.UNAVAILABLE:
                    raise
                outcome.interrupted[changes.doing] += 1
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(Path(folder), arguments.kills, arguments.seed)
    faults = {
        "restarts that had lost an acknowledged change": outcome.lost,
        "restarts with a half-loaded source": outcome.half_loaded,
        "restarts with a damaged store": outcome.damaged,
        "restarts with an upload left on disk": outcome.left_behind,
    }
    figures = {f"kills during {doing}": kills for doing, kills in sorted(outcome.interrupted.items())}
    figures |= {"changes acknowledged": outcome.acknowledged, **faults}
    print_table(["", "count"], [[name, str(figure)] for name, figure in figures.items()])
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
