"""SPARQL and export."""

from collections.abc import Iterator

from grpc import ServicerContext

from kgfusion.errors import InvalidRequestError
from kgfusion.query.engine import Engine
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.chunks import chunks
from kgfusion.service.servicers import Services
from kgfusion.v1 import sparql_pb2 as pb
from kgfusion.v1.sparql_pb2_grpc import SparqlServiceServicer, add_SparqlServiceServicer_to_server

EXPORT_FORMATS = {
    pb.EXPORT_FORMAT_CSV: "csv",
    pb.EXPORT_FORMAT_JSONL: "jsonl",
    pb.EXPORT_FORMAT_TURTLE: "turtle",
}


class SparqlServicer(SparqlServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def Query(self, request: pb.QueryRequest, context: ServicerContext) -> Iterator[pb.QueryResponse]:
        # rdflib is slow to import, and a plain question never needs it.
        from kgfusion.service.conversions.sparql import options_from, responses
        from kgfusion.sparql.execution import run
        from kgfusion.sparql.parsing import parse

        query, options = parse(request.query), options_from(request)
        with run(self._engine, query, options, abandonment_check(context)) as results:
            yield from responses(results, request.format)

    def Export(self, request: pb.ExportRequest, context: ServicerContext) -> Iterator[pb.ExportResponse]:
        from kgfusion.export.exporting import export

        if request.format not in EXPORT_FORMATS:
            raise InvalidRequestError("Choose the export's format: CSV, JSON Lines or Turtle.")
        with self._engine.read(abandonment_check(context)) as view:
            for text, count, fraction in export(
                view.graph, EXPORT_FORMATS[request.format], request.contested_only
            ):
                for data in chunks([text]):
                    yield pb.ExportResponse(
                        data=data, entity_count=count, fraction=fraction, version=view.version
                    )


SERVICES: Services = {"kgfusion.v1.SparqlService": (SparqlServicer, add_SparqlServiceServicer_to_server)}
