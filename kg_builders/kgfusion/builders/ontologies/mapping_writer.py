"""A mapping as SSSOM TSV, OAEI Alignment RDF, or SKOS in Turtle."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from kgfusion.builders.ontologies.model import OBO, SKOS, Correspondence, Predicate

_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "confidence"),
)
_BUILT_IN = {"skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/"}
_RESERVED = {*_BUILT_IN, "owl", "rdf", "rdfs", "sssom"}
_NAMESPACE = re.compile(rf"{re.escape(OBO)}[A-Za-z]+_(?=\d)|.*[#/:](?=[^/])")
_NOT_IN_CURIE = re.compile(r".*(?:[^\x00-\x7f]|[\[\]]|%(?![0-9A-Fa-f]{2}))")
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\\ufffe\uffff]')
_RELATIONS = {Predicate.EXACT: "=", Predicate.BROAD: "<", Predicate.NARROW: ">"}


def sssom(mapping: Sequence[Correspondence]) -> str:
    iris = {iri: _legal(iri) for each in mapping for iri in (each.subject, each.object)}
    prefixes = _prefixes(map(_namespace, iris.values()))

    def curie(iri: str) -> str:
        namespace = _namespace(iris[iri])
        return f"{prefixes[namespace]}:{iris[iri].removeprefix(namespace)}"

    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(_COLUMNS)
    for each in mapping:
        how = "UnspecifiedMatching" if each.confidence is None else "CompositeMatching"
        writer.writerow(
            (
                *(curie(each.subject), each.subject_label),
                *(f"skos:{each.predicate.value}", "Not" if each.negated else ""),
                *(curie(each.object), each.object_label),
                *(f"semapv:{how}", "" if each.confidence is None else f"{each.confidence:.3f}"),
            )
        )
    curie_map = _BUILT_IN | {prefix: namespace for namespace, prefix in prefixes.items()}
    metadata = (
        "curie_map:",
        *(f'  "{prefix}": {json.dumps(iri, ensure_ascii=False)}' for prefix, iri in curie_map.items()),
        "license: https://w3id.org/sssom/license/unspecified",
        f"mapping_set_id: urn:sha256:{hashlib.sha256(table.getvalue().encode()).hexdigest()}",
        "mapping_tool: kgfusion",
    )
    return "".join(f"# {line}\n" for line in metadata) + table.getvalue()


def alignment(mapping: Sequence[Correspondence]) -> str:
    """The format cannot say that a pair is rejected, so such pairs are left out."""
    cells = (
        "<map><Cell>\n"
        f"  <entity1 rdf:resource={quoteattr(_legal(each.subject))}/>\n"
        f"  <entity2 rdf:resource={quoteattr(_legal(each.object))}/>\n"
        f"  <relation>{escape(_RELATIONS.get(each.predicate, SKOS + each.predicate.value))}</relation>\n"
        '  <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">'
        f"{1 if each.confidence is None else each.confidence:.3f}</measure>\n"
        "</Cell></map>\n"
        for each in mapping
        if not each.negated
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        '<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"\n'
        '  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
        f"<Alignment>\n<xml>yes</xml>\n<level>0</level>\n<type>**</type>\n{''.join(cells)}"
        "</Alignment>\n</rdf:RDF>\n"
    )


def skos(mapping: Sequence[Correspondence]) -> str:
    """Plain statements, with no confidences and no rejected pairs."""
    statements = (
        f"<{_legal(each.subject)}> skos:{each.predicate.value} <{_legal(each.object)}> .\n"
        for each in mapping
        if not each.negated
    )
    return f"@prefix skos: <{SKOS}> .\n\n{''.join(statements)}"


WRITERS: dict[str, Callable[[Sequence[Correspondence]], str]] = {
    "sssom": sssom,
    "alignment": alignment,
    "skos": skos,
}


def _legal(iri: str) -> str:
    return _NOT_IN_IRI.sub(lambda found: quote(found[0]), iri)


def _namespace(iri: str) -> str:
    """It takes in any character that a CURIE may not hold, so that the IRI stays as it is."""
    found = [match[0] for pattern in (_NAMESPACE, _NOT_IN_CURIE) if (match := pattern.match(iri))]
    return max(found, key=len, default="urn:kgfusion:")


def _prefixes(namespaces: Iterable[str]) -> dict[str, str]:
    """Names each namespace after its last word."""
    prefixes: dict[str, str] = {}
    taken = set(_RESERVED)
    for namespace in sorted(set(namespaces)):
        word = (re.findall(r"[A-Za-z][A-Za-z0-9]*", namespace.replace(".owl", "")) or ["ns"])[-1]
        prefixes[namespace] = f"{word}_{len(prefixes)}" if word.lower() in taken else word
        taken.add(word.lower())
    return prefixes
