"""The files of one job, read, resolved against one another, and embedded when that is needed."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from kgfusion.builders import formats
from kgfusion.builders.graph import ReadError
from kgfusion.builders.ontologies import model
from kgfusion.builders.ontologies.mapping_reader import read_identifiers, read_mapping
from kgfusion.builders.ontologies.model import Ontology
from kgfusion.builders.ontologies.reading import read_ontology
from kgfusion.encoding.encoder import Encoder
from kgfusion.errors import InvalidRequestError, NotFoundError, UnreadableFileError
from kgfusion.ontology_matching.arrays import Progress
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import File, Inputs, Shown, Summary
from kgfusion.ontology_matching.profiles import Profile, embed, wording
from kgfusion.ontology_matching.resolution import Directory, Resolved, resolve
from kgfusion.ontology_matching.similarities import Comparison, study
from kgfusion.ontology_matching.stroma import Thesaurus

SYNONYMS_SHOWN, PARENTS_SHOWN = 10, 5
"""Enough for a reviewer to tell what a concept is."""

T = TypeVar("T")


class Workspace:
    def __init__(self, inputs: Inputs, cache: Cache, encoder: Encoder, progress: Progress) -> None:
        inputs = _named_apart(inputs)
        self.inputs, self.cache, self.progress = inputs, cache, progress
        self.notes: list[str] = []
        self._encoder = encoder
        self._code = _code_digest()
        self.source, self.target = self._ontology(inputs.source), self._ontology(inputs.target)
        self._directories = Directory(self.source.concepts), Directory(self.target.concepts)
        self.published = self.mapping(inputs.known) if inputs.known else Resolved()
        decided = resolve(inputs.decisions, *self._directories, directed=True)
        if decided.missing:
            raise InvalidRequestError(
                f"A decision names '{decided.missing[0]}', which is not in its ontology."
            )
        self.rejected = (self.published.rejected - decided.matches.keys()) | decided.rejected
        self.reviewed = {s for s, _ in decided.matches}
        merged = self.published.matches | decided.matches
        self.known = {pair: predicate for pair, predicate in merged.items() if pair not in self.rejected}
        self.reference = self.mapping(inputs.reference).matches if inputs.reference else None
        self.thesaurus = Thesaurus(self._ontology(inputs.thesaurus)) if inputs.thesaurus else None

    @cached_property
    def comparison(self) -> Comparison:
        source = self._profile(self.inputs.source, self.source)
        target = self._profile(self.inputs.target, self.target)
        self.progress("learning from the ontologies", 0)
        return Comparison(source, target, *self.remember(("study",), lambda: study(source, target)))

    def remember(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """For what depends on both ontologies, and otherwise only on `key`."""
        inputs = self.inputs
        return self.cache.get(
            (self._code, self._model, inputs.source, inputs.target, inputs.language, key), compute
        )

    def mapping(self, file: File) -> Resolved:
        listed, directed, unknown_types = self._read(file, lambda path: read_mapping(path, file.filename))
        resolved = resolve(listed, *self._directories, directed)
        self._report_missing(file, resolved.missing, len(listed), "pairs")
        if resolved.swapped:
            self.notes.append(f"{file.filename} goes from the target to the source, and was turned round.")
        if resolved.backwards:
            self.notes.append(
                f"{file.filename}: broad and narrow were read from its second side to its first. "
                "To set the direction, head its columns subject_id and object_id."
            )
        if unknown_types:
            self.notes.append(
                f"{file.filename}: pairs of an unknown type, such as '{min(unknown_types)}', "
                "were read as untyped matches."
            )
        if not listed:
            self.notes.append(f"{file.filename} holds no pairs.")
        return resolved

    def subjects(self, file: File) -> set[int]:
        found = {name: self._directories[0].find(name) for name in self._read(file, read_identifiers)}
        self._report_missing(file, [name for name, n in found.items() if n is None], len(found), "lines")
        return {position for position in found.values() if position is not None}

    def summaries(self) -> list[Summary]:
        return [
            Summary(
                file.filename,
                ontology.format,
                len(ontology.concepts),
                sum(len(concept.synonyms) for concept in ontology.concepts),
                sum(bool(concept.definition) for concept in ontology.concepts),
                sum(len(concept.parents) for concept in ontology.concepts),
                ontology.imports,
                dict(ontology.skipped),
            )
            for file, ontology in ((self.inputs.source, self.source), (self.inputs.target, self.target))
        ]

    @cached_property
    def _model(self) -> bytes:
        """An encoder is known by what it makes of one text."""
        return self._encoder.encode(["ontology"]).tobytes()

    def _ontology(self, file: File) -> Ontology:
        def read(path: Path) -> Ontology:
            return read_ontology(path, file.filename, self.inputs.language)

        return self.cache.get((self._code, file, self.inputs.language), lambda: self._read(file, read))

    def _profile(self, file: File, ontology: Ontology) -> Profile:
        def progress(stage: str, fraction: float) -> None:
            self.progress(f"{stage} {file.filename}", fraction)

        key = self._code, "wording", file, self.inputs.language
        keys, starts, texts = self.cache.get(key, lambda: wording(ontology))
        vectors = self.cache.get((self._model, texts), lambda: embed(texts, self._encoder, progress))
        return Profile(ontology.concepts, keys, starts, vectors[: len(keys)], vectors[len(keys) :])

    def _read(self, file: File, reader: Callable[[Path], T]) -> T:
        self.progress(f"reading {file.filename}", 0)
        if not (path := self.cache.upload(file.digest)):
            raise NotFoundError(f"The server does not hold {file.filename}. Upload it again.")
        try:
            return reader(path)
        except ReadError as error:
            raise UnreadableFileError(f"{file.filename}: {error}") from error

    def _report_missing(self, file: File, missing: list[str], total: int, what: str) -> None:
        if missing and len(missing) == total:
            raise InvalidRequestError(
                f"{file.filename}: none of its {what} fits these ontologies: '{missing[0]}' is not found. "
                "Check that SOURCE and TARGET are the right files, in the right order."
            )
        if missing:
            self.notes.append(
                f"{file.filename}: left out {len(missing):,} of {total:,} {what} "
                f"with a concept that is not found, such as '{missing[0]}'."
            )


def shown(ontology: Ontology, position: int) -> Shown:
    concept = ontology.concepts[position]
    parents = tuple(ontology.concepts[parent].label for parent in concept.parents[:PARENTS_SHOWN])
    return Shown(concept.iri, concept.label, concept.synonyms[:SYNONYMS_SHOWN], concept.definition, parents)


def _named_apart(inputs: Inputs) -> Inputs:
    """A table's IRIs hold its name, so two versions of one would share IRIs for different concepts."""
    source, target = inputs.source, inputs.target
    if source.digest == target.digest or formats.stem(source.filename) != formats.stem(target.filename):
        return inputs
    return replace(inputs, target=target._replace(filename=f"target-{target.filename}"))


def _code_digest() -> bytes:
    """Part of the keys, so that nothing computed by another version is ever used."""
    files = (
        path for module in (model.__file__, __file__) for path in sorted(Path(module).parent.glob("*.py"))
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
