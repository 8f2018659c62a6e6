"""Quads become entities and triples, each triple exactly as it was stated."""

import marshal
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kgfusion.builders import field_words, limits
from kgfusion.builders.graph import Entity, ReadError, Role, Triple
from kgfusion.builders.record_graph import summary
from kgfusion.builders.upload import Upload

_PARSE_PASS = 0.4
"""The share of the work that parsing takes, when the triples are being stored."""

_BATCH = 10_000
"""Statements held in memory at a time."""

_SUMMARY_VALUES = 8
"""Enough of a blank node's values to recognise it by."""

_STRING = "http://www.w3.org/2001/XMLSchema#string"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_LABELS = (
    f"{_SKOS}prefLabel",
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "http://www.w3.org/2006/vcard/ns#fn",
    "http://purl.org/dc/terms/title",
    "http://purl.org/dc/elements/1.1/title",
)
"""Best first. After them comes any predicate that is called name, title or label."""
_ALIASES = frozenset({"altLabel", "hiddenLabel", "alternateName", "alternative", "hasExactSynonym"})
_HONORIFIC = "http://xmlns.com/foaf/0.1/title"

# Subject, predicate, literal, datatype, linked entity, graph, place.
_Statement: TypeAlias = tuple[int, str, str, str, int | None, str, str]


class _Label(NamedTuple):
    """The least of an entity's labels names it."""

    rank: tuple[bool, int]
    text: str
    predicate: str


def build(
    reader: Callable[[Upload], Iterable[tuple[Quad, str]]], upload: Upload
) -> Iterator[Entity | Triple]:
    """A label may come last in a file, so statements wait on disk until every name is known."""
    if upload.options.source_column:
        raise ReadError("--source-column does not apply to RDF, where each named graph is a source")
    resources = _Resources(upload.options.key)
    statements = resources.note(reader(upload.during(0, _PARSE_PASS)))
    with tempfile.TemporaryFile() as spool:
        sizes = []
        while batch := list(islice(statements, _BATCH)):
            sizes.append(spool.write(marshal.dumps(batch)))
        resources.check_key()
        upload.report.records = len(resources.subjects)
        upload.report.naming_field = resources.naming_field()

        shown: list[str] = []
        for entity in resources.entities():
            shown.append(entity.name or summary(resources.blank_values.get(entity.id, [entity.iri])))
            yield entity
        naming = {subject: label.predicate for subject, label in resources.names.items()}
        relations = resources.relations
        spool.seek(0)
        for number, size in enumerate(sizes, 1):
            for subject, predicate, text, datatype, link, graph, place in marshal.loads(spool.read(size)):
                role = Role.NAME if link is None and naming.get(subject) == predicate else Role.FACT
                value = text if link is None else shown[link]
                yield Triple(
                    subject, relations[predicate], value, place, role, link, graph, predicate, datatype
                )
            upload.during(_PARSE_PASS, 1).advance(number / len(sizes))


def local_name(iri: str) -> str:
    """The last step of an IRI, unescaped."""
    trimmed = iri.rstrip("/#")
    steps = re.split("[/#]" if "/" in trimmed or "#" in trimmed else ":", trimmed)
    return unquote(steps[-1]) or iri


class _Resources:
    """The IRIs and blank nodes of one file, and what they are called."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._ids: dict[NamedNode | BlankNode, int] = {}
        self._aliases: dict[int, list[str]] = defaultdict(list)
        self._ranks: dict[str, int | None] = {}
        self.relations: dict[str, str] = {}
        self.subjects: set[int] = set()
        self.names: dict[int, _Label] = {}
        self.blank_values: dict[int, list[str]] = defaultdict(list)

    def note(self, quads: Iterable[tuple[Quad, str]]) -> Iterator[_Statement]:
        ids = self._ids
        for quad, place in quads:
            node, predicate, term, graph_name = (
                quad.subject,
                quad.predicate.value,
                quad.object,
                quad.graph_name,
            )
            assert isinstance(node, NamedNode | BlankNode)
            subject = ids.setdefault(node, len(ids))
            self.subjects.add(subject)
            if predicate not in self.relations:
                self.relations[predicate] = local_name(predicate) or "unnamed"
                self._ranks[predicate] = self._rank(predicate)
            graph = graph_name.value if isinstance(graph_name, NamedNode) else ""
            if isinstance(term, Literal):
                text, language = term.value, term.language
                if len(text) > limits.VALUE_CHARS.value:
                    raise limits.value_too_long(place)
                if (rank := self._ranks[predicate]) is not None:
                    self._note_label(subject, _Label((_is_foreign(language), rank), text.strip(), predicate))
                elif self.relations[predicate] in _ALIASES:
                    self._aliases[subject].append(text.strip())
                if isinstance(node, BlankNode) and len(self.blank_values[subject]) < _SUMMARY_VALUES:
                    self.blank_values[subject].append(summary([text]))
                if language:
                    datatype = f"@{language}--{term.direction}" if term.direction else f"@{language}"
                else:
                    datatype = term.datatype.value
                yield subject, predicate, text, "" if datatype == _STRING else datatype, None, graph, place
            elif isinstance(term, NamedNode | BlankNode):
                yield subject, predicate, "", "", ids.setdefault(term, len(ids)), graph, place
            else:
                yield subject, predicate, f"<<( {term} )>>", "", None, graph, place

    def entities(self) -> Iterator[Entity]:
        for node, number in self._ids.items():
            label = self.names.get(number)
            if isinstance(node, BlankNode):
                # The parser labels anonymous nodes at random, and one file should give one graph.
                iri, name = f"_:b{number}", label.text if label else ""
            else:
                iri = node.value
                name = label.text if label else local_name(iri).replace("_", " ").strip() or iri
            aliases = (alias for alias in self._aliases.get(number, ()) if alias and alias != name)
            yield Entity(number, name, iri, tuple(dict.fromkeys(aliases)))

    def naming_field(self) -> str:
        used = Counter(self.relations[label.predicate] for label in self.names.values())
        return ", ".join(relation for relation, _ in used.most_common()) or "IRI"

    def check_key(self) -> None:
        if self._key and -1 not in self._ranks.values():
            known = ", ".join(dict.fromkeys(self.relations.values()))
            raise ReadError(f"there is no predicate {self._key!r} for --key; the predicates are: {known}")

    def _rank(self, predicate: str) -> int | None:
        relation = self.relations[predicate]
        if self._key and field_words.find(self._key, (relation, predicate)):
            return -1
        if predicate in _LABELS:
            return _LABELS.index(predicate)
        if predicate != _HONORIFIC and field_words.own_name((relation,)):
            return len(_LABELS) + (not field_words.first_among([relation], field_words.NAMES))
        return None

    def _note_label(self, subject: int, label: _Label) -> None:
        if not label.text:
            return
        best = self.names.setdefault(subject, label)
        if best is label:
            return
        if _order(label) < _order(best):
            self.names[subject], best, label = label, label, best
        # Beside a better name, a home-made `title` is more likely a job than another name.
        if label.rank[1] <= len(_LABELS) or label.predicate == best.predicate:
            self._aliases[subject].append(label.text)


def _order(label: _Label) -> tuple[bool, bool, bool, int]:
    """The user's key first, then real labels before home-made titles, then English before other languages."""
    foreign, rank = label.rank
    return rank >= 0, rank > len(_LABELS), foreign, rank


def _is_foreign(language: str | None) -> bool:
    return language is not None and language.partition("-")[0].lower() not in ("en", "mul")
