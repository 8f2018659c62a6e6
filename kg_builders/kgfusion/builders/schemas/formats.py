"""The way in: a file goes in, a schema comes out."""

from dataclasses import replace
from pathlib import Path

from kgfusion.builders import formats
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.schemas import dictionary
from kgfusion.builders.schemas.model import Schema
from kgfusion.builders.upload import Upload

MAX_TEXT_CHARS = 8_000_000
"""Of SQL or JSON, which is parsed whole: the greatest number of columns, each with a long description."""


def read_schema(path: Path, filename: str, encoding: str = "") -> Schema:
    """Reads the file at `path` in the format that `filename` implies, or raises `ReadError`."""
    stem = formats.stem(filename).removesuffix(".schema")
    schema = _read(Upload(path, ReadOptions(encoding=encoding), ReadReport()), filename, stem)
    return replace(schema, named_after_file=list(schema.tables) == [stem])


def _read(upload: Upload, filename: str, stem: str) -> Schema:
    suffix, format_ = Path(filename.removesuffix(".gz")).suffix.lower(), formats.format_of(filename)
    if suffix in (".sql", ".ddl"):
        from kgfusion.builders.schemas import ddl

        return ddl.read(_text(upload))
    if suffix == ".json":
        from kgfusion.builders.schemas import json_schema

        return json_schema.read(_text(upload), stem)
    if suffix in formats.TEXT_SUFFIXES or (format_ and format_.yields is formats.Yields.TABLES):
        return dictionary.read(
            formats.read_tables(upload.path, filename, upload.options, upload.report), stem
        )
    raise ReadError(
        "a schema is SQL (.sql, .ddl), a data dictionary (.csv, .tsv, .xlsx) or JSON Schema (.json). "
        "For the fields of any other file, add it as a source and give the source's name"
    )


def _text(upload: Upload) -> str:
    pieces, length = [], 0
    for piece in upload.text():
        pieces.append(piece)
        if (length := length + len(piece)) > MAX_TEXT_CHARS:
            raise ReadError(
                f"it is longer than the limit of {MAX_TEXT_CHARS:,} characters; leave out any rows"
            )
    return "".join(pieces)
