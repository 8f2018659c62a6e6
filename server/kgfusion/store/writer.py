"""Changes to the store, all within one transaction."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from kgfusion.builders.graph import ReadOptions, ReadReport, Role
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Field, digest, records_of
from kgfusion.store.vectors import Vectors, pack, signs

ClaimRow = tuple[int, int, int, int, str, str, int | None, str]
"""record, position, and then the fields of a `Claim`."""

_VERSION = "(SELECT value FROM meta WHERE key = 'version')"


class Writer(Reader):
    """Reads too, and sees its own changes."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self._connection = connection
        self._execute_many = connection.executemany

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Undoes this block's changes if it raises, and leaves the transaction's earlier ones."""
        self._execute("SAVEPOINT step")
        try:
            yield
        except BaseException:
            if self._connection.in_transaction:  # A full disk has undone the whole transaction already.
                self._execute("ROLLBACK TO step")
                self._execute("RELEASE step")
            raise
        self._execute("RELEASE step")

    def discard(self) -> None:
        """Ends the transaction with no change, and so with no new version."""
        self._connection.rollback()

    def set_model(self, model: str) -> None:
        self._execute("INSERT OR REPLACE INTO meta VALUES ('model', ?)", (model,))

    def put_document(self, topic: str, body: Any) -> None:
        self._execute(
            f"INSERT OR REPLACE INTO documents VALUES (?, {_VERSION}, ?)", (topic, json.dumps(body))
        )

    def delete_document(self, topic: str) -> None:
        self._execute("DELETE FROM documents WHERE topic = ?", (topic,))

    def set_prior(self, source: int, prior: float | None) -> None:
        self._execute("UPDATE sources SET prior = ? WHERE id = ?", (prior, source))
        self._touch("catalog")

    def copy_prior(self, old: str, new: str) -> None:
        """From one source to another, by name, unless that has its own."""
        self._execute(
            "UPDATE sources SET prior = (SELECT prior FROM sources WHERE name = ?) "
            "WHERE name = ? AND prior IS NULL",
            (old, new),
        )

    def add_questions(self, rows: Iterable[tuple[str, str, str]]) -> None:
        """Takes (item, entity, relation)."""
        self._execute_many("INSERT OR IGNORE INTO questions VALUES (NULL, ?, ?, ?)", rows)

    def clear_questions(self) -> None:
        self._execute("DELETE FROM questions")

    def add_file(self, name: str, filename: str, origin: str, options: ReadOptions) -> int:
        self._touch("catalog", "names")
        return self._insert(
            "INSERT INTO files (name, filename, origin, options) VALUES (?, ?, ?, ?)",
            (name, filename, origin, json.dumps(asdict(options))),
        )

    def finish_file(self, file: int, report: ReadReport, sources: Mapping[int, tuple[int, float]]) -> None:
        """Takes each source's number of claims and its completeness."""
        self._execute("UPDATE files SET report = ? WHERE id = ?", (json.dumps(vars(report)), file))
        self._execute_many(
            "INSERT INTO file_sources VALUES (?, ?, ?, ?)",
            ((file, id, *rest) for id, rest in sources.items()),
        )
        if len(sources) > 1:
            self._execute(
                "UPDATE records SET voices = (SELECT count(DISTINCT source) FROM claims WHERE record = id) "
                "WHERE id BETWEEN ? AND ?",
                records_of(file),
            )

    def source_id(self, name: str) -> int:
        row = self._execute("SELECT id FROM sources WHERE name = ?", (name,)).fetchone()
        return int(row[0]) if row else self._insert("INSERT INTO sources (name) VALUES (?)", (name,))

    def add_field(self, file: int, name: str, predicate: str, role: Role) -> int:
        return self._insert(
            "INSERT INTO fields (file, name, predicate, role) VALUES (?, ?, ?, ?)",
            (file, name, predicate, role),
        )

    def finish_field(self, field: Field) -> None:
        profile = asdict(field)
        for column in ("id", "file", "name", "predicate", "role"):
            del profile[column]
        self._execute("UPDATE fields SET profile = ? WHERE id = ?", (json.dumps(profile), field.id))

    def unembedded_fields(self, file: int) -> list[str]:
        rows = self._execute(
            "SELECT DISTINCT name FROM fields WHERE file = ? "
            "AND name NOT IN (SELECT name FROM field_vectors)",
            (file,),
        )
        return [name for (name,) in rows]

    def add_field_vectors(self, names: Sequence[str], vectors: Vectors) -> None:
        self._execute_many(
            "INSERT INTO field_vectors VALUES (?, ?)", zip(names, map(pack, vectors), strict=True)
        )

    def add_records(self, rows: Iterable[tuple[int, str, str]]) -> None:
        """Takes (id, name, IRI)."""
        self._execute_many("INSERT INTO records (id, name, iri) VALUES (?, ?, ?)", rows)

    def add_claims(self, rows: Iterable[ClaimRow]) -> None:
        self._execute_many("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def claims_in(self, file: int) -> Iterator[tuple[int, int, int, str]]:
        """(record, field, source, text) for the whole file, record by record."""
        return self._execute(
            "SELECT record, field, source, text FROM claims WHERE record BETWEEN ? AND ? ORDER BY record",
            records_of(file),
        )

    def add_value_keys(self, rows: Iterable[tuple[int, int, int]]) -> None:
        """Takes (field, digest, record)."""
        self._execute_many("INSERT OR IGNORE INTO value_keys VALUES (?, ?, ?)", rows)

    def count_value_keys(self, field: int) -> int:
        query = "SELECT count(DISTINCT key) FROM value_keys WHERE field = ?"
        return int(self._execute(query, (field,)).fetchone()[0])

    def last_name(self) -> int:
        """The id above which names will be added."""
        return int(self._execute("SELECT coalesce(max(id), 0) FROM names").fetchone()[0])

    def name_records(self, rows: Sequence[tuple[str, int]]) -> None:
        """Takes (name, record), and enters new names in the dictionary."""
        self._execute_many("INSERT OR IGNORE INTO names (text) VALUES (?)", ((text,) for text, _ in rows))
        self._execute_many(
            "INSERT OR IGNORE INTO record_names SELECT id, ?2 FROM names WHERE text = ?1", rows
        )

    def names_after(self, id: int, count: int) -> list[tuple[int, str]]:
        return self._execute(
            "SELECT id, text FROM names WHERE id > ? ORDER BY id LIMIT ?", (id, count)
        ).fetchall()

    def add_name_keys(self, names: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Takes each name's keys, that of the whole name first."""
        self._execute_many(
            "INSERT OR IGNORE INTO name_keys VALUES (?, ?, ?)",
            ((digest(key), name, rank == 0) for name, keys in names for rank, key in enumerate(keys)),
        )

    def add_name_vectors(self, names: Sequence[int], vectors: Vectors) -> None:
        self._execute_many(
            "INSERT INTO name_vectors VALUES (?, ?)", zip(names, map(pack, vectors), strict=True)
        )
        self._execute_many(
            "UPDATE names SET signs = ? WHERE id = ?", zip(map(bytes, signs(vectors)), names, strict=True)
        )

    def remove_file(self, file: int) -> None:
        """Removes the file, and the sources, names and vectors that nothing else needs."""
        self._touch("catalog", "names")
        first, last = records_of(file)
        orphans = (
            "(SELECT name FROM record_names AS own WHERE record BETWEEN :first AND :last AND NOT EXISTS "
            "(SELECT 1 FROM record_names WHERE name = own.name AND record NOT BETWEEN :first AND :last))"
        )
        for statement in (
            f"DELETE FROM names WHERE id IN {orphans}",
            f"DELETE FROM name_vectors WHERE name IN {orphans}",
            f"DELETE FROM name_keys WHERE name IN {orphans}",
            "DELETE FROM record_names WHERE record BETWEEN :first AND :last",
            "DELETE FROM claims WHERE record BETWEEN :first AND :last",
            "DELETE FROM records WHERE id BETWEEN :first AND :last",
            "DELETE FROM value_keys WHERE field IN (SELECT id FROM fields WHERE file = :file)",
            "DELETE FROM fields WHERE file = :file",
            "DELETE FROM field_vectors WHERE name NOT IN (SELECT name FROM fields)",
            "DELETE FROM file_sources WHERE file = :file",
            "DELETE FROM sources WHERE id NOT IN (SELECT source FROM file_sources)",
            "DELETE FROM files WHERE id = :file",
        ):
            self._execute(statement, {"file": file, "first": first, "last": last})

    def _insert(self, statement: str, row: tuple[Any, ...]) -> int:
        return int(self._execute(f"{statement} RETURNING id", row).fetchall()[0][0])

    def _touch(self, *parts: str) -> None:
        self._execute_many(f"UPDATE meta SET value = {_VERSION} WHERE key = ?", ((part,) for part in parts))
