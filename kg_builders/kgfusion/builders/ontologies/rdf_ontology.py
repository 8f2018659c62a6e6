"""OWL, RDFS and SKOS, from the statements of any RDF syntax."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kgfusion.builders.ontologies.model import Draft, Ontology, assemble, check_size
from kgfusion.builders.rdf_graph import local_name

_BUILT_IN = (
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "http://www.w3.org/2000/01/rdf-schema#",
    "http://www.w3.org/2002/07/owl#",
    "http://www.geneontology.org/formats/oboInOwl#",
)

# Vocabulary is known by its local name, in order of preference: SKOS, SKOS-XL, OBO and NCIt share most of it.
_LABELS = ("prefLabel", "label", "name", "title")
_SYNONYMS = (
    *("altLabel", "hiddenLabel", "alternateName", "alternative", "synonym", "hasSynonym"),
    *("hasExactSynonym", "hasRelatedSynonym", "IAO_0000118", "P90", "FULL_SYN"),
)
_DEFINITIONS = ("definition", "hasDefinition", "IAO_0000115", "P97", "description", "scopeNote", "comment")
_TEXT_OF_NODE = ("literalForm", "label", "value", "nodeLiteral")
_PARENTS = ("subClassOf", "subPropertyOf", "broader", "broaderTransitive")
_CHILDREN = ("narrower", "narrowerTransitive")
_FILLERS = ("someValuesFrom", "allValuesFrom", "onClass")
_RELATED = ("related", "domain", "range")
_CLASSES = {"Class", "Concept"}
_PROPERTIES = {"Property", "ObjectProperty", "DatatypeProperty"}
_NOT_CONCEPTS = {"ConceptScheme", "Collection", "OrderedCollection", "AnnotationProperty", "Ontology"}
_READ = frozenset(
    (
        *(*_LABELS, *_SYNONYMS, *_DEFINITIONS, *_TEXT_OF_NODE, *_PARENTS, *_CHILDREN, *_FILLERS, *_RELATED),
        *("topConceptOf", "hasTopConcept", "type", "imports", "deprecated", "disjointWith"),
        *("equivalentClass", "intersectionOf", "first", "rest"),
    )
)


class _Text(NamedTuple):
    value: str
    language: str


class _Statements:
    """The statements that matter, by predicate and then by subject."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self.texts: dict[str, dict[str, list[_Text]]] = defaultdict(dict)
        self.links: dict[str, dict[str, list[str]]] = defaultdict(dict)
        names: dict[str, str] = {}
        for quad in quads:
            predicate, value = quad.predicate.value, quad.object
            name = names.get(predicate) or names.setdefault(predicate, local_name(predicate))
            if name not in _READ or not isinstance(quad.subject, NamedNode | BlankNode):
                continue
            subject = _key(quad.subject)
            if isinstance(value, Literal):
                text = _Text(value.value, (value.language or "").partition("-")[0].lower())
                self.texts[name].setdefault(subject, []).append(text)
            elif isinstance(value, NamedNode | BlankNode):
                self.links[name].setdefault(subject, []).append(_key(value))
                if name in _PARENTS and not subject.startswith("_:"):
                    check_size(len(self.links[name]))

    def linked(self, subject: str, predicates: Iterable[str]) -> list[str]:
        return [node for predicate in predicates for node in self.links[predicate].get(subject, ())]

    def said(self, subject: str, predicates: Iterable[str]) -> list[_Text]:
        """The texts, whether they are given directly or hang on a linked node."""
        found: list[_Text] = []
        for predicate in predicates:
            texts = list(self.texts[predicate].get(subject, ()))
            for node in self.links[predicate].get(subject, ()):
                texts += [text for holder in _TEXT_OF_NODE for text in self.texts[holder].get(node, ())]
            found += sorted(text for text in texts if text.value.strip())
        return found

    def conjuncts(self, subject: str) -> Iterator[str]:
        """The named classes and restrictions that every member of a class belongs to."""
        waiting = self.linked(subject, (*_PARENTS, "intersectionOf"))
        waiting += [node for node in self.linked(subject, ["equivalentClass"]) if node.startswith("_:")]
        seen = set()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                yield node
                if node.startswith("_:"):
                    waiting += self.linked(node, ("intersectionOf", "first", "rest"))


def read(quads: Iterable[Quad], format_: str, language: str) -> Ontology:
    statements = _Statements(quads)
    skipped: Counter[str] = Counter()
    drafts = {}
    for iri, is_property in _concepts(statements).items():
        if any(text.value in ("true", "1") for text in statements.said(iri, ["deprecated"])):
            skipped["deprecated concepts"] += 1
        else:
            drafts[iri] = _draft(statements, iri, language)
            drafts[iri].is_property = is_property
    for iri in drafts:
        for child in statements.linked(iri, _CHILDREN):
            if child in drafts:
                drafts[child].parents.append(iri)
    imports = (iri for each in statements.links["imports"].values() for iri in each)
    return assemble(drafts, format_, imports, skipped)


def _concepts(statements: _Statements) -> dict[str, bool]:
    """The IRIs that are declared or used as concepts, and whether each is a property."""
    found = dict.fromkeys((*statements.texts["prefLabel"], *statements.links["topConceptOf"]), False)
    for predicate in (*_PARENTS, *_CHILDREN):
        for subject, objects in statements.links[predicate].items():
            found |= dict.fromkeys((subject, *objects), predicate == "subPropertyOf")
    for scheme, tops in statements.links["hasTopConcept"].items():
        found.pop(scheme, None)
        found |= dict.fromkeys(tops, False)
    for subject, types in statements.links["type"].items():
        kinds = set(map(local_name, types))
        if kinds & _NOT_CONCEPTS:
            found.pop(subject, None)
        elif kinds & (_CLASSES | _PROPERTIES):
            found[subject] = not kinds & _CLASSES
    return {iri: is_property for iri, is_property in found.items() if not iri.startswith(("_:", *_BUILT_IN))}


def _draft(statements: _Statements, iri: str, language: str) -> Draft:
    labels = _in_language(statements.said(iri, _LABELS), language)
    spoken = labels[0].language if labels else language
    synonyms = [text for text in statements.said(iri, _SYNONYMS) if text.language in (language, spoken, "")]
    definitions = _in_language(statements.said(iri, _DEFINITIONS), language)
    conjuncts = list(statements.conjuncts(iri))
    fillers = [filler for node in conjuncts for filler in statements.linked(node, _FILLERS)]
    names = [text.value for text in labels] or [local_name(iri)]
    return Draft(
        [name.replace("_", " ") for name in (*names, *(text.value for text in synonyms))],
        definitions[0].value if definitions else "",
        conjuncts,
        [*fillers, *statements.linked(iri, _RELATED)],
        statements.linked(iri, ["disjointWith"]),
    )


def _in_language(texts: list[_Text], language: str) -> list[_Text]:
    """Those in the language and those with no tag; failing these, in English; failing that, all."""
    for wanted in ((language, ""), ("en",)):
        if found := [text for tag in wanted for text in texts if text.language == tag]:
            return found
    return texts


def _key(node: NamedNode | BlankNode) -> str:
    return node.value if isinstance(node, NamedNode) else f"_:{node.value}"
