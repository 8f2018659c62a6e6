"""Ontology jobs and their outcomes, to and from messages."""

import hashlib
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import TypeVar

from google.protobuf.descriptor import EnumDescriptor

from kgfusion.builders.ontologies.model import Correspondence, Predicate
from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.matching.mappings import ConceptLink
from kgfusion.ontology_matching import jobs
from kgfusion.service.message_size import pages
from kgfusion.v1 import ontologies_pb2 as pb

MAX_RUNNERS_UP = 20
"""About as many candidates as a concept has."""

_PREDICATES = {
    predicate: pb.MappingPredicate.Value(
        f"MAPPING_PREDICATE_{predicate.name}".replace("UNTYPED", "UNSPECIFIED")
    )
    for predicate in Predicate
}

E = TypeVar("E", bound=Enum)


def matching_from(request: pb.MatchOntologiesRequest) -> jobs.Matching:
    if request.runner_up_count > MAX_RUNNERS_UP:
        raise LimitExceededError(f"runner_up_count is past the limit of {MAX_RUNNERS_UP}.")
    return jobs.Matching(
        inputs_from(request.inputs),
        _optional_file(request.only),
        _member(jobs.Matcher, pb.OntologyMatcher.DESCRIPTOR, request.matcher) or jobs.Matcher.RANKER,
        _member(jobs.Scope, pb.OntologyScope.DESCRIPTOR, request.scope),
        request.llm_picks,
        request.runner_up_count,
        request.keep_known,
    )


def refining_from(request: pb.RefineOntologyMappingRequest) -> jobs.Refining:
    return jobs.Refining(inputs_from(request.inputs), _file(request.pairs))


def inputs_from(inputs: pb.OntologyInputs) -> jobs.Inputs:
    return jobs.Inputs(
        _file(inputs.source),
        _file(inputs.target),
        _optional_file(inputs.known),
        _optional_file(inputs.reference),
        _optional_file(inputs.thesaurus),
        tuple(map(correspondence_from, inputs.decisions)),
        inputs.language.partition("-")[0].lower() or "en",
        _member(jobs.Refiner, pb.OntologyRefiner.DESCRIPTOR, inputs.refiner) or jobs.Refiner.CLASSIFIER,
    )


def correspondence_from(message: pb.Correspondence) -> Correspondence:
    if not (message.subject and message.object and 0 <= message.confidence <= 1):
        raise InvalidRequestError("A pair needs a subject and an object, and its confidence is from 0 to 1.")
    return Correspondence(
        message.subject,
        message.object,
        _member(Predicate, pb.MappingPredicate.DESCRIPTOR, message.predicate) or Predicate.UNTYPED,
        message.confidence if message.HasField("confidence") else None,
        message.subject_label,
        message.object_label,
        message.rejected,
    )


def format_from(value: pb.MappingFormat.ValueType) -> str:
    """A key of `mapping_writer.WRITERS`."""
    return _name(pb.MappingFormat.DESCRIPTOR, value or pb.MAPPING_FORMAT_SSSOM).lower()


def events(outcome: jobs.Outcome) -> Iterator[pb.OntologyJobEvent]:
    for page in pages(map(_suggestion, outcome.suggestions)):
        yield pb.OntologyJobEvent(suggestions=page)
    report = pb.OntologyReport(ontologies=map(_summary, outcome.ontologies), notes=outcome.notes)
    if outcome.scope:
        report.scope = pb.OntologyScope.Value(f"ONTOLOGY_SCOPE_{outcome.scope.name}")
    if outcome.evaluation:
        report.evaluation.CopyFrom(pb.MappingEvaluation(**outcome.evaluation._asdict()))
    yield pb.OntologyJobEvent(report=report)


def applied(name: str, links: Sequence[ConceptLink]) -> pb.AppliedOntologyMapping:
    exact = sum(link.exact for link in links)
    return pb.AppliedOntologyMapping(name=name, exact_count=exact, hierarchical_count=len(links) - exact)


def _name(values: EnumDescriptor, value: int) -> str:
    """Without the two words that the names of an enum's values start with."""
    if value not in values.values_by_number:
        raise InvalidRequestError(f"{value} is not a value of {values.name}.")
    return values.values_by_number[value].name.split("_", 2)[2]


def _member(kind: type[E], values: EnumDescriptor, value: int) -> E | None:
    return kind[_name(values, value)] if value else None


def _file(file: pb.OntologyFile) -> jobs.File:
    if not file.filename or len(file.sha256) != hashlib.sha256().digest_size:
        raise InvalidRequestError("A file is missing, or is not named as UploadOntologyFiles named it.")
    return jobs.File(file.filename, file.sha256.hex())


def _optional_file(file: pb.OntologyFile) -> jobs.File | None:
    return _file(file) if file.ByteSize() else None


def _suggestion(suggestion: jobs.Suggestion) -> pb.ConceptSuggestion:
    return pb.ConceptSuggestion(
        subject=pb.OntologyConcept(**suggestion.subject._asdict()),
        matches=map(_candidate, suggestion.matches),
        runners_up=map(_candidate, suggestion.runners_up),
    )


def _candidate(candidate: jobs.Candidate) -> pb.ConceptCandidate:
    return pb.ConceptCandidate(
        object=pb.OntologyConcept(**candidate.object._asdict()),
        confidence=candidate.confidence,
        predicate=_PREDICATES[candidate.predicate],
        predicate_confidence=candidate.predicate_confidence,
    )


def _summary(summary: jobs.Summary) -> pb.OntologySummary:
    return pb.OntologySummary(
        filename=summary.filename,
        format=summary.format,
        concept_count=summary.concepts,
        synonym_count=summary.synonyms,
        definition_count=summary.definitions,
        link_count=summary.links,
        imports=summary.imports,
        skipped=summary.skipped,
    )
