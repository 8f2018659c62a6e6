"""Records become entities and triples."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from kgfusion.builders import field_words, limits, naming
from kgfusion.builders.graph import Entity, ReadError, ReadOptions, ReadReport, Role, Triple
from kgfusion.builders.records import Fields, Record, with_names_in_reach

MAX_PATH_STEPS = 4
"""`details.location.address.city` is as long a path as anyone asks for. Links reach what lies deeper."""

SHARED_OBJECTS = 20_000
"""How many nested objects are remembered, so that identical ones are one entity and memory stays flat."""

SUMMARY_CHARS = 200
"""An unnamed object's summary should fit a line or two of evidence."""

_CLAIM_HEADERS = (("entity", "attribute", "value"), ("subject", "predicate", "object"))


def check_options(records: Iterable[Record], options: ReadOptions) -> None:
    """Refuses a field that the user named and no record has. Reads no further than it must."""
    missing = {"--key": options.key, "--source-column": options.source_column}
    seen: dict[str, None] = {}
    for record in with_names_in_reach(records, options.key):
        fields = [field for field, value in record.fields if isinstance(value, str)]
        seen.update(dict.fromkeys(fields))
        missing = {
            flag: name for flag, name in missing.items() if name and not field_words.find(name, fields)
        }
        if not missing:
            return
    for flag, name in missing.items():
        if name:
            raise ReadError(f"there is no field {name!r} for {flag}; the fields are: {', '.join(seen)}")


def build(records: Iterable[Record], options: ReadOptions, report: ReadReport) -> Iterator[Entity | Triple]:
    """Holds back a sample of each kind of record to settle its layout, and streams the rest."""
    graph = _Graph(report)
    samples: dict[str, list[Record]] = defaultdict(list)
    layouts: dict[str, _Layout] = {}

    def settle(kind: str) -> Iterator[Entity | Triple]:
        sample = samples.pop(kind)
        layout = layouts[kind] = _layout_of([record.fields for record in sample], options)
        names = (" + ".join(each.name) for each in layouts.values() if each.name)
        report.naming_field = ", ".join(dict.fromkeys(names))
        for record in sample:
            yield from graph.add(record, layout)

    for record in with_names_in_reach(records, options.key):
        if layout := layouts.get(record.kind):
            yield from graph.add(record, layout)
        else:
            samples[record.kind].append(record)
            if len(samples[record.kind]) == naming.SAMPLE_RECORDS:
                yield from settle(record.kind)
    for kind in list(samples):
        yield from settle(kind)


def summary(values: Iterable[str]) -> str:
    """What stands for an entity that has no name."""
    text = ", ".join(value[: SUMMARY_CHARS + 1] for value in values)
    return text if len(text) <= SUMMARY_CHARS else text[: SUMMARY_CHARS - 1] + "…"


@dataclass(frozen=True)
class _Layout:
    """The part that each field plays in one kind of record."""

    name: tuple[str, ...]
    source: str | None
    claim: tuple[str, str] | None = None
    """The attribute and value fields of a table of claims."""


def _layout_of(sample: list[Fields], options: ReadOptions) -> _Layout:
    fields = list(dict.fromkeys(field for record in sample for field, _ in record))
    key = field_words.find(options.key, fields) if options.key else None
    source = field_words.find(options.source_column, fields) if options.source_column else None
    for header in _CLAIM_HEADERS:
        entity, attribute, value = (field_words.find(word, fields) for word in header)
        if entity and attribute and value and key in (None, entity):
            return _Layout((entity,), source or field_words.find("source", fields), (attribute, value))
    return _Layout((key,) if key else naming.infer(sample, source), source)


class _Statement(NamedTuple):
    """A triple without its subject, as it is passed up from a nested object to its parents."""

    relation: str
    value: str
    role: Role
    link: int | None = None
    steps: int = 1


