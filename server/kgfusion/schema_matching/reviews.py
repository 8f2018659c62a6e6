"""The way into schema matching: one-off matches, and reviews that last."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgfusion.builders.schemas.model import Name
from kgfusion.errors import InvalidRequestError
from kgfusion.query.engine import Engine
from kgfusion.schema_matching import applying
from kgfusion.schema_matching.cache import Cache
from kgfusion.schema_matching.context import Labels
from kgfusion.schema_matching.decisions import Action, Decision, Directory, checked, labels_of
from kgfusion.schema_matching.inputs import Document, Loaded, decisions_from, schema_from
from kgfusion.schema_matching.learner import shipped_weights
from kgfusion.schema_matching.matcher import Settings
from kgfusion.schema_matching.matchers import Matchers, suggest
from kgfusion.schema_matching.saved import SavedReviews, Subject
from kgfusion.schema_matching.suggestions import Matching, Presentation

Check = Callable[[], None]


@dataclass(frozen=True)
class Review:
    name: str
    subject: Subject
    labels: Labels
    steps: int
    stale: int
    """Decisions that name a column which the schemas no longer have. They apply again if it comes back."""


class Shown(NamedTuple):
    review: Review
    matching: Matching
    pretraining: bool


class Imported(NamedTuple):
    decisions: Sequence[Decision]
    unknown: Sequence[Name]
    """The columns named in rows that were left out, because the schemas do not have them."""


class Reviews:
    """Safe to share between threads. Each method changes nothing unless it can do all that it is asked."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._saved = SavedReviews(engine)
        self._matchers = Matchers(Cache(engine.encoder, engine.cache_folder / "schemas"))

    def subject(self, source: Document | Loaded, target: Document | Loaded, settings: Settings) -> Subject:
        schemas = schema_from(self._engine, source), schema_from(self._engine, target)
        return Subject(*schemas, settings, source.name, target.name, isinstance(source, Loaded))

    def match(
        self, subject: Subject, mapping: Document | None, how: Presentation, check: Check
    ) -> tuple[Matching, Imported]:
        """Keeps nothing, and waits for any pre-training, so that the same input gives the same result."""
        imported = _imported(subject, mapping) if mapping else Imported((), ())
        matcher = self._matchers.get(subject.source, subject.target, subject.settings, check)
        matcher.train(shipped_weights(), check)
        labels, _ = labels_of(imported.decisions, *_directories(subject))
        return suggest(matcher, labels, how, check), imported

    def open(self, name: str, subject: Subject, check: Check) -> None:
        """Starts a review, or gives one new schemas. Its decisions stay."""
        known = self._saved.find(name)
        self._matchers.get(subject.source, subject.target, subject.settings, check)
        if subject != known:
            self._saved.put(name, subject)

    def each(self) -> Iterator[Review]:
        return map(self.get, self._saved.names())

    def get(self, name: str) -> Review:
        subject, steps = self._saved.subject(name), self._saved.steps(name)
        labels, stale = labels_of((each for step in steps for each in step), *_directories(subject))
        return Review(name, subject, labels, len(steps), stale)

    def show(self, name: str, how: Presentation, check: Check, *, wait: bool = False) -> Shown:
        """Any pre-training goes on in the background, unless the caller will `wait` for it."""
        review = self.get(name)
        subject = review.subject
        matcher = self._matchers.get(subject.source, subject.target, subject.settings, check)
        if wait:
            matcher.train(shipped_weights(), check)
        pretraining = matcher.untrained
        matching = suggest(matcher, review.labels, how, check)
        self._matchers.train_in_background(matcher)
        return Shown(review, matching, pretraining)

    def decide(self, name: str, decisions: Sequence[Decision]) -> None:
        """Records the decisions as one step."""
        if not decisions:
            raise InvalidRequestError("give at least one decision")
        directories = _directories(self._saved.subject(name))
        self._saved.add_step(name, [checked(decision, *directories) for decision in decisions])

    def import_mapping(self, name: str, mapping: Document) -> Imported:
        """One step, unless the review has already taken it: importing again undoes no later decision."""
        imported = _imported(self._saved.subject(name), mapping)
        if imported.decisions and imported.decisions not in self._saved.steps(name):
            self._saved.add_step(name, imported.decisions)
        return imported

    def undo(self, name: str) -> list[Decision]:
        self._saved.subject(name)
        return self._saved.remove_step(name)

    def delete(self, name: str) -> None:
        self._saved.delete(name)

    def apply(self, name: str, source: str, table: str) -> tuple[str, dict[str, list[str]]]:
        """Gives a loaded source's fields the names of their accepted targets. Returns it, and the names."""
        review = self.get(name)
        subject = review.subject
        if not (source := source or (subject.source_name if subject.source_is_loaded else "")):
            raise InvalidRequestError("this review is of a file: name the loaded source to apply it to")
        accepted = [
            (subject.source.columns[row].name, subject.target.columns[column].name)
            for row, column in np.argwhere(review.labels.accepted)
        ]
        names = applying.field_names(
            accepted, subject.source, schema_from(self._engine, Loaded(source)), table
        )
        self._engine.map_fields(source, names)
        return source, names


def _directories(subject: Subject) -> tuple[Directory, Directory]:
    return Directory(subject.source, "source"), Directory(subject.target, "target")


def _imported(subject: Subject, mapping: Document) -> Imported:
    source, target = _directories(subject)
    kept, unknown = [], []
    labelled: set[Name] = set()
    for decision in decisions_from(mapping):
        named = ((source, decision.source), *((target, each) for each in decision.targets))
        if missing := [name for directory, name in named if directory.find(name) is None]:
            unknown += missing
            continue
        known = checked(decision, source, target)
        # The file's targets replace a column's earlier ones: an edited row is a correction.
        if known.action is Action.ACCEPT and known.source not in labelled:
            labelled.add(known.source)
            known = known._replace(action=Action.LABEL)
        kept.append(known)
    if unknown and not kept:
        raise InvalidRequestError(
            f"{mapping.name}: no row fits these schemas: '{unknown[0]}' is absent, or in several tables"
        )
    return Imported(kept, list(dict.fromkeys(unknown)))
