"""Mappings as SSSOM TSV, OAEI Alignment RDF, SKOS statements, or a crosswalk in a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

import yaml
from pyoxigraph import NamedNode, Quad

from kgfusion.builders import csv_reader, formats, xml_events
from kgfusion.builders.graph import ReadError, ReadOptions, ReadReport
from kgfusion.builders.ontologies.model import Correspondence, Predicate
from kgfusion.builders.ontologies.reading import quads, rdf_syntax, suffix
from kgfusion.builders.tables import Row, Table
from kgfusion.builders.upload import Upload

_WORDS = {
    Predicate.EXACT: "= exact exactmatch equivalent equivalentclass equivalentproperty sameas synonym",
    Predicate.BROAD: "< broad broader broadmatch subclassof subpropertyof isa hypernym",
    Predicate.NARROW: "> narrow narrower narrowmatch superclassof hyponym",
    Predicate.CLOSE: "~ close closematch",
    Predicate.RELATED: "related relatedmatch",
    Predicate.UNTYPED: "mappingrelation",
}
_PREDICATES = {word: predicate for predicate, words in _WORDS.items() for word in words.split()}
_DENIALS = {
    "%",
    "no",
    "not",
    "none",
    "false",
    "nomatch",
    "notamatch",
    "rejected",
    "disjointwith",
    "differentfrom",
}
_AFFIRMATIONS = {"", "yes", "true", "match", "accepted"}

_SUBJECT = re.compile(r"(subject|source|from|entity1)(id|uri|iri|code|label)?")
_OBJECT = re.compile(r"(object|target|to|entity2)(id|uri|iri|code|label)?")
_IDENTIFIER = re.compile(r".*(id|uri|iri|code)")
_PREDICATE = re.compile(r"predicate(id)?|relation(ship)?|(match|mapping)?type(ofmatch)?|match")
_NO_TERM = "NoTermFound"


class MappingFile(NamedTuple):
    correspondences: list[Correspondence]
    directed: bool = True
    """False for a table whose header does not say which of its two sides is the subject."""
    unknown_types: frozenset[str] = frozenset()
    """As written. Their pairs are untyped."""


class _AfterComments(Upload):
    """SSSOM's metadata can be longer than any preamble that a table is expected to have."""

    def lines(self) -> Iterator[str]:
        lines = super().lines()
        for line in lines:
            if not _is_metadata(line):
                yield line
                break
        yield from lines


def read_mapping(path: Path, filename: str) -> MappingFile:
    upload = Upload(path, ReadOptions(), ReadReport())
    if syntax := rdf_syntax(upload, filename):
        cells = list(_cells(upload)) if syntax.name == "RDF/XML" else []
        return MappingFile(cells or list(_statements(quads(syntax, upload))))
    if suffix(filename) in (".tsv", ".csv", ".txt"):
        prefixes = _prefixes(upload.lines())
        tables = csv_reader.tables(_AfterComments(path, upload.options, upload.report))
    else:
        prefixes, tables = {}, formats.read_tables(path, filename, upload.options, upload.report)
    for table in tables:
        return _table(table, prefixes)
    raise ReadError("it holds no table")


def read_identifiers(path: Path) -> list[str]:
    """One identifier on each line."""
    lines = (line.strip().strip('"<>') for line in Upload(path, ReadOptions(), ReadReport()).lines())
    return [line for line in lines if line and not line.startswith("#")]


def _word(type_: str) -> str:
    return re.sub(r"[\s_-]", "", re.split("[:#/]", type_)[-1].casefold())


def _confidence(text: str | None) -> float | None:
    try:
        confidence = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return confidence if 0 <= confidence <= 1 else None


def _cells(upload: Upload) -> Iterator[Correspondence]:
    """Read as plain XML, because published alignments are often not valid RDF."""
    for opening, _, cell in xml_events.events(upload):
        if opening or cell.tag.rpartition("}")[2] != "Cell":
            continue
        ends = [cell.find(f"{{*}}entity{n}") for n in (1, 2)]
        iris = [str(next(iter(end.attrib.values()), "")) for end in ends if end is not None]
        if len(iris) < 2 or not all(iris):
            raise ReadError("a Cell must name its entity1 and entity2 by IRI", xml_events.place(cell))
        word, confidence = (
            _word(cell.findtext("{*}relation") or "="),
            _confidence(cell.findtext("{*}measure")),
        )
        predicate = _PREDICATES.get(word, Predicate.UNTYPED)
        yield Correspondence(iris[0], iris[1], predicate, confidence, negated=word in _DENIALS)
        xml_events.release(cell)


