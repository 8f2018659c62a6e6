"""Puts the files of an upload stream back together on disk."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple

from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.limits import UPLOAD_BYTES, UPLOAD_FILES
from kgfusion.service.conversions.errors import IncompleteUploadError
from kgfusion.store.scratch import no_room, scratch_folder
from kgfusion.v1 import sources_pb2 as pb

STALL_SECONDS = 120.0
"""The longest silence within an upload, which holds a thread and disk space. A chunk needs 9 kB/s for it."""


class Received(NamedTuple):
    """One file of a stream."""

    header: pb.FileHeader
    path: Path
    """Holds its bytes. The client has no say in this path."""
    whole: bool
    """Its commit came, with the hash of these bytes."""


def receive_files(requests: Iterator[pb.AddFilesRequest]) -> Iterator[Received]:
    """For a caller that is done with each file before it asks for the next."""
    with scratch_folder() as folder:
        for received in spool_files(requests, folder):
            yield received
            received.path.unlink(missing_ok=True)


def spool_files(requests: Iterator[pb.AddFilesRequest], folder: Path) -> Iterator[Received]:
    """Yields one file per header, as soon as its commit, the next header or the end of the stream comes."""
    requests = _within_limits(_unless_stalled(requests))
    request, numbers = next(requests, None), count()
    while request is not None:
        if not request.header.filename:
            raise InvalidRequestError("Each file must start with a header that gives its filename.")
        path = folder / str(next(numbers))
        try:
            digest, following = _write_chunks(requests, path)
        except OSError as error:
            raise no_room(error.strerror) from error
        if following is not None and following.HasField("commit"):
            yield Received(request.header, path, whole=following.commit.sha256 == digest)
            request = next(requests, None)
        else:
            yield Received(request.header, path, whole=False)
            request = following


def _within_limits(requests: Iterator[pb.AddFilesRequest]) -> Iterator[pb.AddFilesRequest]:
    files = size = 0
    for request in requests:
        files += request.HasField("header")
        size += len(request.chunk)
        for limit, asked in ((UPLOAD_FILES, files), (UPLOAD_BYTES, size + request.header.size)):
            if asked > limit.value:
                raise LimitExceededError(f"One upload may have {limit} at most. Send less at a time.")
        yield request


def _unless_stalled(requests: Iterator[pb.AddFilesRequest]) -> Iterator[pb.AddFilesRequest]:
    waiter = ThreadPoolExecutor(1, thread_name_prefix="kgfusion-upload")
    try:
        while (request := waiter.submit(lambda: next(requests, None)).result(STALL_SECONDS)) is not None:
            yield request
    except TimeoutError:
        raise IncompleteUploadError(
            f"The upload sent nothing for {STALL_SECONDS:g} s, so no file was added. Send it again."
        ) from None
    finally:
        waiter.shutdown(wait=False)  # Its thread ends with the call.


def _write_chunks(
    requests: Iterator[pb.AddFilesRequest], path: Path
) -> tuple[bytes, pb.AddFilesRequest | None]:
    """Returns the hash of the chunks, and the request that came after them."""
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for request in requests:
            if not request.HasField("chunk"):
                return digest.digest(), request
            chunk = request.chunk
            digest.update(chunk)
            file.write(chunk)
    return digest.digest(), None