class _Graph:
    """The entities of one file so far."""

    def __init__(self, report: ReadReport) -> None:
        self._report = report
        self._ids = count()
        self._by_name: dict[str, int] = {}
        self._nested: dict[tuple[str, Fields], tuple[int, str, list[_Statement]]] = {}

    def add(self, record: Record, layout: _Layout) -> Iterator[Entity | Triple]:
        fields, place, _ = record
        name = _name(fields, layout.name)
        if not name:
            lacking = f"an empty {' + '.join(layout.name)}" if layout.name else "no field to name them"
            self._report.skipped[f"records with {lacking}"] += 1
            return
        source = _text(fields, layout.source) if layout.source else ""
        if layout.claim:
            attribute = _text(fields, layout.claim[0])
            if not attribute:
                self._report.skipped[f"claims with an empty {layout.claim[0]}"] += 1
                return
            for field, value in fields:
                if value and field not in layout.claim and field not in (layout.source, *layout.name):
                    self._report.skipped[f"values of {field}, which is no part of a claim"] += 1
            fields = tuple((attribute, value) for field, value in fields if field == layout.claim[1])
        elif layout.source:
            fields = tuple(pair for pair in fields if pair[0] != layout.source)
        self._report.records += 1

        subject = self._by_name.get(name)
        if subject is None or not (layout.claim or layout.source):
            subject = next(self._ids)
            if layout.claim or layout.source:
                self._by_name[name] = subject
            yield Entity(subject, name)
        yield from self._describe(subject, fields, () if layout.claim else layout.name, place, source)

    def _describe(
        self,
        subject: int,
        fields: Fields,
        naming_fields: tuple[str, ...],
        place: str,
        source: str,
        said: list[_Statement] | None = None,
    ) -> Iterator[Entity | Triple]:
        """The triples of one subject, which are also added to `said` for its parent."""
        if len(naming_fields) > 1:
            fields, naming_fields = (("name", _name(fields, naming_fields)), *fields), ("name",)
        for field, value in fields:
            if not value:
                continue
            if isinstance(value, str):
                if len(value) > limits.VALUE_CHARS.value:
                    raise limits.value_too_long(place)
                role = Role.NAME if field in naming_fields else Role.FACT
                yield Triple(subject, field, value, place, role, None, source)
                if said is not None:
                    said.append(_Statement(field, value, role))
            else:
                for each in (yield from self._link(field, value, place, source)):
                    yield Triple(subject, each.relation, each.value, place, each.role, each.link, source)
                    if said is not None:
                        said.append(each)

    def _link(
        self, field: str, fields: Fields, place: str, source: str
    ) -> Generator[Entity | Triple, None, list[_Statement]]:
        """Yields a nested object's own graph, and returns what its parent says by holding it."""
        if _is_empty(fields):
            return []
        known = self._nested.get((source, fields))
        if known is None:
            naming_fields = naming.of_nested(tuple(f for f, v in fields if v and isinstance(v, str)))
            known = next(self._ids), _name(fields, naming_fields), []
            yield Entity(known[0], known[1])
            yield from self._describe(known[0], fields, naming_fields, place, source, known[2])
            if len(self._nested) >= SHARED_OBJECTS:
                self._nested.clear()
            self._nested[source, fields] = known
        child, name, said = known
        link = _Statement(field, name or summary(s.value for s in said if s.steps == 1), Role.FACT, child)
        return [link] + [
            _Statement(f"{field}.{s.relation}", s.value, Role.PATH if name else s.role, s.link, s.steps + 1)
            for s in said
            if s.steps < MAX_PATH_STEPS
        ]


def _text(fields: Fields, wanted: str) -> str:
    for field, value in fields:
        if field == wanted and value and isinstance(value, str):
            return value
    return ""


def _name(fields: Fields, naming_fields: tuple[str, ...]) -> str:
    return " ".join([_text(fields, field) for field in naming_fields]).strip()


def _is_empty(value: str | Fields) -> bool:
    return not value if isinstance(value, str) else all(_is_empty(inner) for _, inner in value)
