"""Matching ontologies, refining mappings, and applying them."""

from collections.abc import Callable, Iterator

from grpc import ServicerContext

from kgfusion.builders.limits import ONTOLOGY_CONCEPTS
from kgfusion.builders.ontologies.model import Correspondence
from kgfusion.errors import InvalidRequestError, LimitExceededError
from kgfusion.ontology_matching import worker
from kgfusion.ontology_matching.cache import Cache
from kgfusion.ontology_matching.jobs import Linking, Matching, Refining
from kgfusion.query.engine import Engine
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.chunks import chunks
from kgfusion.service.conversions import ontologies as convert
from kgfusion.service.conversions.errors import IncompleteUploadError
from kgfusion.service.relay import relay
from kgfusion.service.servicers import Services
from kgfusion.service.uploads import receive_files
from kgfusion.v1 import ontologies_pb2 as pb
from kgfusion.v1.ontologies_pb2_grpc import OntologyServiceServicer, add_OntologyServiceServicer_to_server
from kgfusion.v1.sources_pb2 import Progress


class OntologyServicer(OntologyServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._cache = Cache(engine.cache_folder / "ontologies")

    def UploadOntologyFiles(
        self, request_iterator: Iterator[pb.UploadOntologyFilesRequest], context: ServicerContext
    ) -> pb.UploadOntologyFilesResponse:
        response = pb.UploadOntologyFilesResponse()
        for header, path, whole in receive_files(request.part for request in request_iterator):
            if not whole:
                raise IncompleteUploadError(f"{header.filename}: it did not arrive whole. Send it again.")
            with path.open("rb") as received:
                digest = self._cache.keep_upload(received)
            response.files.add(filename=header.filename, sha256=bytes.fromhex(digest))
        return response

    def MatchOntologies(
        self, request: pb.MatchOntologiesRequest, context: ServicerContext
    ) -> Iterator[pb.MatchOntologiesResponse]:
        for event in self._events(convert.matching_from(request), abandonment_check(context)):
            yield pb.MatchOntologiesResponse(event=event)

    def RefineOntologyMapping(
        self, request: pb.RefineOntologyMappingRequest, context: ServicerContext
    ) -> Iterator[pb.RefineOntologyMappingResponse]:
        for event in self._events(convert.refining_from(request), abandonment_check(context)):
            yield pb.RefineOntologyMappingResponse(event=event)

    def _events(self, job: Matching | Refining, check: Callable[[], None]) -> Iterator[pb.OntologyJobEvent]:
        def work(send: Callable[[pb.OntologyJobEvent], None]) -> None:
            def report(stage: str, fraction: float) -> None:
                send(pb.OntologyJobEvent(progress=Progress(stage=stage, fraction=fraction)))

            for event in convert.events(worker.run(job, self._cache, self._engine.encoder, report, check)):
                send(event)

        return relay(work)

    def WriteOntologyMapping(
        self, request_iterator: Iterator[pb.WriteOntologyMappingRequest], context: ServicerContext
    ) -> Iterator[pb.WriteOntologyMappingResponse]:
        from kgfusion.ontology_matching.downloads import written

        format_ = ""
        mapping: list[Correspondence] = []
        for request in request_iterator:
            format_ = format_ or convert.format_from(request.format)
            mapping += map(convert.correspondence_from, request.correspondences)
            if len(mapping) > 2 * ONTOLOGY_CONCEPTS.value:  # It is held whole while it is written.
                raise LimitExceededError(f"A mapping may have two pairs for each of {ONTOLOGY_CONCEPTS}.")
        for data in chunks([written(mapping, format_ or "sssom")]):
            yield pb.WriteOntologyMappingResponse(data=data)

    def ApplyOntologyMapping(
        self, request: pb.ApplyOntologyMappingRequest, context: ServicerContext
    ) -> pb.ApplyOntologyMappingResponse:
        if not request.name.strip():
            raise InvalidRequestError("A mapping needs a name to be applied under.")
        job, engine = Linking(convert.inputs_from(request.inputs)), self._engine
        links, notes = worker.run(
            job, self._cache, engine.encoder, lambda *_: None, abandonment_check(context)
        )
        engine.map_concepts(request.name, links)
        return pb.ApplyOntologyMappingResponse(mapping=convert.applied(request.name, links), notes=notes)

    def ListOntologyMappings(
        self, request: pb.ListOntologyMappingsRequest, context: ServicerContext
    ) -> pb.ListOntologyMappingsResponse:
        applied = sorted(self._engine.concept_mappings().items())
        return pb.ListOntologyMappingsResponse(mappings=[convert.applied(*each) for each in applied])

    def RemoveOntologyMapping(
        self, request: pb.RemoveOntologyMappingRequest, context: ServicerContext
    ) -> pb.RemoveOntologyMappingResponse:
        self._engine.map_concepts(request.name, ())
        return pb.RemoveOntologyMappingResponse()


SERVICES: Services = {
    "kgfusion.v1.OntologyService": (OntologyServicer, add_OntologyServiceServicer_to_server)
}
