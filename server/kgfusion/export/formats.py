"""Writes fused records as CSV, JSON Lines or Turtle."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kgfusion.export.records import FusedRecord, FusedValue, unused_name
from kgfusion.query.rdf_terms import OWN, RELATION, literal, ntriples, own_iri, source_iri
from kgfusion.query.spreadsheets import csv_line

DECIMALS = 4
"""Of a veracity. It is not known more exactly than this."""

_TURTLE_PREFIXES = f"""@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix kg: <{OWN}> .
"""


class Layout(NamedTuple):
    header: str
    write: Callable[[FusedRecord], str]


def _csv(relations: Sequence[str]) -> Layout:
    own = ["id", "name", "iri", "sources", "contested"]
    suffixes = ("", " veracity", " sources", " rejected")
    taken = set(own)
    columns = [unused_name(relation + suffix, taken) for relation in relations for suffix in suffixes]
    places = {relation: len(own) + len(suffixes) * number for number, relation in enumerate(relations)}

    def write(record: FusedRecord) -> str:
        contested = _listed(fact.relation for fact in record.facts if fact.contested)
        cells = [record.id, record.name, record.iri, _listed(record.sources), contested, *[""] * len(columns)]
        for relation, values, rejected, _ in record.facts:
            cells[places[relation] : places[relation] + len(suffixes)] = (
                _listed(value.text for value in values),
                _listed(f"{value.veracity:.{DECIMALS}f}" for value in values),
                _listed(", ".join(value.sources) for value in values),
                _listed(value.text for value in rejected),
            )
        return csv_line(cells)

    return Layout(csv_line([*own, *columns]), write)


def _json_line(record: FusedRecord) -> str:
    def values(given: list[FusedValue]) -> list[object]:
        return [
            {"value": v.text, "veracity": round(v.veracity, DECIMALS), "sources": v.sources} for v in given
        ]

    facts = {
        fact.relation: {
            "values": values(fact.values),
            "rejected": values(fact.rejected),
            "contested": fact.contested,
        }
        for fact in record.facts
    }
    fields = {
        "id": record.id,
        "name": record.name,
        "iri": record.iri,
        "sources": record.sources,
        "facts": facts,
    }
    text = json.dumps(fields, ensure_ascii=False)
    # Some readers take these for the end of a line.
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def _turtle(record: FusedRecord) -> str:
    subject = ntriples(record.subject)
    lines = ["", f"{subject} rdfs:label {ntriples(literal(record.name))} ."] if record.name else [""]
    for fact in record.facts:
        predicate = ntriples(own_iri(RELATION, fact.relation))
        for value in fact.values:
            term = ntriples(value.term)
            notes = [f"kg:veracity {value.veracity:.{DECIMALS}f}"]
            notes += [f"kg:source {ntriples(source_iri(name))}" for name in value.sources]
            if fact.contested:
                notes += ["kg:contested true", *(f"kg:rejected {ntriples(v.term)}" for v in fact.rejected)]
            lines.append(f"{subject} {predicate} {term} .")
            lines.append(f"[] rdf:subject {subject} ; rdf:predicate {predicate} ; rdf:object {term} ;")
            lines.append(f"  {' ; '.join(notes)} .")
    return "\n".join(lines) + "\n"


def _listed(texts: Iterable[str]) -> str:
    return "; ".join(texts)


LAYOUTS: dict[str, Callable[[Sequence[str]], Layout]] = {
    "csv": _csv,
    "jsonl": lambda _: Layout("", _json_line),
    "turtle": lambda _: Layout(_TURTLE_PREFIXES, _turtle),
}
