"""What matching and refinement have to report, as lines."""

from collections import Counter
from collections.abc import Iterator

from kgfusion.cli.views.phrases import counted, some_of
from kgfusion.client.ontologies import OntologyResult
from kgfusion.v1 import ontologies_pb2 as pb

_SCOPES = {
    pb.ONTOLOGY_SCOPE_EQUIVALENT: "looked for equivalents only; --scope closest finds more",
    pb.ONTOLOGY_SCOPE_CLOSEST: "looked for each concept's closest match; --scope equivalent is stricter",
}


def result_lines(result: OntologyResult) -> Iterator[str]:
    report = result.report
    for ontology in report.ontologies:
        yield from _ontology_lines(ontology)
    yield from report.notes
    if report.scope:
        yield _SCOPES[report.scope]
    types = Counter(match.predicate for each in result.suggestions for match in each.matches)
    kinds = ", ".join(f"{count:,} {_word(predicate)}" for predicate, count in sorted(types.items()))
    unmatched = sum(not each.matches for each in result.suggestions)
    yield (
        counted(types.total(), "pair")
        + (f": {kinds}" if kinds else "")
        + (f"; no match for {counted(unmatched, 'concept')}" if unmatched else "")
    )
    if report.HasField("evaluation"):
        figures, how = report.evaluation, "" if report.scope else " (means over the predicates)"
        yield f"precision {figures.precision:.3f}, recall {figures.recall:.3f}, F1 {figures.f1:.3f}{how}"


def applied_line(mapping: pb.AppliedOntologyMapping) -> str:
    return f"{mapping.name}: {mapping.exact_count:,} exact, {mapping.hierarchical_count:,} broad or narrow"


def _ontology_lines(ontology: pb.OntologySummary) -> Iterator[str]:
    counts = {
        "concept": ontology.concept_count,
        "synonym": ontology.synonym_count,
        "definition": ontology.definition_count,
        "parent link": ontology.link_count,
    }
    contents = ", ".join(counted(count, noun) for noun, count in counts.items())
    yield f"{ontology.filename} ({ontology.format}): {contents}"
    if ontology.imports:
        yield f"  imports, not fetched: {some_of(list(ontology.imports))}"
    for reason, count in sorted(ontology.skipped.items()):
        yield f"  left out {reason}: {count:,}"


def _word(predicate: pb.MappingPredicate.ValueType) -> str:
    return pb.MappingPredicate.Name(predicate).rpartition("_")[2].lower() if predicate else "untyped"
