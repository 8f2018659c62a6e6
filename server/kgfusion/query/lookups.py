"""Matching's look-ups, served from the local store."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from kgfusion.encoding.encoder import Encoder
from kgfusion.matching.names import embedded_text, index_keys
from kgfusion.store.reader import Reader
from kgfusion.store.rows import Field, Record, SimilarName
from kgfusion.store.vectors import NameIndex, Vectors, unpack

# Names taken from the vector index for each one asked. Spellings of a name lie well within the nearest dozen.
NEIGHBOURS = 16
# Alphabetical neighbours offered for an identifier that is not there.
AROUND = 3

_SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"


class SharedIndex:
    """The vector index for one state of the names, built by the first reader that needs it."""

    def __init__(self) -> None:
        self._index: NameIndex | None = None
        self._building = threading.Lock()

    def get(self, reader: Reader) -> NameIndex:
        with self._building:
            if self._index is None:
                self._index = NameIndex(reader.name_signs())
            return self._index


def same_as_fields(fields: Mapping[int, Field]) -> frozenset[int]:
    return frozenset(id for id, field in fields.items() if field.predicate == _SAME_AS)


class StoreLookups:
    def __init__(
        self, reader: Reader, index: SharedIndex, encoder: Encoder, same_as: Collection[int]
    ) -> None:
        self._reader, self._index, self._encoder, self._same_as = reader, index, encoder, same_as

    def similar_names(self, names: Sequence[str], count: int = NEIGHBOURS) -> list[list[SimilarName]]:
        keyed = [self._reader.names_with_keys(index_keys(name)) for name in names]
        vectors = {
            number: self._vector(text, found)
            for number, (name, found) in enumerate(zip(names, keyed, strict=True))
            if (text := embedded_text(name))
        }
        cosines = [{text: 0.0 for _, text in found} for found in keyed]
        if vectors:
            nearest = self._index.get(self._reader).nearest(
                np.array(list(vectors.values())), max(count, NEIGHBOURS)
            )
            for (number, vector), ids in zip(vectors.items(), nearest, strict=True):
                if rows := self._reader.name_vectors([*ids, *(id for id, _ in keyed[number])]):
                    texts, blobs = zip(*rows, strict=True)
                    cosines[number].update(zip(texts, (unpack(blobs) @ vector).tolist(), strict=True))
        return [
            [SimilarName(*pair) for pair in found.items()]
            or [
                SimilarName(text, 0.0)
                for text in self._reader.names_around(name, AROUND)
                if text[:2] == name[:2]
            ]
            for name, found in zip(names, cosines, strict=True)
        ]

    def records_named(self, names: Collection[str]) -> dict[str, list[Record]]:
        return self._grouped(self._reader.records_named(names))

    def records_with_iris(self, iris: Collection[str]) -> dict[str, list[Record]]:
        found = self._grouped(self._reader.records_with_iris(iris))
        for records in found.values() if self._same_as else ():
            linked = {
                c.link for record in records for c in record.claims if c.field in self._same_as and c.link
            }
            linked.update(self._reader.records_linking(self._same_as, [record.id for record in records]))
            others = {record.iri for record in self._reader.records(linked).values()}
            records += self._reader.records([id for _, id in self._reader.records_with_iris(others)]).values()
        return found

    def records_with_values(self, fields: Collection[int], keys: Collection[str], limit: int) -> list[int]:
        return self._reader.records_with_values(fields, keys, limit)

    def records(self, ids: Collection[int]) -> dict[int, Record]:
        return self._reader.records(ids)

    def _vector(self, text: str, keyed: Iterable[tuple[int, str]]) -> Vectors:
        """The stored vector, or else the text encoded alone, as a batch would alter it."""
        stored = self._reader.name_vectors([id for id, name in keyed if embedded_text(name) == text][:1])
        vector: Vectors = (unpack([stored[0][1]]) if stored else self._encoder.encode([text]))[0]
        return vector

    def _grouped(self, rows: Sequence[tuple[str, int]]) -> dict[str, list[Record]]:
        records = self._reader.records({id for _, id in rows})
        grouped = defaultdict(list)
        for key, id in rows:
            grouped[key].append(records[id])
        return dict(grouped)
