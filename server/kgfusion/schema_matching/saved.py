"""Reviews in the store. Each step is a document of its own, so two processes never lose each other's."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from kgfusion.builders.schemas.model import Column, Name, Schema
from kgfusion.errors import InvalidRequestError, NotFoundError
from kgfusion.query.engine import Engine
from kgfusion.schema_matching.decisions import Action, Decision
from kgfusion.schema_matching.matcher import Settings

MAX_NAME_CHARS = 200

_REVIEWS, _STEPS = "schema-review/", "schema-review-step/"


@dataclass(frozen=True)
class Subject:
    """What a review is about."""

    source: Schema
    target: Schema
    settings: Settings
    source_name: str
    target_name: str
    source_is_loaded: bool


class SavedReviews:
    def __init__(self, engine: Engine) -> None:
        self._shelf = engine.shelf

    def names(self) -> list[str]:
        return sorted(topic.removeprefix(_REVIEWS) for topic in self._shelf.topics(_REVIEWS))

    def find(self, name: str) -> Subject | None:
        if not (name.strip() and name.isprintable()) or "/" in name or len(name) > MAX_NAME_CHARS:
            raise InvalidRequestError(f"a review's name is 1 to {MAX_NAME_CHARS} characters, with no slash")
        if (body := self._shelf.get(_REVIEWS + name)) is None:
            return None
        settings = Settings(**body["settings"] | {"featurizers": tuple(body["settings"]["featurizers"])})
        return Subject(
            **body | {side: _schema(body[side]) for side in ("source", "target")} | {"settings": settings}
        )

    def subject(self, name: str) -> Subject:
        if (subject := self.find(name)) is None:
            raise NotFoundError(f"there is no review '{name}'")
        return subject

    def put(self, name: str, subject: Subject) -> None:
        self._shelf.put(_REVIEWS + name, asdict(subject))

    def delete(self, name: str) -> None:
        self.subject(name)
        for topic in (*reversed(self._topics(name)), _REVIEWS + name):
            self._shelf.delete(topic)

    def steps(self, name: str) -> list[list[Decision]]:
        return [_step(body) for topic in self._topics(name) if (body := self._shelf.get(topic))]

    def add_step(self, name: str, decisions: Sequence[Decision]) -> None:
        # Later than the last step, even if the clock has been set back.
        last = max((int(topic.split("/")[2]) for topic in self._topics(name)), default=0)
        self._shelf.put(
            f"{_STEPS}{name}/{max(time.time_ns(), last + 1):020}/{uuid.uuid4().hex}", list(decisions)
        )

    def remove_step(self, name: str) -> list[Decision]:
        if not (topics := self._topics(name)):
            raise NotFoundError("there is nothing to undo")
        step = _step(self._shelf.get(topics[-1]) or [])
        self._shelf.delete(topics[-1])
        return step

    def _topics(self, name: str) -> list[str]:
        return sorted(self._shelf.topics(f"{_STEPS}{name}/"))


def _schema(body: dict[str, Any]) -> Schema:
    columns = tuple(Column(**column | {"name": Name(*column["name"])}) for column in body["columns"])
    return Schema(columns, body["tables"], body["named_after_file"])


def _step(body: list[Any]) -> list[Decision]:
    return [
        Decision(Action(action), Name(*source), tuple(Name(*each) for each in targets))
        for action, source, targets in body
    ]
