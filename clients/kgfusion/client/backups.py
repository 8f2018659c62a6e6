"""Copying a store."""

import errno
import hashlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kgfusion.client.connection import Connection
from kgfusion.v1 import sources_pb2 as pb
from kgfusion.v1.sources_pb2_grpc import SourceServiceStub

STORE_FILE = "store.sqlite"


class BackupCalls(Connection):
    def backup(self, folder: str | os.PathLike[str]) -> pb.BackupResponse:
        """Copies the store to a folder of this machine, and returns the copy's `version` and `size`.

        It has no deadline. A folder that cannot be written, or that holds a store, raises `OSError`.
        """
        _require_no_store(Path(folder))
        parts = self._stream(SourceServiceStub(self._channel).Backup(pb.BackupRequest()))
        return save_backup(parts, Path(folder))


def _require_no_store(folder: Path) -> None:
    """SQLite would apply a log that an earlier store left there to the copy, so that counts as a store."""
    if any(folder.glob(f"{STORE_FILE}*")):
        raise FileExistsError(errno.EEXIST, "It already holds a store. Name a new folder", str(folder))


def save_backup(parts: Iterable[pb.BackupResponse], folder: Path) -> pb.BackupResponse:
    """Returns the last part. The store appears only once it is whole and on disk."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    digest, last = hashlib.sha256(), pb.BackupResponse()
    with tempfile.TemporaryDirectory(prefix=".part-", dir=folder) as drafts:
        draft = Path(drafts, STORE_FILE)
        with draft.open("wb") as file:
            for last in parts:
                digest.update(last.data)
                file.write(last.data)
            file.flush()
            os.fsync(file.fileno())
        if last.sha256 != digest.digest():
            raise OSError(errno.EIO, "The copy did not arrive whole. Try again", str(folder))
        _require_no_store(folder)
        draft.replace(folder / STORE_FILE)
    if os.name == "posix":  # The new name is on disk only once its folder is.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    return last
