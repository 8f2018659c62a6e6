"""What users know better than the data."""

from grpc import ServicerContext

from kgfusion.errors import InvalidRequestError
from kgfusion.query.engine import Engine
from kgfusion.service.conversions.query import question_from, result_message
from kgfusion.service.servicers import Services
from kgfusion.v1 import feedback_pb2 as pb
from kgfusion.v1.feedback_pb2_grpc import FeedbackServiceServicer, add_FeedbackServiceServicer_to_server


class FeedbackServicer(FeedbackServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def Confirm(self, request: pb.ConfirmRequest, context: ServicerContext) -> pb.ConfirmResponse:
        result = self._engine.correct(question_from(request.question), None)
        return pb.ConfirmResponse(response=result_message(result))

    def Correct(self, request: pb.CorrectRequest, context: ServicerContext) -> pb.CorrectResponse:
        if not request.values:
            raise InvalidRequestError("A correction needs at least one value.")
        result = self._engine.correct(question_from(request.question), tuple(request.values))
        return pb.CorrectResponse(response=result_message(result))

    def Withdraw(self, request: pb.WithdrawRequest, context: ServicerContext) -> pb.WithdrawResponse:
        self._engine.withdraw(question_from(request.question))
        return pb.WithdrawResponse()

    def SetPrior(self, request: pb.SetPriorRequest, context: ServicerContext) -> pb.SetPriorResponse:
        self._engine.set_prior(request.source, request.prior if request.HasField("prior") else None)
        return pb.SetPriorResponse()

    def SetMultiValued(
        self, request: pb.SetMultiValuedRequest, context: ServicerContext
    ) -> pb.SetMultiValuedResponse:
        setting = request.multi_valued if request.HasField("multi_valued") else None
        self._engine.set_multi_valued(request.relation, setting)
        return pb.SetMultiValuedResponse()


SERVICES: Services = {
    "kgfusion.v1.FeedbackService": (FeedbackServicer, add_FeedbackServiceServicer_to_server)
}
