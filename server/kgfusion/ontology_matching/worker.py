"""Runs a job in a process of its own, at a low priority.

Questions then share neither the interpreter's lock nor memory with it, and cancelling it stops it at once.
The server's encoder does the embedding, so that there is one copy of the model.
"""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgfusion.encoding.encoder import Encoder
from kgfusion.errors import KgfusionError, LimitExceededError
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import Linking, Matching, Refining
from kgfusion.stacks import causes

log = logging.getLogger(__name__)

MAX_RUNNING = 2
"""Jobs at once. A long one then does not hold up a review, and memory stays bounded. Others wait."""

TICK_SECONDS = 0.1
"""How often progress is reported and cancellation is noticed."""

NICENESS = 5
"""Under this priority, a question gets three quarters of a core that it shares with a job."""

_slots = threading.Semaphore(MAX_RUNNING)


def run(
    job: Matching | Refining | Linking,
    cache: Cache,
    encoder: Encoder,
    progress: Callable[[str, float], None],
    check: Callable[[], None],
) -> Any:
    """What `pipeline` returns for the job. `check` is called often, and may raise to end it."""
    while not _slots.acquire(timeout=TICK_SECONDS):
        check()
        progress("waiting for other jobs", 0)
    try:
        ours, theirs = socket.socketpair()
        with theirs:
            # -P keeps the working folder off the path, and the new session keeps Ctrl-C for the server.
            # Its output is dropped, because libraries' warnings can quote a user's values.
            command = [sys.executable, "-P", "-m", __name__]
            process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        with process, Connection(ours.detach()) as channel:
            try:
                channel.send((job, cache))
                return _attend(channel, encoder, progress, check)
            except (EOFError, ConnectionError) as error:
                if process.wait() < 0:
                    raise LimitExceededError("The job was killed, most likely for lack of memory.") from error
                raise
            finally:
                process.kill()
    finally:
        _slots.release()


def _attend(
    channel: Connection, encoder: Encoder, progress: Callable[[str, float], None], check: Callable[[], None]
) -> Any:
    while True:
        check()
        if not channel.poll(TICK_SECONDS):
            continue
        kind, body = channel.recv()
        if kind == "progress":
            progress(*body)
        elif kind == "encode":
            channel.send(encoder.encode(body))
        elif kind == "failed":
            raise body
        elif kind == "crashed":
            log.error("An ontology job failed.", extra={"fields": {"exceptions": body}})
            raise RuntimeError(f"The ontology job failed with {body[0]['type']}.")
        else:
            return body


class _Server:
    """The server, as the job sees it."""

    def __init__(self, channel: Connection) -> None:
        self._channel = channel
        self._reported = "", 0.0

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        self._channel.send(("encode", texts))
        vectors: NDArray[np.float32] = self._channel.recv()
        return vectors

    def progress(self, stage: str, fraction: float) -> None:
        now = time.monotonic()
        if stage != self._reported[0] or now - self._reported[1] > TICK_SECONDS:
            self._reported = stage, now
            self._channel.send(("progress", (stage, fraction)))


def _work(channel: Connection) -> None:
    try:
        job, cache = channel.recv()
        channel.send(("done", _result(job, cache, _Server(channel))))
    except KgfusionError as error:
        channel.send(("failed", error))
    except MemoryError:
        channel.send(("failed", MemoryError()))
    except Exception as error:
        channel.send(("crashed", list(causes(error))))


def _result(job: Matching | Refining | Linking, cache: Cache, server: _Server) -> object:
    server.progress("starting", 0)
    from kgfusion.ontology_matching import pipeline
    from kgfusion.ontology_matching.workspace import Workspace

    workspace = Workspace(job.inputs, cache, server, server.progress)
    if isinstance(job, Linking):
        return pipeline.link(workspace)
    if isinstance(job, Refining):
        return pipeline.refine(job, workspace)
    return pipeline.match(job, workspace)


if __name__ == "__main__":
    os.nice(NICENESS)
    _work(Connection(os.dup(sys.stdin.fileno())))
