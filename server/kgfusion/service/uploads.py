"""Puts the files of an upload stream back together on disk."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgfusion.errors import InvalidRequestError, StoreError
from kgfusion.v1 import sources_pb2 as pb


class Received(NamedTuple):
    """One file of a stream."""

    header: pb.FileHeader
    path: Path
    """Holds its bytes until the next file is asked for. The client has no say in this path."""
    whole: bool
    """Its commit came, with the hash of these bytes."""


def receive_files(requests: Iterator[pb.AddFilesRequest]) -> Iterator[Received]:
    """Yields one file per header, as soon as its commit, the next header or the end of the stream comes."""
    try:
        with tempfile.TemporaryDirectory(prefix="kgfusion-upload-") as folder:
            path = Path(folder) / "upload"
            request = next(requests, None)
            while request is not None:
                if not request.header.filename:
                    raise InvalidRequestError("Each file must start with a header that gives its filename.")
                digest, following = _write_chunks(requests, path)
                if following is not None and following.HasField("commit"):
                    yield Received(request.header, path, whole=following.commit.sha256 == digest)
                    request = next(requests, None)
                else:
                    yield Received(request.header, path, whole=False)
                    request = following
    except OSError as error:
        raise StoreError(
            f"The server cannot keep the upload in its temporary folder: {error.strerror}. "
            "Free some space there, or set TMPDIR to another folder."
        ) from error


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
