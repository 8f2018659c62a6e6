"""Queries against one consistent view of the store."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from kgfusion.builders.graph import ReadOptions, ReadReport, Role
from kgfusion.store.rows import Catalog, Claim, Field, File, Record, Source, digest, records_of
from kgfusion.values.style import Style

# One statement takes a list of any length as a JSON array, and stays in SQLite's statement cache.
_LISTED = "(SELECT value FROM json_each(?))"
# Records fetched at a time in a scan.
_PAGE = 1024


def _array(values: Collection[int] | Collection[str]) -> str:
    return json.dumps(list(values), ensure_ascii=False)


class Reader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def meta(self) -> dict[str, Any]:
        """`version`; the versions at which the `catalog` and the `names` last changed; and the `model`."""
        return dict(self._execute("SELECT key, value FROM meta"))

    def folder(self) -> Path:
        return Path(self._execute("PRAGMA database_list").fetchone()[2]).parent

    def document_versions(self) -> dict[str, int]:
        return dict(self._execute("SELECT topic, version FROM documents"))

    def document(self, topic: str) -> Any:
        row = self._execute("SELECT body FROM documents WHERE topic = ?", (topic,)).fetchone()
        return json.loads(row[0]) if row else None

    def files(self) -> dict[int, File]:
        return {row[0]: _file(*row) for row in self._execute("SELECT * FROM files ORDER BY id")}

    def catalog(self) -> Catalog:
        sources = self._execute(
            "SELECT id, name, json_group_array(file), sum(claims), avg(completeness), prior "
            "FROM sources JOIN file_sources ON source = id GROUP BY id"
        )
        return Catalog(
            self.files(),
            {id: Source(id, name, tuple(json.loads(files)), *rest) for id, name, files, *rest in sources},
            {row[0]: _field(*row) for row in self._execute("SELECT * FROM fields ORDER BY id")},
        )

    def field_vectors(self) -> dict[str, bytes]:
        return dict(self._execute("SELECT name, vector FROM field_vectors ORDER BY name"))

    def name_signs(self) -> Iterator[tuple[int, bytes]]:
        return self._execute("SELECT id, signs FROM names WHERE signs IS NOT NULL ORDER BY id")

    def names_with_keys(self, keys: Collection[str]) -> list[tuple[int, str]]:
        """The id and text of the names that have any of the keys."""
        return self._execute(
            "SELECT DISTINCT id, text FROM name_keys JOIN names ON id = name "
            f"WHERE key IN {_LISTED} ORDER BY id",
            (_array([digest(key) for key in keys]),),
        ).fetchall()

    def name_vectors(self, ids: Collection[int]) -> list[tuple[str, bytes]]:
        return self._execute(
            f"SELECT text, vector FROM name_vectors JOIN names ON id = name WHERE name IN {_LISTED}",
            (_array(ids),),
        ).fetchall()

    def names_around(self, text: str, count: int) -> list[str]:
        """The names just before and just after a text in alphabetical order."""
        before = "SELECT text FROM names WHERE text < ? ORDER BY text DESC LIMIT ?"
        after = "SELECT text FROM names WHERE text >= ? ORDER BY text LIMIT ?"
        return [name for query in (before, after) for (name,) in self._execute(query, (text, count))]

    def records_named(self, names: Collection[str]) -> list[tuple[str, int]]:
        return self._execute(
            f"SELECT text, record FROM names JOIN record_names ON name = id WHERE text IN {_LISTED}",
            (_array(names),),
        ).fetchall()

    def records_with_iris(self, iris: Collection[str]) -> list[tuple[str, int]]:
        return self._execute(
            f"SELECT iri, id FROM records WHERE iri != '' AND iri IN {_LISTED}", (_array(iris),)
        ).fetchall()

    def records_with_values(
        self, fields: Collection[int], keys: Collection[str], limit: int = -1
    ) -> list[int]:
        """The records that give one of the fields a value with one of the search keys."""
        rows = self._execute(
            f"SELECT DISTINCT record FROM value_keys WHERE field IN {_LISTED} AND key IN {_LISTED} LIMIT ?",
            (_array(fields), _array([digest(key) for key in keys]), limit),
        )
        return sorted(record for (record,) in rows)

    def records_linking(self, fields: Collection[int], targets: Collection[int]) -> list[int]:
        rows = self._execute(
            f"SELECT DISTINCT record FROM claims WHERE link IN {_LISTED} AND +field IN {_LISTED}",
            (_array(targets), _array(fields)),
        )
        return sorted(record for (record,) in rows)

    def records_with_field(self, field: Field) -> Iterator[int]:
        query = (
            "SELECT DISTINCT record FROM claims WHERE record BETWEEN ? AND ? AND field = ? ORDER BY record"
        )
        return self._paged(query, field.file, field.id)

    def records_in(self, file: int) -> Iterator[int]:
        return self._paged("SELECT id FROM records WHERE id BETWEEN ? AND ? ORDER BY id", file)

    def record_count(self) -> int:
        return int(self._execute("SELECT count(*) FROM records").fetchone()[0])

    def linking_fields(self) -> frozenset[int]:
        """The fields that link some value to a record."""
        rows = self._execute(
            "SELECT DISTINCT field FROM claims INDEXED BY claims_by_link WHERE link IS NOT NULL"
        )
        return frozenset(field for (field,) in rows)

    def _paged(self, query: str, file: int, *parameters: int) -> Iterator[int]:
        """A cursor left open would hold its connection to this version after the read has ended."""
        first, last = records_of(file)
        while page := self._execute(f"{query} LIMIT ?", (first, last, *parameters, _PAGE)).fetchall():
            yield from (record for (record,) in page)
            first = page[-1][0] + 1

    def records(self, ids: Collection[int]) -> dict[int, Record]:
        """Records with their claims, in the order of the file."""
        listed = (_array(ids),)
        found = {
            id: Record(id, name, iri, [])
            for id, name, iri in self._execute(
                f"SELECT id, name, iri FROM records WHERE id IN {_LISTED}", listed
            )
        }
        for row in self._execute(
            f"SELECT record, field, source, text, place, link, datatype FROM claims WHERE record IN {_LISTED}"
            " ORDER BY record, position",
            listed,
        ):
            found[row[0]].claims.append(Claim._make(row[1:]))
        return found

    def sample_names(self, voices: int, count: int, file: int | None = None) -> list[list[str]]:
        """A fair sample of the names that at least `voices` records or sources speak of, each in all its
        spellings: from the whole store, or from among one file's first records."""
        within = (
            "AND key IN (SELECT key FROM name_keys WHERE whole AND name IN "
            "(SELECT name FROM record_names WHERE record BETWEEN ? AND ? LIMIT ?))"
        )
        rows = self._execute(
            "SELECT json_group_array(DISTINCT text) FROM name_keys "
            "CROSS JOIN names ON names.id = name_keys.name "
            "CROSS JOIN record_names ON record_names.name = names.id "
            "CROSS JOIN records ON records.id = record "
            f"WHERE whole {within if file else ''} GROUP BY key HAVING sum(voices) >= ? ORDER BY key LIMIT ?",
            (*((*records_of(file), 10 * count) if file else ()), voices, count),
        )
        return [sorted(json.loads(spellings)) for (spellings,) in rows]

    def questions(self, count: int) -> list[tuple[str, str]]:
        """The entity and relation of the latest questions that taught something."""
        return self._execute(
            "SELECT entity, relation FROM questions ORDER BY id DESC LIMIT ?", (count,)
        ).fetchall()

    def known_questions(self, items: Sequence[str]) -> set[str]:
        rows = self._execute(f"SELECT item FROM questions WHERE item IN {_LISTED}", (_array(items),))
        return {item for (item,) in rows}


def _file(id: int, name: str, filename: str, origin: str, options: str, report: str) -> File:
    read = json.loads(report)
    read["skipped"] = Counter(read.get("skipped"))
    return File(id, name, filename, origin, ReadOptions(**json.loads(options)), ReadReport(**read))


def _field(id: int, file: int, name: str, predicate: str, role: int, profile: str) -> Field:
    counts = json.loads(profile)
    style = Style(**counts.pop("style"))
    by_source = {int(source): Style(**other) for source, other in counts.pop("source_styles").items()}
    return Field(id, file, name, predicate, Role(role), style, by_source, **counts)
