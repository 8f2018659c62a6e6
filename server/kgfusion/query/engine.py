"""The one way into a store: every read and every change."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from kgfusion.encoding.encoder import DEFAULT_MODEL, load_encoder
from kgfusion.errors import InvalidRequestError, KgfusionError, NotFoundError
from kgfusion.ingestion.loading import Progress, Upload, load
from kgfusion.learning import learned
from kgfusion.learning.fitting import fit
from kgfusion.matching.mappings import ConceptLink
from kgfusion.query import asking, corrections, lessons
from kgfusion.query.graph import FusedGraph
from kgfusion.query.heap import share_heaps
from kgfusion.query.lookups import StoreLookups, same_as_fields
from kgfusion.query.requests import Question
from kgfusion.query.results import FileInfo, Result
from kgfusion.query.snapshot import Snapshots
from kgfusion.query.store_model import recorded_name, require_model
from kgfusion.query.view import View
from kgfusion.store.backup import copied
from kgfusion.store.database import WRITE_WAIT_SECONDS, Database, carry_on
from kgfusion.store.reader import Reader
from kgfusion.store.shelf import Shelf
from kgfusion.store.writer import Writer

# How many of the latest lessons are learned again after the data has changed.
REPLAYED = 2000


class Engine:
    """Safe to share between threads. Several processes may open one store."""

    def __init__(self, store: Path, model: str = "") -> None:
        share_heaps()
        self._database = Database(store)
        try:
            with self._database.read() as connection:
                reader = Reader(connection)
                self._model = recorded_name(model) or reader.meta().get("model", DEFAULT_MODEL)
                self.encoder = load_encoder(self._model)
                require_model(reader, self._model, self.encoder)
        except KgfusionError:
            self._database.close()
            raise
        self.shelf = Shelf(self._database)
        self.cache_folder = store / "cache"
        """For files that can be made again, and so may be deleted at any time."""
        self._snapshots = Snapshots(self.encoder)
        self._learner = lessons.Learner(self._write)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._learner.flush()
        self._database.close()

    @contextmanager
    def read(self, check: Callable[[], None] = carry_on) -> Iterator[View]:
        """One version of the store. Long work calls `check`, which may raise to end it."""
        with self._database.read() as connection:
            reader = Reader(connection)
            yield View(
                FusedGraph(reader, self._snapshots.at(reader), self.encoder, check), self._learner.observe
            )

    def backup(self, check: Callable[[], None] = carry_on) -> AbstractContextManager[tuple[Path, int]]:
        """A temporary file that holds all of the store, with the lessons still queued, and its version."""
        self._learner.flush()
        return copied(self._database, check)

    @contextmanager
    def loading(
        self, waiting: Callable[[], None] = carry_on
    ) -> Iterator[Callable[[Upload, Progress], FileInfo]]:
        """Adds files. They and what is learned from them appear together, when the block ends.

        `waiting` is called while another change goes first, and may raise to give up.
        """
        added: list[FileInfo] = []
        with self._write(waiting=waiting) as writer:

            def add(upload: Upload, progress: Progress) -> FileInfo:
                file, sources, replaced = load(writer, upload, self.encoder, progress)
                added.append(FileInfo(file.name, file.filename, file.report, sources, replaced))
                return added[-1]

            require_model(writer, self._model, self.encoder)  # Another process may have filled it since.
            was_empty = not writer.files()
            yield add
            if added:
                if was_empty:
                    writer.set_model(self._model)
                self._relearn(writer)
            else:
                writer.discard()

    def remove(self, name: str, waiting: Callable[[], None] = carry_on) -> None:
        with self._write(waiting=waiting) as writer:
            catalog = writer.catalog()
            if (file := catalog.file_named(name)) is None:
                holders = {
                    catalog.files[f].name
                    for id in catalog.sources_named(name)
                    for f in catalog.sources[id].files
                }
                raise NotFoundError(
                    f"'{name}' is one of the sources in '{min(holders)}': "
                    "remove that file, or add it again without it"
                    if holders
                    else f"there is no source '{name}'"
                )
            writer.remove_file(file.id)
            _set_entries(writer, learned.FIELD_MAPPINGS, {file.name: None})
            self._relearn(writer)

    def correct(self, question: Question, values: Sequence[str] | None) -> Result:
        """Sets a question's answer. With no values, confirms the present one."""
        with self._write() as writer:
            graph = self._graph(writer)
            made = corrections.make(graph, question, values)
            kept = corrections.without(graph, _corrections(writer), question)
            writer.put_document(learned.CORRECTIONS, learned.corrections_to_json([*kept, made]))
        with self.read() as view:
            return view.ask(Question(question.entity, question.relation, question.where, learn=False))

    def withdraw(self, question: Question) -> None:
        with self._write() as writer:
            before = _corrections(writer)
            kept = corrections.without(self._graph(writer), before, question)
            if len(kept) == len(before):
                raise NotFoundError("that answer has not been confirmed or corrected")
            writer.put_document(learned.CORRECTIONS, learned.corrections_to_json(kept))

    def set_prior(self, source: str, prior: float | None) -> None:
        if prior is not None and not 0 <= prior <= 1:
            raise InvalidRequestError("a prior is a probability, from 0 to 1")
        with self._write() as writer:
            for id in self._graph(writer).source_ids([source]):
                writer.set_prior(id, prior)
            self._relearn(writer)

    def set_multi_valued(self, relation: str, multi_valued: bool | None) -> None:
        """Overrides what was learned of a relation; None goes back to that."""
        asking.check_texts(relation=relation)
        with self._write() as writer:
            vocabulary = self._graph(writer).vocabulary
            if not (names := {vocabulary.fields[id].name for id in vocabulary.match(relation).fields}):
                raise NotFoundError(f"there is no relation '{relation}'")
            _set_entries(writer, learned.MULTI_VALUED, dict.fromkeys(names, multi_valued))
            self._relearn(writer)

    def map_fields(self, source: str, names: Mapping[str, Sequence[str]]) -> None:
        """Gives a file's fields other names, in place of any that they were given before."""
        with self._write() as writer:
            catalog = writer.catalog()
            if (file := catalog.file_named(source)) is None:
                raise NotFoundError(f"there is no source '{source}'")
            if absent := set(names) - {
                field.name for field in catalog.fields.values() if field.file == file.id
            }:
                raise NotFoundError(f"'{file.name}' has no field '{min(absent)}'")
            _set_entries(writer, learned.FIELD_MAPPINGS, {file.name: dict(names) or None})
            self._relearn(writer)

    def map_concepts(self, name: str, links: Sequence[ConceptLink]) -> None:
        """Applies an ontology mapping, in place of any of that name."""
        with self._write() as writer:
            if not links and name not in (writer.document(learned.CONCEPT_MAPPINGS) or {}):
                raise NotFoundError(f"no mapping named '{name}' has been applied")
            _set_entries(writer, learned.CONCEPT_MAPPINGS, {name: list(links) or None})
            self._relearn(writer)

    def concept_mappings(self) -> dict[str, list[ConceptLink]]:
        """The ontology mappings that are applied, by name."""
        with self._database.read() as connection:
            return learned.concept_links_from_json(Reader(connection).document(learned.CONCEPT_MAPPINGS))

    @contextmanager
    def _write(
        self, wait: float = WRITE_WAIT_SECONDS, waiting: Callable[[], None] = carry_on
    ) -> Iterator[Writer]:
        with self._database.write(wait, waiting) as connection:
            yield Writer(connection)

    def _graph(self, writer: Writer, snapshots: Snapshots | None = None) -> FusedGraph:
        return FusedGraph(writer, (snapshots or self._snapshots.fork()).at(writer), self.encoder, carry_on)

    def _relearn(self, writer: Writer) -> None:
        snapshots, catalog = self._snapshots.fork(), writer.catalog()
        lookups = StoreLookups(writer, snapshots.index(writer), self.encoder, same_as_fields(catalog.fields))
        overrides = writer.document(learned.MULTI_VALUED) or {}
        fitted = fit(
            writer,
            lookups,
            catalog,
            partial(snapshots.vocabulary, writer, catalog),
            overrides,
            snapshots.mappings(writer, catalog),
        )
        given, asked = _corrections(writer), writer.questions(REPLAYED)
        writer.put_document(learned.FITTED, fitted.to_json())
        for topic in (learned.ASKED, learned.CORRECTIONS):
            writer.put_document(topic, None)
        writer.clear_questions()
        graph = self._graph(writer, snapshots)
        applied = [corrections.reapplied(graph, correction) for correction in given]
        writer.put_document(learned.CORRECTIONS, learned.corrections_to_json(applied))
        outcomes = asking.answer(graph, [Question(*pair) for pair in dict.fromkeys(reversed(asked))])
        taught = [
            lesson
            for o in outcomes
            if not isinstance(o, KgfusionError)
            for lesson in lessons.lessons(graph, o)
        ]
        lessons.record(writer, taught, graph.snapshot.knowledge)


def _set_entries(writer: Writer, topic: str, entries: Mapping[str, object]) -> None:
    """An entry of None is deleted."""
    body = (writer.document(topic) or {}) | dict(entries)
    writer.put_document(topic, {key: value for key, value in body.items() if value is not None})


def _corrections(reader: Reader) -> list[learned.Correction]:
    return learned.corrections_from_json(reader.document(learned.CORRECTIONS))
