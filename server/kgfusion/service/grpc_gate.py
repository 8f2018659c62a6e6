"""Takes each gRPC call through the gate."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn

import grpc

from kgfusion import limits
from kgfusion.errors import KgfusionError
from kgfusion.service.capacity import Workers, require_room
from kgfusion.service.gate import REQUEST_ID_KEY, Call, Gate
from kgfusion.service.interceptor import Continuation, Handler, abort, wrapped
from kgfusion.service.methods import PROBE, kind_of


class GateInterceptor(grpc.ServerInterceptor):
    """Cheap calls, heavy calls and refusals each have their own threads, so none waits behind another."""

    def __init__(self, gate: Gate, cheap: Workers) -> None:
        self._gate, self._cheap = gate, cheap
        self._heavy = Workers(limits.OPEN_CALLS.value, "heavy")
        self._refusing = Workers(1, "refusal")

    def close(self) -> None:
        self._heavy.shutdown()
        self._refusing.shutdown()

    def intercept_service(
        self, continuation: Continuation, handler_call_details: grpc.HandlerCallDetails
    ) -> "Handler | None":
        handler, method = continuation(handler_call_details), handler_call_details.method
        if handler is None or kind_of(method) == PROBE:
            return handler
        headers: dict[str, Any] = dict(handler_call_details.invocation_metadata)
        call = self._gate.begin(method, headers.get(REQUEST_ID_KEY, ""))
        workers = self._heavy if call.kind.heavy else self._cheap
        try:
            self._gate.authorize(call, headers.get("authorization", ""))
            require_room(len(workers.calls))
        except KgfusionError as error:
            # As a stream it runs without waiting for a request, so a refused client can hold no thread.
            refuse: Any = partial(self._refuse, call, error)
            refuse.experimental_thread_pool = self._refusing
            return grpc.stream_stream_rpc_method_handler(refuse)
        return wrapped(handler, partial(self._running, call), workers)

    def _refuse(self, call: Call, error: Exception, _: object, context: Any) -> NoReturn:
        try:
            abort(context, error, (REQUEST_ID_KEY, call.id))
        finally:
            self._gate.end(call, context.code().name, failed=True)

    @contextmanager
    def _running(self, call: Call, context: grpc.ServicerContext) -> Iterator[None]:
        slots, has_slot = self._gate.slots, False
        try:
            if call.kind.heavy:
                slots.take()
                has_slot = True
            yield
        except GeneratorExit:  # How a stream of responses ends when its client has gone.
            self._gate.end(call, grpc.StatusCode.CANCELLED.name, failed=True)
            raise
        except Exception as error:
            self._refuse(call, error, None, context)
        else:
            context.set_trailing_metadata(((REQUEST_ID_KEY, call.id),))
            self._gate.end(call, grpc.StatusCode.OK.name, failed=False)
        finally:
            if has_slot:
                slots.release()
