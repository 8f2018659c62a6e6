"""A copy of one version of a store, made while others read and write it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kgfusion.errors import AbandonedError
from kgfusion.store import failures
from kgfusion.store.database import FILENAME, Database
from kgfusion.store.reader import Reader
from kgfusion.store.scratch import no_room, scratch_folder

# SQLite's instructions between two looks at whether the caller is still there: some milliseconds.
_STEPS = 100_000


@contextmanager
def copied(database: Database, check: Callable[[], None]) -> Iterator[tuple[Path, int]]:
    """A whole store in one temporary file, and its version.

    Every row is read and written anew, so the copy holds nothing of removed files, and a store with
    damaged pages fails here and not when the copy is needed.
    """

    def abandoned() -> bool:
        try:
            check()
        except AbandonedError:
            return True
        return False

    with scratch_folder() as folder:
        path = folder / FILENAME
        with database.read() as connection:
            connection.rollback()  # VACUUM makes a transaction of its own.
            connection.set_progress_handler(abandoned, _STEPS)
            try:
                connection.execute("VACUUM INTO ?", (str(path),))
                with closing(sqlite3.connect(path)) as copy:
                    version = Reader(copy).meta()["version"]
                    copy.execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:
                check()
                if failures.code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                    raise no_room(error) from error
                raise
            finally:
                connection.set_progress_handler(None, 0)
        yield path, version