def _statements(found: Iterable[Quad]) -> Iterator[Correspondence]:
    for quad in found:
        predicate = _PREDICATES.get(_word(quad.predicate.value))
        if predicate and isinstance(quad.subject, NamedNode) and isinstance(quad.object, NamedNode):
            yield Correspondence(quad.subject.value, quad.object.value, predicate)


def _is_metadata(line: str) -> bool:
    return not line.strip() or line.startswith(("#", '"#', "```"))


def _prefixes(lines: Iterable[str]) -> dict[str, str]:
    """The `curie_map` of the metadata, also after a spreadsheet has quoted and padded its lines."""
    block = []
    for line in takewhile(_is_metadata, lines):
        line = line.rstrip("\r\n\t,; ")
        if not line.startswith("```"):  # Left by pasting from Markdown.
            block.append((line[1:-1].replace('""', '"') if line.startswith('"') else line)[1:])
    if not any("curie_map" in line for line in block):
        return {}
    try:
        prefixes = yaml.load("\n".join(block), yaml.BaseLoader)["curie_map"]
        return {prefix: namespace.strip() for prefix, namespace in prefixes.items()}
    except (yaml.YAMLError, RecursionError, TypeError, KeyError, AttributeError) as error:
        raise ReadError("the metadata above the table is not YAML with a valid curie_map") from error


def _table(table: Table, prefixes: dict[str, str]) -> MappingFile:
    header = [re.sub(r"[\W_]", "", name.casefold()) for name in table.header]
    ends = [*_matching(header, _SUBJECT)[:1], *_matching(header, _OBJECT)[:1]]
    kinds = sorted(_matching(header, _PREDICATE), key=lambda n: not header[n].startswith("predicate"))[:1]
    directed = len(ends) == 2
    if not directed:
        others = [n for n in range(len(header)) if n not in kinds]
        ends = others if len(others) == 2 else [n for n in _matching(header, _IDENTIFIER) if n in others]
    if len(ends) != 2:
        raise ReadError(
            "its columns do not say what is mapped; head them subject_id, predicate_id, object_id"
        )

    def expanded(name: str) -> str:
        prefix, _, local = name.partition(":")
        return prefixes[prefix] + local if prefix in prefixes and not local.startswith("//") else name

    # With no header row, the first pair stands in its place.
    is_headless = not directed and all(":" in table.header[n] for n in ends)
    found, unknown = [], set()
    for cells, place in chain([Row(table.header, "")] if is_headless else [], table.rows):
        subject, object_ = (cells[n] for n in ends)
        if not (subject and object_) or subject.endswith(_NO_TERM) or object_.endswith(_NO_TERM):
            continue
        row = dict(zip(header, cells, strict=True))
        word = _word(cells[kinds[0]]) if kinds else ""
        if not (word in _PREDICATES or word in _DENIALS or word in _AFFIRMATIONS):
            unknown.add(cells[kinds[0]])
        negated = row.get("predicatemodifier", "").casefold()
        if negated not in ("", "not"):
            raise ReadError("predicate_modifier must be empty or Not", place)
        found.append(
            Correspondence(
                expanded(subject),
                expanded(object_),
                _PREDICATES.get(word, Predicate.UNTYPED),
                _confidence(row.get("confidence")),
                row.get("subjectlabel", ""),
                row.get("objectlabel", ""),
                bool(negated) != (word in _DENIALS),
            )
        )
    return MappingFile(found, directed, frozenset(unknown))


def _matching(header: Sequence[str], pattern: re.Pattern[str]) -> list[int]:
    """Columns of labels come last."""
    found = (n for n, name in enumerate(header) if pattern.fullmatch(name))
    return sorted(found, key=lambda n: header[n].endswith("label"))
