"""How a failed call reaches the caller: one class for each reason."""

from typing import Self, cast

import grpc

from kgfusion.v1 import errors_pb2 as pb

REASON_KEY = "kgfusion-error-reason"


class ServiceError(Exception):
    """A call failed. The text says what went wrong and what to do.

    Like `OSError`, the constructor gives the subclass that fits its arguments.
    """

    def __new__(cls, message: str, code: grpc.StatusCode, reason: pb.ErrorReason.ValueType) -> Self:
        kind = BY_REASON.get(reason) or _BY_TRANSPORT_CODE.get(code, cls)
        return super().__new__(cast("type[Self]", kind) if cls is ServiceError else cls)

    def __init__(self, message: str, code: grpc.StatusCode, reason: pb.ErrorReason.ValueType) -> None:
        super().__init__(message, code, reason)
        self.message = message
        self.code = code
        self.reason = reason
        """`ERROR_REASON_UNSPECIFIED` when the transport failed, not the service."""

    def __str__(self) -> str:
        return self.message


class InvalidRequestError(ServiceError):
    """The request is malformed, whatever the store holds."""


class UnreadableFileError(ServiceError):
    """A file was refused."""


class IncompleteUploadError(ServiceError):
    """A file's bytes did not all arrive."""


class NotFoundError(ServiceError):
    """Something that the request names is not there."""


class NameTakenError(ServiceError):
    """Another file already has the name."""


class LimitExceededError(ServiceError):
    """The request goes past a limit, and would again."""


class OverloadedError(ServiceError):
    """The server was too busy to start the call, which may succeed later."""


class UnauthenticatedError(ServiceError):
    """The token is missing or wrong."""


class PermissionDeniedError(ServiceError):
    """The token's scope does not allow the call."""


class StoreError(ServiceError):
    """The server cannot open or write its store."""


class ModelError(ServiceError):
    """The server cannot load its embedding model."""


class LlmError(ServiceError):
    """The server needs an LLM, and has none that works."""


class AbandonedError(ServiceError):
    """The call was cancelled."""


class InternalError(ServiceError):
    """A fault in the server, whose log has the details."""


class UnavailableError(ServiceError):
    """The connection could not be made, or it broke. If it broke, a write may have been made."""


class DeadlineExceededError(ServiceError):
    """The client's timeout passed. A write may have been made."""


BY_REASON: dict[pb.ErrorReason.ValueType, type[ServiceError]] = {
    pb.ERROR_REASON_INVALID_REQUEST: InvalidRequestError,
    pb.ERROR_REASON_UNREADABLE_FILE: UnreadableFileError,
    pb.ERROR_REASON_INCOMPLETE_UPLOAD: IncompleteUploadError,
    pb.ERROR_REASON_NOT_FOUND: NotFoundError,
    pb.ERROR_REASON_NAME_TAKEN: NameTakenError,
    pb.ERROR_REASON_LIMIT_EXCEEDED: LimitExceededError,
    pb.ERROR_REASON_OVERLOADED: OverloadedError,
    pb.ERROR_REASON_UNAUTHENTICATED: UnauthenticatedError,
    pb.ERROR_REASON_PERMISSION_DENIED: PermissionDeniedError,
    pb.ERROR_REASON_STORE: StoreError,
    pb.ERROR_REASON_MODEL: ModelError,
    pb.ERROR_REASON_LLM: LlmError,
    pb.ERROR_REASON_ABANDONED: AbandonedError,
    pb.ERROR_REASON_INTERNAL: InternalError,
}
_BY_TRANSPORT_CODE: dict[grpc.StatusCode, type[ServiceError]] = {
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
    grpc.StatusCode.CANCELLED: AbandonedError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: LimitExceededError,  # A message past 4 MiB.
    # From a proxy in front of the server.
    grpc.StatusCode.UNAUTHENTICATED: UnauthenticatedError,
    grpc.StatusCode.PERMISSION_DENIED: PermissionDeniedError,
}


def reason_of(error: grpc.RpcError) -> pb.ErrorReason.ValueType:
    trailers = dict(cast("tuple[tuple[str, str], ...]", error.trailing_metadata() or ()))
    return dict(pb.ErrorReason.items()).get(trailers.get(REASON_KEY, ""), pb.ERROR_REASON_UNSPECIFIED)


def service_error(error: grpc.RpcError, address: str) -> ServiceError:
    """Reads the service's reason from a failed call, or explains the transport's."""
    code, message, reason = error.code(), error.details() or "", reason_of(error)
    if not reason and code == grpc.StatusCode.UNAVAILABLE:
        message = _why_unavailable(message, address)
    elif not reason:
        message = f"The call to {address} failed with {code.name}: {message}"
    return ServiceError(message, code, reason)


def _why_unavailable(details: str, address: str) -> str:
    """gRPC tells these apart only in its wording."""
    words = details.lower()
    if any(sign in words for sign in ("refused", "no such file", "resolv", "unreachable", "timed out")):
        return f"No server answers at {address}. Check the address, or start one with `kgfusion serve`."
    if "failed to connect" in words:
        return (
            f"The server at {address} and this client could not agree on a connection. Check that both use "
            "TLS or neither does, that the CA signed the server's certificate for this host name, and "
            f"whether the server needs a client certificate. ({details.rpartition('last error: ')[2]})"
        )
    return f"The connection to {address} broke, or the server is stopping. ({details})"
