"""Durable JSON documents for features that keep state of their own, such as reviews in progress."""

from typing import Any

from kgfusion.store.database import Database
from kgfusion.store.reader import Reader
from kgfusion.store.writer import Writer

# Keeps these topics apart from those of what is learned.
_PREFIX = "shelf/"


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, topic: str, body: Any) -> None:
        with self._database.write() as connection:
            Writer(connection).put_document(_PREFIX + topic, body)

    def get(self, topic: str) -> Any:
        """None if there is no such document."""
        with self._database.read() as connection:
            return Reader(connection).document(_PREFIX + topic)

    def delete(self, topic: str) -> None:
        with self._database.write() as connection:
            Writer(connection).delete_document(_PREFIX + topic)

    def topics(self, prefix: str) -> list[str]:
        with self._database.read() as connection:
            stored = Reader(connection).document_versions()
        return sorted(topic.removeprefix(_PREFIX) for topic in stored if topic.startswith(_PREFIX + prefix))
