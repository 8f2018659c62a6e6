"""Telling the store what is true, and whom to trust."""

from functools import cached_property

from kgfusion.client import messages
from kgfusion.client.connection import Connection
from kgfusion.client.messages import Conditions, Names, question
from kgfusion.v1 import feedback_pb2, query_pb2
from kgfusion.v1.feedback_pb2_grpc import FeedbackServiceStub


class FeedbackCalls(Connection):
    @cached_property
    def _feedback(self) -> FeedbackServiceStub:
        return FeedbackServiceStub(self._channel)

    def confirm(self, entity: str, relation: str, *, where: Conditions = ()) -> query_pb2.AskResponse:
        """Records that the present answer is right, and returns it."""
        request = feedback_pb2.ConfirmRequest(question=question(entity, relation, where=where))
        return self._call(self._feedback.Confirm, request).response

    def correct(
        self, entity: str, relation: str, values: Names, *, where: Conditions = ()
    ) -> query_pb2.AskResponse:
        """Records the true value or values, and returns the new answer."""
        request = feedback_pb2.CorrectRequest(
            question=question(entity, relation, where=where), values=messages.listed(values)
        )
        return self._call(self._feedback.Correct, request).response

    def withdraw(self, entity: str, relation: str, *, where: Conditions = ()) -> None:
        """Undoes a confirmation or a correction."""
        request = feedback_pb2.WithdrawRequest(question=question(entity, relation, where=where))
        self._call(self._feedback.Withdraw, request)

    def set_prior(self, source: str, prior: float | None) -> None:
        """Sets the trustworthiness that a source starts from. None leaves it to be learned."""
        self._call(self._feedback.SetPrior, feedback_pb2.SetPriorRequest(source=source, prior=prior))

    def set_multi_valued(self, relation: str, multi_valued: bool | None) -> None:
        """Says whether several values of a relation can be true at once. None leaves it to be learned."""
        request = feedback_pb2.SetMultiValuedRequest(relation=relation, multi_valued=multi_valued)
        self._call(self._feedback.SetMultiValued, request)
