"""The one place where an exception becomes a gRPC status."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, NoReturn, TypeAlias

import grpc
from google.protobuf.message import DecodeError

from kgfusion.errors import AbandonedError, InvalidRequestError
from kgfusion.service.conversions.errors import STATUS_CODES, error_message
from kgfusion.service.failures import REASON_KEY, presentable
from kgfusion.v1 import errors_pb2

Handler: TypeAlias = "grpc.RpcMethodHandler[Any, Any]"
Continuation: TypeAlias = "Callable[[grpc.HandlerCallDetails], Handler | None]"
Around = Callable[[grpc.ServicerContext], AbstractContextManager[object]]

_HANDLERS: dict[tuple[bool, bool], tuple[str, Callable[..., Handler]]] = {
    (False, False): ("unary_unary", grpc.unary_unary_rpc_method_handler),
    (False, True): ("unary_stream", grpc.unary_stream_rpc_method_handler),
    (True, False): ("stream_unary", grpc.stream_unary_rpc_method_handler),
    (True, True): ("stream_stream", grpc.stream_stream_rpc_method_handler),
}


class ErrorInterceptor(grpc.ServerInterceptor):
    """Gives expected failures their code and reason, and keeps the text of the others from the client."""

    def intercept_service(
        self, continuation: Continuation, handler_call_details: grpc.HandlerCallDetails
    ) -> "Handler | None":
        handler = continuation(handler_call_details)
        return handler and wrapped(handler, statuses)


def wrapped(handler: Handler, around: Around, workers: object = None) -> Handler:
    """The handler inside `around`, on these workers if they are given.

    It also decodes the requests there, because gRPC reports one that it cannot decode as INTERNAL.
    """
    name, make = _HANDLERS[handler.request_streaming, handler.response_streaming]
    behavior, decode = getattr(handler, name), partial(_decoded, handler.request_deserializer)

    def run(request: Any, context: grpc.ServicerContext) -> Any:
        return behavior(map(decode, request) if handler.request_streaming else decode(request), context)

    def respond(request: Any, context: grpc.ServicerContext) -> object:
        with around(context):
            return run(request, context)

    def stream(request: Any, context: grpc.ServicerContext) -> Iterator[object]:
        with around(context):
            yield from run(request, context)

    chosen: Any = stream if handler.response_streaming else respond
    chosen.experimental_thread_pool = workers
    return make(chosen, None, handler.response_serializer)


def _decoded(deserialize: Any, request: bytes) -> object:
    try:
        return deserialize(request)
    except DecodeError:
        raise InvalidRequestError(
            "The request is not this method's message, or its text is not UTF-8."
        ) from None


@contextmanager
def statuses(context: grpc.ServicerContext) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        abort(context, error)


def abort(context: grpc.ServicerContext, error: Exception, *trailers: tuple[str, str]) -> NoReturn:
    if isinstance(error, grpc.RpcError):  # What a stream of requests raises when its client has gone.
        error = AbandonedError("The stream of requests broke off.")
    failure = error_message(presentable(error))
    context.set_trailing_metadata((*trailers, (REASON_KEY, errors_pb2.ErrorReason.Name(failure.reason))))
    context.abort(STATUS_CODES[failure.reason], failure.message)
