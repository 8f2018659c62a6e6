"""Matching ontologies, refining mappings, and applying them."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, cast

import grpc

from kgfusion.client import messages
from kgfusion.client.connection import Connection
from kgfusion.client.errors import service_error
from kgfusion.client.uploads import Upload
from kgfusion.v1 import ontologies_pb2 as pb
from kgfusion.v1.ontologies_pb2_grpc import OntologyServiceStub
from kgfusion.v1.sources_pb2 import FileHeader, Progress

PAIRS_PER_MESSAGE = 1000
"""With long IRIs and labels, still well under the 4 MiB that a message may hold."""

File: TypeAlias = str | os.PathLike[str] | pb.OntologyFile
"""A path, or what `upload_ontology_file` returned for one."""

OnProgress: TypeAlias = Callable[[Progress], None]
"""To cancel the job, raise from it."""


@dataclass
class OntologyResult:
    suggestions: list[pb.ConceptSuggestion] = field(default_factory=list)
    report: pb.OntologyReport = field(default_factory=pb.OntologyReport)

    def mapping(self) -> list[pb.Correspondence]:
        """The matches as pairs. A pair's confidence is that of the match times that of its predicate."""
        pairs = []
        for suggestion in self.suggestions:
            for match in suggestion.matches:
                pair = pb.Correspondence(
                    subject=suggestion.subject.iri,
                    subject_label=suggestion.subject.label,
                    object=match.object.iri,
                    object_label=match.object.label,
                    predicate=match.predicate,
                )
                if match.HasField("confidence") or match.HasField("predicate_confidence"):
                    pair.confidence = (match.confidence or 1) * (match.predicate_confidence or 1)
                pairs.append(pair)
        return pairs


class OntologyCalls(Connection):
    """Uploads and jobs have no deadline. A path that cannot be opened raises `OSError`."""

    @cached_property
    def _ontologies(self) -> OntologyServiceStub:
        return OntologyServiceStub(self._channel)

    def upload_ontology_file(self, file: File) -> pb.OntologyFile:
        """The other calls do this for a path. Doing it first saves sending a file twice."""
        if isinstance(file, pb.OntologyFile):
            return file
        Path(file).open("rb").close()
        parts = Upload([Path(file)], FileHeader()).requests()
        try:
            return self._ontologies.UploadOntologyFiles(
                pb.UploadOntologyFilesRequest(part=p) for p in parts
            ).files[0]
        except grpc.RpcError as error:
            raise service_error(error, self.address) from None

    def ontology_inputs(
        self,
        source: File,
        target: File,
        *,
        known: File | None = None,
        reference: File | None = None,
        thesaurus: File | None = None,
        language: str = "",
        refiner: str = "classifier",
    ) -> pb.OntologyInputs:
        """Uploads the files. Add a reviewer's decisions to the result's `decisions`, and use it again.

        `refiner` is classifier, stroma, taser or llm.
        """
        return pb.OntologyInputs(
            source=self._uploaded(source),
            target=self._uploaded(target),
            known=self._uploaded(known),
            reference=self._uploaded(reference),
            thesaurus=self._uploaded(thesaurus),
            language=language,
            refiner=pb.OntologyRefiner.Value(f"ONTOLOGY_REFINER_{refiner.upper()}"),
        )

    def match_ontologies(
        self,
        inputs: pb.OntologyInputs,
        *,
        only: File | None = None,
        matcher: str = "ranker",
        scope: str = "",
        llm_picks: bool = False,
        runners_up: int = 0,
        keep_known: bool = False,
        on_progress: OnProgress | None = None,
    ) -> OntologyResult:
        """`matcher` is ranker, embedding or match-bert. `scope` is equivalent, closest or empty."""
        request = pb.MatchOntologiesRequest(
            inputs=inputs,
            only=self._uploaded(only),
            matcher=pb.OntologyMatcher.Value(f"ONTOLOGY_MATCHER_{matcher.upper().replace('-', '_')}"),
            scope=pb.OntologyScope.Value(f"ONTOLOGY_SCOPE_{scope.upper() or 'UNSPECIFIED'}"),
            llm_picks=llm_picks,
            runner_up_count=runners_up,
            keep_known=keep_known,
        )
        return _result(self._stream(self._ontologies.MatchOntologies(request)), on_progress)

    def refine_ontology_mapping(
        self, inputs: pb.OntologyInputs, pairs: File, *, on_progress: OnProgress | None = None
    ) -> OntologyResult:
        """Types each of the pairs as exact, broad or narrow."""
        request = pb.RefineOntologyMappingRequest(inputs=inputs, pairs=self._uploaded(pairs))
        return _result(self._stream(self._ontologies.RefineOntologyMapping(request)), on_progress)

    def write_ontology_mapping(self, mapping: Iterable[pb.Correspondence], format: str = "sssom") -> bytes:
        """The content of a file. `format` is sssom, alignment or skos."""
        value = pb.MappingFormat.Value(f"MAPPING_FORMAT_{format.upper()}")
        parts = [[], *messages.chunked(mapping, PAIRS_PER_MESSAGE)]
        requests = (pb.WriteOntologyMappingRequest(format=value, correspondences=part) for part in parts)
        call = self._ontologies.WriteOntologyMapping(requests, timeout=self._timeout)
        return b"".join(response.data for response in self._stream(call))

    def apply_ontology_mapping(self, name: str, inputs: pb.OntologyInputs) -> pb.ApplyOntologyMappingResponse:
        """Makes questions use the known mapping and decisions of `inputs`, in place of any of that name."""
        request = pb.ApplyOntologyMappingRequest(name=name, inputs=inputs)
        return self._call(self._ontologies.ApplyOntologyMapping, request)

    def ontology_mappings(self) -> list[pb.AppliedOntologyMapping]:
        """Those that have been applied."""
        return list(
            self._call(self._ontologies.ListOntologyMappings, pb.ListOntologyMappingsRequest()).mappings
        )

    def remove_ontology_mapping(self, name: str) -> None:
        self._call(self._ontologies.RemoveOntologyMapping, pb.RemoveOntologyMappingRequest(name=name))

    def _uploaded(self, file: File | None) -> pb.OntologyFile | None:
        return None if file is None else self.upload_ontology_file(file)


def _result(
    responses: Iterator[pb.MatchOntologiesResponse] | Iterator[pb.RefineOntologyMappingResponse],
    on_progress: OnProgress | None,
) -> OntologyResult:
    result = OntologyResult()
    with closing(cast("Generator[Any]", responses)):
        for response in responses:
            result.suggestions += response.event.suggestions
            result.report.MergeFrom(response.event.report)
            if on_progress and response.event.HasField("progress"):
                on_progress(response.event.progress)
    return result
