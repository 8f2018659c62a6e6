"""A request's own sources, laid over the stored ones so that both are fused together and nothing is stored.

They are loaded into a store in memory whose ids go on from the real one's. Nothing is learned from them:
their fields join the relations that their names match, and their trustworthiness starts as a new source's.
"""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kgfusion.encoding.encoder import Encoder
from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.ingestion.loading import Upload, load
from kgfusion.learning.alignment import align
from kgfusion.learning.learned import standing
from kgfusion.learning.profiles import profile
from kgfusion.matching.identity import Identity
from kgfusion.matching.relation_names import lexical_score
from kgfusion.matching.relations import INTERCHANGEABLE, Relation
from kgfusion.query.graph import FusedGraph
from kgfusion.query.lookups import SharedIndex, same_as_fields
from kgfusion.query.snapshot import Snapshots
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Catalog, Record
from kgfusion.store.vectors import NameIndex, Vectors
from kgfusion.store.writer import Writer

# Retrieved records, not a data set: this much loads in a few seconds.
MAX_SOURCES, MAX_BYTES = 32, 2**20
# Above any id that a store gives a name.
_FIRST_NAME = 2**48


class OwnSource(NamedTuple):
    filename: str
    content: bytes


@contextmanager
def overlaid(graph: FusedGraph, sources: Sequence[OwnSource]) -> Iterator[FusedGraph]:
    """The graph with the sources added, for the length of the block."""
    if len(sources) > MAX_SOURCES or sum(len(source.content) for source in sources) > MAX_BYTES:
        raise LimitExceededError(
            f"a request may bring {MAX_SOURCES} sources of {MAX_BYTES >> 20} MiB in all: "
            "add larger ones to the store"
        )
    if not sources:
        yield graph
        return
    stored, encoder = graph.snapshot, graph.encoder
    with closing(_store_after(stored.catalog)) as connection:
        own = Writer(connection)
        _load(own, sources, encoder, graph)
        added, reader = own.catalog(), _BothReaders(graph.reader, own)
        catalog = Catalog(
            {**stored.catalog.files, **added.files},
            {**stored.catalog.sources, **added.sources},
            {**stored.catalog.fields, **added.fields},
        )
        vocabulary = Snapshots(encoder).vocabulary(reader, catalog, _relations(graph, added))
        snapshot = replace(
            stored,
            catalog=catalog,
            index=_BuiltIndex(_BothIndexes(stored.index.get(graph.reader), NameIndex(own.name_signs()))),
            same_as=same_as_fields(catalog.fields),
            vocabulary=vocabulary,
            identity=Identity(vocabulary),
            knowledge=replace(stored.knowledge, standing={**stored.knowledge.standing, **standing(added)}),
        )
        yield FusedGraph(reader, snapshot, encoder, graph.check)


def _store_after(catalog: Catalog) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.executescript(files("kgfusion.store").joinpath("schema.sql").read_text("utf-8"))
    last = {
        "files": catalog.files,
        "sources": catalog.sources,
        "fields": catalog.fields,
        "names": [_FIRST_NAME],
    }
    connection.executemany(
        "INSERT INTO sqlite_sequence VALUES (?, ?)",
        ((table, max(ids, default=0)) for table, ids in last.items()),
    )
    return connection


def _load(own: Writer, sources: Sequence[OwnSource], encoder: Encoder, graph: FusedGraph) -> None:
    if len({source.filename for source in sources}) < len(sources):
        raise InvalidRequestError("two of the request's sources have the same filename")
    with TemporaryDirectory() as folder:
        path = Path(folder, "source")
        for filename, content in sources:
            path.write_bytes(content)
            load(own, Upload(path, filename, origin=""), encoder, lambda *_: graph.check())


def _relations(graph: FusedGraph, added: Catalog) -> list[Relation]:
    relations = dict(graph.vocabulary.by_key)
    for new in profile(align(added.fields, []), []):
        known = relations.get(new.key)
        if known is None and not new.naming:
            names = graph.vocabulary.match(new.name)
            fields = (graph.vocabulary.fields[id] for id in names.fields)
            if any(lexical_score(new.name, field.name) >= INTERCHANGEABLE for field in fields):
                known = (
                    relations[names.relation.key] if names.relation and not names.relation.naming else None
                )
        if known is None:
            relations[new.key] = new
        else:
            multi_valued = known.multi_valued or new.multi_valued
            relations[known.key] = replace(known, fields=known.fields + new.fields, multi_valued=multi_valued)
    return list(relations.values())


class _BothReaders(Reader):
    """Answers the look-ups of names and records from both stores, and all else from the real one."""

    def __init__(self, stored: Reader, own: Reader) -> None:
        self._execute = stored._execute
        self._both = stored, own

    def field_vectors(self) -> dict[str, bytes]:
        return {name: vector for reader in self._both for name, vector in reader.field_vectors().items()}

    def names_with_keys(self, keys: Collection[str]) -> list[tuple[int, str]]:
        return [row for reader in self._both for row in reader.names_with_keys(keys)]

    def name_vectors(self, ids: Collection[int]) -> list[tuple[str, bytes]]:
        return [row for reader in self._both for row in reader.name_vectors(ids)]

    def names_around(self, text: str, count: int) -> list[str]:
        return [name for reader in self._both for name in reader.names_around(text, count)]

    def records_named(self, names: Collection[str]) -> list[tuple[str, int]]:
        return [row for reader in self._both for row in reader.records_named(names)]

    def records_with_iris(self, iris: Collection[str]) -> list[tuple[str, int]]:
        return [row for reader in self._both for row in reader.records_with_iris(iris)]

    def records_with_values(
        self, fields: Collection[int], keys: Collection[str], limit: int = -1
    ) -> list[int]:
        found = [id for reader in self._both for id in reader.records_with_values(fields, keys, limit)]
        return found if limit < 0 else found[:limit]

    def records_linking(self, fields: Collection[int], targets: Collection[int]) -> list[int]:
        return [id for reader in self._both for id in reader.records_linking(fields, targets)]

    def records(self, ids: Collection[int]) -> dict[int, Record]:
        return {id: record for reader in self._both for id, record in reader.records(ids).items()}


class _BothIndexes(NameIndex):
    def __init__(self, stored: NameIndex, own: NameIndex) -> None:
        self._both = stored, own

    def nearest(self, vectors: Vectors, count: int) -> list[list[int]]:
        stored, own = (index.nearest(vectors, count) for index in self._both)
        return [one + other for one, other in zip(stored, own, strict=True)]


class _BuiltIndex(SharedIndex):
    def __init__(self, index: NameIndex) -> None:
        super().__init__()
        self._index = index
