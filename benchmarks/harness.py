"""Runs the product as its users do, each command in a process of its own, and measures time and memory."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from kgfusion.client import Client

KGFUSION = Path(sys.executable).with_name("kgfusion")

_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

Request = TypeVar("Request")


class Process:
    """A command that runs for the length of a `with` block, after which `peak_megabytes` is known."""

    def __init__(self, *command: str | Path) -> None:
        # The user's own store or server must never be the one that is measured.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("KGFUSION_")}
        self._started = time.perf_counter()
        self._child = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment)
        assert self._child.stdout is not None
        self.output = self._child.stdout
        self.peak_megabytes = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        if failure:
            self._child.kill()
            self._child.communicate()
            return
        with self.output:
            self.output.read()
        _, status, usage = os.wait4(self._child.pid, 0)
        self._child.returncode = os.waitstatus_to_exitcode(status)
        self.peak_megabytes = usage.ru_maxrss * _BYTES_PER_RSS_UNIT / 1e6
        if self._child.returncode:
            raise subprocess.CalledProcessError(self._child.returncode, self._child.args)

    def seconds(self) -> float:
        """The time since it was started."""
        return time.perf_counter() - self._started

    def next_line(self) -> str:
        if line := self.output.readline():
            return line
        raise subprocess.CalledProcessError(self._child.wait(), self._child.args)

    def terminate(self) -> None:
        self._child.terminate()


@contextmanager
def serving(store: Path) -> Iterator[tuple[Client, Process]]:
    """A server on a free loopback port, and a client of it."""
    with Process(KGFUSION, "serve", "--store", store, "--grpc", "127.0.0.1:0") as server:
        with Client(server.next_line().split()[-1]) as client:
            yield client, server
        server.terminate()


def time_each(call: Callable[[Request], object], requests: Iterable[Request]) -> list[float]:
    """The seconds that each request takes, one at a time."""
    seconds = []
    for request in requests:
        started = time.perf_counter()
        call(request)
        seconds.append(time.perf_counter() - started)
    return seconds


def median_and_p99_ms(seconds: Sequence[float]) -> tuple[float, float]:
    return 1000 * statistics.median(seconds), 1000 * sorted(seconds)[int(0.99 * len(seconds))]


def score(scorer: Path, kind: str, task: Path, output: Path) -> dict[str, float]:
    """The figures of an output, by the scoring script that comes with the data."""
    figures: dict[str, float] = json.loads(
        subprocess.check_output([sys.executable, scorer, kind, task, output])
    )
    return figures
