"""Where a schema or a mapping comes from: the bytes of a file, or the fields of a loaded source."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from kgfusion.builders.graph import ReadError
from kgfusion.builders.schemas.formats import read_schema
from kgfusion.builders.schemas.model import Column, Name, Schema, schema_of
from kgfusion.errors import LimitExceededError, NotFoundError, UnreadableFileError
from kgfusion.query.engine import Engine
from kgfusion.schema_matching.decisions import Decision
from kgfusion.schema_matching.mapping_files import read_decisions
from kgfusion.values.style import Kind

_TYPES = {Kind.NUMBER: "number", Kind.TIME: "datetime", Kind.BOOLEAN: "boolean", Kind.CODE: ""}


class Document(NamedTuple):
    name: str
    """A file's name, which gives its format."""
    content: bytes
    encoding: str = ""


class Loaded(NamedTuple):
    name: str


def schema_from(engine: Engine, given: Document | Loaded) -> Schema:
    if isinstance(given, Document):
        with _on_disk(given) as path:
            return read_schema(path, given.name, given.encoding)
    with engine.read() as view:
        catalog = view.graph.snapshot.catalog
    if (file := catalog.file_named(given.name)) is None:
        raise NotFoundError(f"there is no file or loaded source '{given.name}'")
    fields = (field for field in catalog.fields.values() if field.file == file.id)
    try:
        return schema_of(
            (Column(Name(file.name, f.name), _TYPES.get(f.style.kind, "text")) for f in fields), {}
        )
    except ReadError as error:
        raise LimitExceededError(f"{given.name}: {error}") from error


def decisions_from(document: Document) -> list[Decision]:
    with _on_disk(document) as path:
        return read_decisions(path, document.name)


@contextmanager
def _on_disk(document: Document) -> Iterator[Path]:
    """The readers take a path. The client has no say in this one."""
    with tempfile.TemporaryDirectory(prefix="kgfusion-schema-") as folder:
        path = Path(folder) / "upload"
        path.write_bytes(document.content)
        try:
            yield path
        except ReadError as error:
            raise UnreadableFileError(f"{document.name}: {error}") from error
