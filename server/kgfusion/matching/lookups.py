"""All that matching may ask of the data. Every call is batched, and takes and gives plain values."""

from collections.abc import Collection, Sequence
from typing import Protocol

from kgfusion.store.rows import Record, SimilarName


class Lookups(Protocol):
    def similar_names(self, names: Sequence[str]) -> list[list[SimilarName]]:
        """For each name, the stored names that share a key with it or lie near it in the vector index."""

    def records_named(self, names: Collection[str]) -> dict[str, list[Record]]:
        """The records, with their claims, that have each stored name or alias."""

    def records_with_iris(self, iris: Collection[str]) -> dict[str, list[Record]]:
        """The records that have each IRI, or are declared `owl:sameAs` it."""

    def records_with_values(self, fields: Collection[int], keys: Collection[str], limit: int) -> list[int]:
        """Up to `limit` records that give one of the fields a value with one of the search keys."""

    def records(self, ids: Collection[int]) -> dict[int, Record]:
        """Records with their claims."""
