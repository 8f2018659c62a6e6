"""All that is held in memory for one version of the store. It never changes: one version, one answer."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np

from kgfusion.encoding.encoder import Encoder
from kgfusion.fusion.knowledge import Knowledge
from kgfusion.fusion.tally import combined
from kgfusion.learning import learned
from kgfusion.learning.learned import Correction, Fitted
from kgfusion.learning.thresholds import thresholds
from kgfusion.matching.entities import Thresholds
from kgfusion.matching.identity import Identity
from kgfusion.matching.mappings import Mappings
from kgfusion.matching.relations import Relation, Vocabulary, embedded_relation
from kgfusion.query.lookups import SharedIndex, same_as_fields
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Catalog
from kgfusion.store.vectors import Vectors, nearest_texts

T = TypeVar("T")


@dataclass(frozen=True)
class Snapshot:
    version: int
    fitted_version: int
    """When the data last changed, or anything else that was fitted anew."""
    catalog: Catalog
    index: SharedIndex
    same_as: frozenset[int]
    fitted: Fitted
    vocabulary: Vocabulary
    identity: Identity
    thresholds: Thresholds
    knowledge: Knowledge
    corrections: Mapping[int, Mapping[str, Correction]]
    """By record and relation key."""


class Snapshots:
    """Builds the snapshot of whichever version a reader sees, keeping the parts that have not changed."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._encode_one = lru_cache(maxsize=4096)(lambda text: encoder.encode([text])[0])
        self._parts: dict[str, tuple[object, Any]] = {}
        self._latest: Snapshot | None = None
        self._building = threading.Lock()

    def fork(self) -> "Snapshots":
        """For use inside a write, whose version number is given out again if it is rolled back."""
        fork = Snapshots(self._encoder)
        fork._parts = dict(self._parts)
        return fork

    def at(self, reader: Reader) -> Snapshot:
        meta = reader.meta()
        if (latest := self._latest) is None or latest.version < meta["version"]:
            with self._building:
                if (latest := self._latest) is None or latest.version < meta["version"]:
                    latest = self._latest = self._build(reader, meta)
        # A reader that a change has just overtaken must not push out the parts of the newer version.
        return latest if latest.version == meta["version"] else self.fork()._build(reader, meta)

    def index(self, reader: Reader) -> SharedIndex:
        return self._part("index", reader.meta()["names"], SharedIndex)

    def vocabulary(self, reader: Reader, catalog: Catalog, relations: Sequence[Relation]) -> Vocabulary:
        stored = reader.field_vectors()
        search = cache(lambda: nearest_texts(stored))

        def nearest(asked: str, count: int) -> list[str]:
            return search()(self._encode([embedded_relation(asked)]), count)

        return Vocabulary(relations, catalog.fields, nearest, self._encode, self.mappings(reader, catalog))

    def mappings(self, reader: Reader, catalog: Catalog) -> Mappings:
        topics, written = (learned.FIELD_MAPPINGS, learned.CONCEPT_MAPPINGS), reader.document_versions()
        return self._part(
            "mappings",
            (*map(written.get, topics), *catalog.files),
            lambda: learned.mappings_from_json(
                reader.document(topics[0]), reader.document(topics[1]), catalog
            ),
        )

    def _encode(self, texts: Sequence[str]) -> Vectors:
        return np.array([self._encode_one(text) for text in texts])

    def _build(self, reader: Reader, meta: Mapping[str, int]) -> Snapshot:
        written = reader.document_versions()

        def document(topic: str, parse: Callable[[Any], T]) -> T:
            return self._part(topic, written.get(topic), lambda: parse(reader.document(topic)))

        catalog = self._part("catalog", meta["catalog"], reader.catalog)
        fitted = document(learned.FITTED, Fitted.from_json)
        fitted_version = written.get(learned.FITTED, 0)
        vocabulary = self._part(
            "vocabulary", fitted_version, lambda: self.vocabulary(reader, catalog, fitted.relations)
        )
        corrections = document(learned.CORRECTIONS, learned.corrections_from_json)
        asked = learned.capped(document(learned.ASKED, learned.tally_from_json), fitted.tally)
        tally = combined(fitted.tally, asked, *(correction.tally for correction in corrections))
        corrected: dict[int, dict[str, Correction]] = {}
        for correction in corrections:
            for record in correction.records:
                corrected.setdefault(record, {})[correction.relation_key] = correction
        return Snapshot(
            meta["version"],
            fitted_version,
            catalog,
            self.index(reader),
            same_as_fields(catalog.fields),
            fitted,
            vocabulary,
            Identity(vocabulary),
            thresholds(tally, catalog.files),
            Knowledge(learned.standing(catalog), tally, fitted.copying, fitted.domains),
            corrected,
        )

    def _part(self, name: str, stamp: object, build: Callable[[], T]) -> T:
        if name not in self._parts or self._parts[name][0] != stamp:
            self._parts[name] = stamp, build()
        part: T = self._parts[name][1]
        return part
