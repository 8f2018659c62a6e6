"""The way in for ontologies: a file in any of their formats goes in, concepts come out."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pyoxigraph import Quad

from kgfusion.builders import formats
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.ontologies import obo, path_list, rdf_ontology, table_ontology
from kgfusion.builders.ontologies.model import Ontology
from kgfusion.builders.tables import HEAD_ROWS
from kgfusion.builders.upload import Upload

_READ_AS = {".xml": ".rdf", ".rdfs": ".rdf", ".skos": ".rdf", ".owl": ".rdf", ".owx": ".rdf"}
_READ_AS |= {".json": ".jsonld", ".n3": ".ttl"}


def read_ontology(path: Path, filename: str, language: str = "en") -> Ontology:
    """Texts in `language` are preferred, where a file tags them."""
    upload = Upload(path, ReadOptions(), ReadReport())
    head = list(islice(upload.lines(), HEAD_ROWS)) if suffix(filename) == ".txt" else []
    if suffix(filename) == ".obo" or "[Term]" in map(str.strip, head):
        return obo.read(upload.lines())
    if syntax := rdf_syntax(upload, filename):
        return rdf_ontology.read(quads(syntax, upload), syntax.name, language)
    if path_list.is_one(head):
        upload.report.format = "list of paths"
        tables = iter([path_list.table(upload.lines())])
    else:
        tables = formats.read_tables(path, filename, upload.options, upload.report)
    return table_ontology.read(tables, formats.stem(filename), upload.report, language)


def suffix(filename: str) -> str:
    return Path(filename.lower().removesuffix(".gz")).suffix


def rdf_syntax(upload: Upload, filename: str) -> formats.Format | None:
    """None if the file is not RDF. A name such as .owl says nothing of the syntax, so its start does."""
    named = _READ_AS.get(suffix(filename), suffix(filename))
    if named == ".rdf":
        start = next(upload.text()).lstrip()
        if start.startswith(("Prefix(", "Prefix:", "Ontology(")):
            raise ReadError("it is OWL in a syntax that is not RDF; save it as RDF/XML or Turtle")
        if not start.startswith("<") or start.startswith(("<http", "<urn:")):
            named = ".ttl"
    format_ = formats.format_of(f"file{named}")
    return format_ if format_ and format_.yields is formats.Yields.QUADS else None


def quads(syntax: formats.Format, upload: Upload) -> Iterator[Quad]:
    return (quad for quad, _ in syntax.open(upload))
