"""How a failed call reaches the caller."""

from typing import cast

import grpc

from kgfusion.v1.errors_pb2 import ERROR_REASON_UNSPECIFIED, ErrorReason

REASON_KEY = "kgfusion-error-reason"


class ServiceError(Exception):
    """A call failed. The text says what went wrong and what to do."""

    def __init__(self, message: str, code: grpc.StatusCode, reason: ErrorReason.ValueType) -> None:
        super().__init__(message, code, reason)
        self.message = message
        self.code = code
        self.reason = reason
        """`ERROR_REASON_UNSPECIFIED` when the transport failed, not the service."""

    def __str__(self) -> str:
        return self.message


def service_error(error: grpc.RpcError, address: str) -> ServiceError:
    """Reads the service's reason from a failed call, or explains the transport's."""
    call = cast(grpc.Call, error)
    trailers = dict(cast("tuple[tuple[str, str], ...]", call.trailing_metadata() or ()))
    reason = dict(ErrorReason.items()).get(trailers.get(REASON_KEY, ""), ERROR_REASON_UNSPECIFIED)
    if reason:
        message = call.details()
    elif call.code() == grpc.StatusCode.UNAVAILABLE:
        message = f"No server answers at {address}. Check the address, or start one with `kgfusion serve`."
    else:
        message = f"The call to {address} failed with {call.code().name}: {call.details()}"
    return ServiceError(message, call.code(), reason)
