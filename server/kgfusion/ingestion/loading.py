"""Adds one file to the store, in place of any that it replaces."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from kgfusion.builders.formats import is_document, read
from kgfusion.builders.graph import Entity, ReadError, ReadOptions, ReadReport, Triple
from kgfusion.builders.upload import Upload as Content
from kgfusion.encoding.encoder import Encoder
from kgfusion.errors import LlmError, UnreadableFileError
from kgfusion.ingestion.fields import index_values
from kgfusion.ingestion.files import kept_options, place
from kgfusion.ingestion.names import index_names
from kgfusion.ingestion.triples import write_triples
from kgfusion.store.rows import File
from kgfusion.store.writer import Writer

Progress = Callable[[str, float], None]
"""Takes a stage and how much of it is done. It may raise to abandon the work."""


@dataclass(frozen=True)
class Upload:
    """A file to add, already on the server's disk."""

    path: Path
    filename: str
    """The name on the user's machine, which gives the format and the source's default name."""
    origin: str
    """Identifies the file on the user's machine: adding the same origin again replaces it. Never opened."""
    name: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)


def load(writer: Writer, upload: Upload, encoder: Encoder, progress: Progress) -> tuple[File, int, bool]:
    """Returns the stored file, how many sources it holds, and whether it replaced one."""
    name, replaced = place(writer.files().values(), upload.filename, upload.origin, upload.name)
    options, report = kept_options(upload.options, replaced), ReadReport()

    def reading() -> None:
        progress("reading", report.fraction_read)

    with writer.all_or_nothing():
        known_names = writer.last_name()
        file = writer.add_file(name, upload.filename, upload.origin, options)
        try:
            graph = _graph(Content(upload.path, options, report), upload.filename, reading)
            fields, claims = write_triples(writer, file, name, graph, reading)
        except ReadError as error:
            raise UnreadableFileError(f"{upload.filename}: {error}") from error
        except LlmError as error:
            raise LlmError(f"{upload.filename}: {error}") from error
        if not claims:
            kept = f" '{name}' is unchanged: to delete it, remove it." if replaced else ""
            raise UnreadableFileError(f"{upload.filename}: it holds no records.{kept}")
        completeness = index_values(writer, file, fields, partial(progress, "indexing"))
        index_names(writer, file, known_names, encoder, partial(progress, "embedding"))
        writer.finish_file(file, report, {id: (count, completeness[id]) for id, count in claims.items()})
        if replaced:  # Last, so that the names and sources of both are kept, with their vectors and priors.
            writer.copy_prior(replaced.name, name)
            writer.remove_file(replaced.id)
    return (
        File(file, name, upload.filename, upload.origin, options, report),
        len(claims),
        replaced is not None,
    )


def _graph(content: Content, filename: str, reading: Callable[[], None]) -> Iterator[Entity | Triple]:
    if not is_document(filename, content):
        return read(content.path, filename, content.options, content.report)
    from kgfusion.ingestion import documents  # Only a document waits for the LLM's libraries.

    return documents.read(content, reading)
