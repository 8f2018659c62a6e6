"""Checks statements against the fused graph."""

from collections.abc import Iterator

from grpc import ServicerContext

from kgfusion.errors import AbandonedError, KgfusionError
from kgfusion.query.engine import Engine
from kgfusion.query.graph import FusedGraph
from kgfusion.query.overlay import overlaid
from kgfusion.service.cancellation import abandonment_check
from kgfusion.service.conversions import verification as convert
from kgfusion.service.conversions.errors import error_message
from kgfusion.service.servicers import Services
from kgfusion.v1 import verification_pb2 as pb
from kgfusion.v1.verification_pb2_grpc import (
    VerificationServiceServicer,
    add_VerificationServiceServicer_to_server,
)

STATEMENTS_AT_ONCE = 64
"""Checked against one snapshot, and held in memory until they are sent."""


class VerificationServicer(VerificationServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def Verify(self, request: pb.VerifyRequest, context: ServicerContext) -> pb.VerifyResponse:
        own = convert.own_sources_from(request.options)
        with self._engine.read(abandonment_check(context)) as view, overlaid(view.graph, own) as graph:
            return _verified(graph, request.statement, request.options)

    def VerifyBatch(
        self, request_iterator: Iterator[pb.VerifyBatchRequest], context: ServicerContext
    ) -> Iterator[pb.VerifyBatchResponse]:
        check = abandonment_check(context)
        for request in request_iterator:
            own = convert.own_sources_from(request.options)
            for start in range(0, len(request.statements), STATEMENTS_AT_ONCE):
                some = request.statements[start : start + STATEMENTS_AT_ONCE]
                # The snapshot is let go before sending, so that a slow client does not hold it.
                with self._engine.read(check) as view, overlaid(view.graph, own) as graph:
                    outcomes = [_outcome(graph, statement, request.options) for statement in some]
                yield from outcomes


def _verified(graph: FusedGraph, message: pb.Statement, options: pb.VerifyOptions) -> pb.VerifyResponse:
    from kgfusion.llm.adapter import configured
    from kgfusion.verification.verifier import verify

    statement = convert.statement_from(message)
    llm = configured() if isinstance(statement, str) else None
    report = verify(graph, statement, options.min_probability, llm)
    return convert.report_message(report, statement, graph.snapshot.version)


def _outcome(graph: FusedGraph, message: pb.Statement, options: pb.VerifyOptions) -> pb.VerifyBatchResponse:
    try:
        return pb.VerifyBatchResponse(response=_verified(graph, message, options))
    except AbandonedError:
        raise
    except KgfusionError as error:
        return pb.VerifyBatchResponse(error=error_message(error))


SERVICES: Services = {
    "kgfusion.v1.VerificationService": (VerificationServicer, add_VerificationServiceServicer_to_server)
}
