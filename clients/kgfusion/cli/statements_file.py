"""Reads the file that `verify` takes: a text, a table, or one statement to a line."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kgfusion.builders.formats import format_of
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.upload import Upload
from kgfusion.client.verification import Statement, table
from kgfusion.errors import UnreadableFileError
from kgfusion.v1.verification_pb2 import StatedTriple

STANDARD_INPUT = Path("-")

_TABLE_FORMATS = {"CSV": "csv", "TSV": "csv", "JSON": "json"}
_PARTS = (("subject", "entity"), ("relation", "predicate", "attribute"), ("value", "object"))


def read_statements(path: Path, key: str, encoding: str) -> list[Statement]:
    """Markdown is a text, which may hold tables, unless a `key` column is named."""
    known = format_of(path.name)
    name = known.name if known else ""
    try:
        if name and name not in (*_TABLE_FORMATS, "JSON Lines"):
            raise ReadError(f"{name} cannot be verified: save it as CSV, JSON, JSON Lines, Markdown or text")
        with _on_disk(path) as stored:
            upload = Upload(stored, ReadOptions(encoding=encoding), ReadReport())
            if name == "JSON Lines":
                return [_line(line, f"line {n}") for n, line in enumerate(upload.lines(), 1) if line.strip()]
            text = "".join(upload.text())
    except ReadError as error:
        raise UnreadableFileError(f"{path}: {error}") from error
    return [table(text, format=_TABLE_FORMATS.get(name, ""), key=key) if name or key else text]


@contextmanager
def _on_disk(path: Path) -> Iterator[Path]:
    if path != STANDARD_INPUT:
        yield path
        return
    with TemporaryDirectory() as folder:
        (copy := Path(folder, "input")).write_bytes(sys.stdin.buffer.read())
        yield copy


def _line(line: str, place: str) -> Statement:
    try:
        item = json.loads(line, parse_int=str, parse_float=str)
        json.dumps(item, ensure_ascii=False).encode()  # Half of a surrogate pair cannot be sent.
    except (ValueError, RecursionError) as error:
        raise ReadError(f"it is not valid JSON ({error})", place) from error
    if isinstance(item, dict) and isinstance(item.get("text"), str):
        return str(item["text"])
    parts, negated = item, False
    if isinstance(item, dict):
        parts = [next((item[name] for name in names if name in item), None) for names in _PARTS]
        negated = item.get("negated") is True
    if isinstance(parts, list) and len(parts) == len(_PARTS):
        subject, relation, value = parts
        values = [
            json.dumps(v) if isinstance(v, bool) else v
            for v in (value if isinstance(value, list) else [value])
        ]
        if all(isinstance(part, str) for part in (subject, relation, *values)):
            return StatedTriple(subject=subject, relation=relation, value="; ".join(values), negated=negated)
    raise ReadError('it needs a "text", or a "subject", a "relation" and a "value"', place)
