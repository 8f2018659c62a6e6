"""The store's file: opening it, its format version, and transactions.

SQLite's write-ahead log lets readers keep one consistent view while a single writer works, in this process
or another. Every committed write raises the store's version by one.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from kgfusion.errors import StoreError

FILENAME = "store.sqlite"
# Raise it, and add a migration, when the tables change or when keys are derived in another way.
FORMAT_VERSION = 1
# Long enough for another process to finish a large load.
WRITE_WAIT_SECONDS = 600.0
# Index inserts land all over their B-trees; this keeps those of a large file in memory.
WRITER_CACHE_KIB = 64 * 1024


class Database:
    """A pool of connections to one store."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILENAME
        self._idle: list[sqlite3.Connection] = []
        self._write_lock = threading.Lock()
        with self._reported():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = self._connect()
            self._idle.append(connection)
            self._prepare(connection)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A connection that sees the store as it is at its first query, whatever is written meanwhile."""
        with self._reported():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)

    @contextmanager
    def write(self, wait: float = WRITE_WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends, and undone if it raises."""
        if not self._write_lock.acquire(timeout=wait):
            raise StoreError("the store is busy with another change: try again when that has finished")
        try:
            with self._reported():
                connection = self._connect(wait)
                try:
                    connection.execute(f"PRAGMA cache_size = -{WRITER_CACHE_KIB}")
                    connection.execute("BEGIN IMMEDIATE")
                    connection.execute("UPDATE meta SET value = value + 1 WHERE key = 'version'")
                    yield connection
                    connection.commit()
                finally:
                    connection.close()
        finally:
            self._write_lock.release()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _connect(self, wait: float = WRITE_WAIT_SECONDS) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=wait, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_size_limit = 0")
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        if _format(connection) == 0:
            connection.execute("PRAGMA journal_mode = WAL")
            schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
            try:
                connection.executescript(
                    f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION};"
                    "INSERT INTO meta VALUES ('version', 0), ('catalog', 0), ('names', 0); COMMIT;"
                )
            except sqlite3.OperationalError:
                connection.rollback()
                if _format(connection) == 0:  # Otherwise another process has just created it.
                    raise
        if (found := _format(connection)) != FORMAT_VERSION:
            raise StoreError(
                f"the store in {self._path.parent} has format {found} and this kgfusion reads format "
                f"{FORMAT_VERSION}: upgrade kgfusion"
            )

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # Faults of the program, not of the disk.
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(f"cannot use the store in {self._path.parent}: {error}") from error


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
