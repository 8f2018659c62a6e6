"""The store's file: opening it, its format version, and transactions.

SQLite's write-ahead log lets readers keep one consistent view while a single writer works, in this process
or another. Every committed write raises the store's version by one.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib.resources import files
from pathlib import Path

from kgfusion.errors import StoreError
from kgfusion.store import failures

FILENAME = "store.sqlite"
# Raise it, and add a migration, when the tables change or when keys are derived in another way.
FORMAT_VERSION = 1
# Long enough for another process to finish a large load.
WRITE_WAIT_SECONDS = 600.0
# A wait is cut into steps of this length, between which it can be abandoned.
POLL_SECONDS = 0.1
# Index inserts land all over their B-trees; this keeps those of a large file in memory.
WRITER_CACHE_KIB = 64 * 1024
# SQLite reuses its log only at a moment with no reader, which a busy server never has. Past this size, four
# times that at which SQLite tries, a writer waits for the questions in progress and empties the log itself.
LOG_BYTES = 16 << 20
# Questions end well within this. An export does not, and is not waited for.
LOG_WAIT_SECONDS = 5.0

# How opening fails where the log's index cannot be made: in a read-only folder, or on a full disk.
_NO_LOG = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


def carry_on() -> None:
    """The check for work that nobody can abandon."""


class Database:
    """A pool of connections to one store."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder.absolute() / FILENAME
        self._idle: list[sqlite3.Connection] = []
        self._write_lock = threading.Lock()
        self._log_limit = LOG_BYTES
        try:
            with failures.reported(folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._prepare()
        except StoreError:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A connection that sees the store as it is at its first query, whatever is written meanwhile."""
        with failures.reported(self._folder), self._reader() as connection:
            connection.execute("BEGIN")
            try:
                yield connection
            finally:
                connection.rollback()

    @contextmanager
    def write(
        self, wait: float = WRITE_WAIT_SECONDS, waiting: Callable[[], None] = carry_on
    ) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends, and undone if it raises.

        `waiting` is called now and then while another change goes first, and may raise to give up.
        """
        deadline, step = time.monotonic() + wait, min(wait, POLL_SECONDS)

        def wait_for(attempt: Callable[[], bool]) -> None:
            while not attempt():
                if time.monotonic() >= deadline:
                    raise StoreError(failures.BUSY)
                waiting()

        wait_for(partial(self._write_lock.acquire, timeout=step))
        try:
            with failures.reported(self._folder), closing(self._connect()) as connection:
                connection.execute(f"PRAGMA cache_size = -{WRITER_CACHE_KIB}")
                connection.execute(f"PRAGMA busy_timeout = {int(1000 * step)}")
                wait_for(partial(_unless_busy, connection, "BEGIN IMMEDIATE"))
                try:
                    self._require_format(connection)  # A newer kgfusion may have upgraded it meanwhile.
                    connection.execute("UPDATE meta SET value = value + 1 WHERE key = 'version'")
                    yield connection
                    connection.commit()
                except sqlite3.OperationalError:
                    self._log_limit = 0  # What a full disk undid would keep the disk full.
                    raise
                finally:
                    self._trim_log(connection)
        finally:
            self._write_lock.release()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        connection = self._pooled()
        if connection:
            try:
                yield connection
            finally:
                self._idle.append(connection)
            return
        # With no log there are no locks either, so a change by someone who may write is caught afterwards.
        before = self._path.stat().st_mtime_ns
        with closing(self._connect("?immutable=1")) as connection:
            yield connection
        if self._path.stat().st_mtime_ns != before:
            raise StoreError("another user changed the store while it was being read: try again")

    def _pooled(self) -> sqlite3.Connection | None:
        """None if no log can be made, and the file holds everything."""
        with suppress(IndexError):
            return self._idle.pop()
        try:
            return self._connect()
        except sqlite3.OperationalError as error:
            if failures.code(error) in _NO_LOG and self._path.is_file() and not self._log_size():
                return None
            raise

    def _connect(self, parameters: str = "") -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path.as_uri() + parameters,
            uri=True,
            timeout=WRITE_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            connection.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 0;"
                "SELECT 1 FROM sqlite_master LIMIT 1;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _log_size(self) -> int:
        try:
            return self._path.with_name(f"{FILENAME}-wal").stat().st_size
        except FileNotFoundError:
            return 0

    def _trim_log(self, connection: sqlite3.Connection) -> None:
        """Never fails: the change is safe in the log, whether or not that can be emptied."""
        with suppress(sqlite3.Error, OSError):
            connection.rollback()
            if self._log_size() > self._log_limit:
                # Short tries, since in a long one SQLite waits on a lock that newer readers have taken over.
                connection.execute(f"PRAGMA busy_timeout = {int(1000 * POLL_SECONDS)}")
                deadline = time.monotonic() + LOG_WAIT_SECONDS
                while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    if time.monotonic() >= deadline:
                        self._log_limit = self._log_size() + LOG_BYTES
                        return
                    time.sleep(POLL_SECONDS / 10)
            if self._log_size() <= LOG_BYTES:
                self._log_limit = LOG_BYTES

    def _prepare(self) -> None:
        with self._reader() as connection:
            if _is_blank(connection):
                _create(connection)
            self._require_format(connection)

    def _require_format(self, connection: sqlite3.Connection) -> None:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        found = connection.execute("PRAGMA user_version").fetchone()[0]
        if found < 1 or not tables >= {"meta", "claims"}:
            raise failures.unusable(self._folder, "it holds another program's database", failures.FOREIGN)
        if found != FORMAT_VERSION:
            raise StoreError(
                f"the store in {self._folder} has format {found} and this kgfusion reads format "
                f"{FORMAT_VERSION}: upgrade kgfusion"
            )


def _is_blank(connection: sqlite3.Connection) -> bool:
    return not connection.execute("SELECT 1 FROM sqlite_master").fetchall()


def _create(connection: sqlite3.Connection) -> None:
    while not _unless_busy(connection, "PRAGMA journal_mode = WAL"):  # SQLite itself does not wait here.
        time.sleep(POLL_SECONDS)
    schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
    try:
        connection.executescript(
            f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION};"
            "INSERT INTO meta VALUES ('version', 0), ('catalog', 0), ('names', 0); COMMIT;"
        )
    except sqlite3.OperationalError:
        connection.rollback()
        if _is_blank(connection):  # Otherwise another process has just created it.
            raise


def _unless_busy(connection: sqlite3.Connection, statement: str) -> bool:
    try:
        connection.execute(statement).fetchall()
    except sqlite3.OperationalError as error:
        if failures.code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
