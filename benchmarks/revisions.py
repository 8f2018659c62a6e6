"""A server under test, and files in which every claim tells which revision of the file it came from."""

import os
import random
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import KGFUSION
from kgfusion.client import Client
from kgfusion.v1.query_pb2 import AskResponse

SOURCES = ("north", "south", "east", "west")
CITIES = ("Oslo", "Graz", "Lyon", "Porto", "Leeds", "Turin")


def person(number: int) -> str:
    syllables = [consonant + vowel for consonant in "bdfgklmprstv" for vowel in "aeiou"]
    chosen = random.Random(number).choices(syllables, k=7)
    return f"{''.join(chosen[:3])} {''.join(chosen[3:])}".title()


def write_revision(folder: Path, source: str, revision: int, people: int) -> Path:
    """The same people each time, and five more who are in no other revision and so must be embedded."""
    chance = random.Random(f"{source} {revision}")
    numbers = [*range(people), *range(people + 5 * revision, people + 5 * revision + 5)]
    cities = (CITIES[n % len(CITIES)] if chance.random() < 0.8 else chance.choice(CITIES) for n in numbers)
    rows = (f"{person(n)},{city},{revision}" for n, city in zip(numbers, cities, strict=True))
    path = folder / f"{source}.csv"
    path.write_text("\n".join(["name,city,revision", *rows]))
    return path


def revisions_in(response: AskResponse) -> dict[str, int]:
    """By source, from the evidence for someone's `revision`. A source that gives two has -1."""
    found: dict[str, int] = {}
    for answer in (*response.answers, *response.rejected):
        for evidence in answer.evidence:
            found[evidence.source] = -1 if evidence.source in found else int(evidence.text)
    return found


@contextmanager
def killable_server(
    folder: Path, settings: Mapping[str, str] = {}
) -> Iterator[tuple[Client, "subprocess.Popen[str]"]]:
    """Serves `folder/store`, with its temporary files in `folder/tmp`, and is killed when the block ends."""
    (folder / "tmp").mkdir(exist_ok=True)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KGFUSION_")}
    environment |= {"TMPDIR": str(folder / "tmp"), "KGFUSION_LOG_LEVEL": "warning", **settings}
    command = [str(KGFUSION), "serve", "--store", str(folder / "store"), "--grpc", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            assert server.stdout is not None
            if not (line := server.stdout.readline()):
                raise subprocess.CalledProcessError(server.wait(), command)
            with Client(line.split()[-1], timeout=120) as client:
                yield client, server
        finally:
            server.kill()
