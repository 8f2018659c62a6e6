"""The one place where an exception becomes a status."""

import logging
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import grpc

from kgfusion.errors import AbandonedError, KgfusionError
from kgfusion.service.conversions.errors import STATUS_CODES, error_message
from kgfusion.v1 import errors_pb2

log = logging.getLogger(__name__)

REASON_KEY = "kgfusion-error-reason"

Behavior = Callable[[Any, grpc.ServicerContext], Any]


class ErrorInterceptor(grpc.ServerInterceptor):
    """Gives expected failures their code and reason, and keeps the text of the others from the client."""

    def intercept_service(
        self,
        continuation: "Callable[[grpc.HandlerCallDetails], grpc.RpcMethodHandler[Any, Any] | None]",
        handler_call_details: grpc.HandlerCallDetails,
    ) -> "grpc.RpcMethodHandler[Any, Any] | None":
        handler = continuation(handler_call_details)
        if handler is None or not handler_call_details.method.startswith("/kgfusion."):
            return handler
        codecs = handler.request_deserializer, handler.response_serializer
        if handler.unary_unary:
            return grpc.unary_unary_rpc_method_handler(_guarded(handler.unary_unary), *codecs)
        if handler.stream_unary:
            return grpc.stream_unary_rpc_method_handler(_guarded(handler.stream_unary), *codecs)
        if handler.unary_stream:
            return grpc.unary_stream_rpc_method_handler(_guarded_stream(handler.unary_stream), *codecs)
        assert handler.stream_stream
        return grpc.stream_stream_rpc_method_handler(_guarded_stream(handler.stream_stream), *codecs)


def _guarded(behavior: Behavior) -> Behavior:
    def guarded(request: object, context: grpc.ServicerContext) -> object:
        try:
            return behavior(request, context)
        except Exception as error:
            _abort(context, error)

    return guarded


def _guarded_stream(behavior: Behavior) -> Behavior:
    def guarded(request: object, context: grpc.ServicerContext) -> Iterator[object]:
        try:
            yield from behavior(request, context)
        except Exception as error:
            _abort(context, error)

    return guarded


def _abort(context: grpc.ServicerContext, error: Exception) -> NoReturn:
    if isinstance(error, grpc.RpcError):  # What a stream of requests raises when its client has gone.
        error = AbandonedError("The stream of requests broke off.")
    if not isinstance(error, KgfusionError):
        log.error("A call failed unexpectedly.", exc_info=error)
        error = KgfusionError("The server failed unexpectedly. Its log has the details.")
    failure = error_message(error)
    context.set_trailing_metadata(((REASON_KEY, errors_pb2.ErrorReason.Name(failure.reason)),))
    context.abort(STATUS_CODES[failure.reason], failure.message)
