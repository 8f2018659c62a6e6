"""What to tell a user when SQLite or the disk fails."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgfusion.errors import StoreError

BUSY = "the store is busy with another change: try again when that has finished"
FOREIGN = "Its store.sqlite is not a kgfusion store: name another folder, or restore a backup"
DAMAGED = "It is damaged: restore a backup, or add the files to a new store"
_FULL = "Free some space on that disk, and try again"
_CLOSED = "Check that it is a folder that this user may write, or work on a copy made with `kgfusion backup`"

_SQLITE_ADVICE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "The disk may be full, past a quota or failing: check it, and try again",
    sqlite3.SQLITE_BUSY: "Another process is using it: try again when that has finished",
    sqlite3.SQLITE_READONLY: _CLOSED,
    sqlite3.SQLITE_CANTOPEN: _CLOSED,
    sqlite3.SQLITE_NOTADB: FOREIGN,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
}


def code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, or 0 for an error that Python's module raised itself."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def unusable(folder: Path, *sentences: object) -> StoreError:
    said = " ".join(f"{sentence}." for sentence in sentences if sentence)
    return StoreError(f"cannot use the store in {folder}: {said}")


@contextmanager
def reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise  # Faults of the program, not of the disk.
    except sqlite3.DatabaseError as error:
        raise unusable(folder, error, _SQLITE_ADVICE.get(code(error))) from error
    except OSError as error:
        advice = _FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else _CLOSED
        raise unusable(folder, error.strerror or error, advice) from error
