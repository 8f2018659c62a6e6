"""The formats that can be read, and the way in: a file goes in, entities and triples come out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from kgfusion.builders import plain_text, record_graph
from kgfusion.builders.graph import Entity, ReadError, ReadOptions, ReadReport, Triple
from kgfusion.builders.records import Record
from kgfusion.builders.tables import Table, records_of
from kgfusion.builders.upload import Upload


class Yields(Enum):
    """What a reader gives."""

    TABLES = auto()
    RECORDS = auto()
    QUADS = auto()


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    yields: Yields
    reader: str
    """`module:function`, imported on first use so that a CSV file does not wait for openpyxl."""

    def open(self, upload: Upload) -> Iterator[Any]:
        reader: Callable[[Upload], Iterator[Any]] = resolve_name(f"kgfusion.builders.{self.reader}")
        return reader(upload)


FORMATS = (
    Format("CSV", (".csv",), Yields.TABLES, "csv_reader:tables"),
    Format("TSV", (".tsv", ".tab"), Yields.TABLES, "csv_reader:tables"),
    Format("XLSX", (".xlsx", ".xlsm"), Yields.TABLES, "xlsx_reader:tables"),
    Format("JSON", (".json", ".geojson"), Yields.RECORDS, "json_reader:records"),
    Format("JSON Lines", (".jsonl", ".ndjson"), Yields.RECORDS, "json_reader:line_records"),
    Format("XML", (".xml",), Yields.RECORDS, "xml_reader:records"),
    Format("Turtle", (".ttl",), Yields.QUADS, "rdf_reader:turtle"),
    Format("TriG", (".trig",), Yields.QUADS, "rdf_reader:turtle"),
    Format("N-Triples", (".nt",), Yields.QUADS, "rdf_reader:turtle"),
    Format("N-Quads", (".nq",), Yields.QUADS, "rdf_reader:n_quads"),
    Format("RDF/XML", (".rdf", ".owl"), Yields.QUADS, "rdf_reader:rdf_xml"),
    Format("JSON-LD", (".jsonld",), Yields.QUADS, "rdf_reader:json_ld"),
)

_BY_SUFFIX = {suffix: format_ for format_ in FORMATS for suffix in format_.suffixes}

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
"""These give no format: such a file holds a delimited table, or prose, which no reader here can read."""

_DELIMITED_TEXT = Format("Delimited text", TEXT_SUFFIXES, Yields.TABLES, "plain_text:tables")


def read(path: Path, filename: str, options: ReadOptions, report: ReadReport) -> Iterator[Entity | Triple]:
    """Streams the graph of the file at `path`, in the format that `filename` implies.

    A `ReadError` may come at any point of the stream, and what came before it must then be discarded.
    """
    upload = Upload(path, options, report)
    format_ = _true_format(_required_format(filename), upload.during(0, 0))
    report.format = format_.name
    if format_.yields is Yields.QUADS:
        from kgfusion.builders import rdf_graph

        graph = rdf_graph.build(format_.open, upload)
    else:
        if options.key or options.source_column:
            record_graph.check_options(_records(format_, replace(upload, report=ReadReport())), options)
        graph = record_graph.build(_records(format_, upload), options, report)
    for item in graph:
        report.triples += type(item) is Triple
        yield item
    report.fraction_read = 1.0


def read_tables(path: Path, filename: str, options: ReadOptions, report: ReadReport) -> Iterator[Table]:
    """Streams the tables of a CSV, TSV or XLSX file."""
    format_ = _required_format(filename)
    if format_.yields is not Yields.TABLES:
        raise ReadError(f"a table is needed, as CSV, TSV or XLSX, and this is {format_.name}")
    report.format = format_.name
    return format_.open(Upload(path, options, report))


def format_of(filename: str) -> Format | None:
    return _BY_SUFFIX.get(_unzipped(filename).suffix.lower())


def is_document(filename: str, upload: Upload) -> bool:
    """Whether a file is prose. To name one of its fields is to say that it is a table."""
    if not _is_text(filename) or upload.options.key or upload.options.source_column:
        return False
    return not plain_text.is_table(upload)


def stem(filename: str) -> str:
    """The name without its folder, `.gz` and the format's suffix."""
    name = _unzipped(filename)
    return name.stem if format_of(filename) or _is_text(filename) else name.name


def _unzipped(filename: str) -> Path:
    name = Path(filename)
    return Path(name.stem) if name.suffix.lower() == ".gz" else name


def _is_text(filename: str) -> bool:
    return _unzipped(filename).suffix.lower() in TEXT_SUFFIXES


def _required_format(filename: str) -> Format:
    if format_ := format_of(filename):
        return format_
    if _is_text(filename):
        return _DELIMITED_TEXT
    known = ", ".join((*_BY_SUFFIX, *TEXT_SUFFIXES))
    raise ReadError(f"its name does not end in a known format: {known}, or one with .gz")


def _true_format(format_: Format, upload: Upload) -> Format:
    """RDF in a .xml or .json file is read as RDF, if that succeeds and loses nothing."""
    try:
        if format_.name == "XML":
            from kgfusion.builders import xml_events

            if xml_events.root_tag(upload) == xml_events.RDF_ROOT:
                for _ in _BY_SUFFIX[".rdf"].open(upload):
                    pass
                return _BY_SUFFIX[".rdf"]
        elif format_.name == "JSON":
            from kgfusion.builders import json_reader

            if json_reader.has_context(upload):
                from kgfusion.builders import rdf_reader

                if not rdf_reader.undefined_keys(upload):
                    return _BY_SUFFIX[".jsonld"]
    except ReadError:
        pass  # If the plain reader cannot read it either, it says why.
    return format_


def _records(format_: Format, upload: Upload) -> Iterator[Record]:
    found = format_.open(upload)
    return records_of(found) if format_.yields is Yields.TABLES else found
