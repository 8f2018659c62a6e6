"""The reason and the status code of each failure."""

from grpc import StatusCode

from kgfusion import errors
from kgfusion.v1 import errors_pb2 as pb

MAX_MESSAGE_BYTES = 2000
"""A status message travels in a header of 8 KiB, percent-encoded to as much as three times its size."""


class IncompleteUploadError(errors.KgfusionError):
    """A file's bytes did not all arrive."""


FAILURES: dict[type[errors.KgfusionError], tuple[pb.ErrorReason.ValueType, StatusCode]] = {
    errors.InvalidRequestError: (pb.ERROR_REASON_INVALID_REQUEST, StatusCode.INVALID_ARGUMENT),
    errors.UnreadableFileError: (pb.ERROR_REASON_UNREADABLE_FILE, StatusCode.INVALID_ARGUMENT),
    IncompleteUploadError: (pb.ERROR_REASON_INCOMPLETE_UPLOAD, StatusCode.DATA_LOSS),
    errors.NotFoundError: (pb.ERROR_REASON_NOT_FOUND, StatusCode.NOT_FOUND),
    errors.NameTakenError: (pb.ERROR_REASON_NAME_TAKEN, StatusCode.ALREADY_EXISTS),
    errors.LimitExceededError: (pb.ERROR_REASON_LIMIT_EXCEEDED, StatusCode.RESOURCE_EXHAUSTED),
    errors.OverloadedError: (pb.ERROR_REASON_OVERLOADED, StatusCode.RESOURCE_EXHAUSTED),
    errors.UnauthenticatedError: (pb.ERROR_REASON_UNAUTHENTICATED, StatusCode.UNAUTHENTICATED),
    errors.PermissionDeniedError: (pb.ERROR_REASON_PERMISSION_DENIED, StatusCode.PERMISSION_DENIED),
    errors.StoreError: (pb.ERROR_REASON_STORE, StatusCode.FAILED_PRECONDITION),
    errors.ModelError: (pb.ERROR_REASON_MODEL, StatusCode.FAILED_PRECONDITION),
    errors.LlmError: (pb.ERROR_REASON_LLM, StatusCode.FAILED_PRECONDITION),
    errors.AbandonedError: (pb.ERROR_REASON_ABANDONED, StatusCode.CANCELLED),
    errors.KgfusionError: (pb.ERROR_REASON_INTERNAL, StatusCode.INTERNAL),
}
STATUS_CODES = dict(FAILURES.values())


def error_message(error: errors.KgfusionError) -> pb.Error:
    reason, _ = next(FAILURES[kind] for kind in type(error).__mro__ if kind in FAILURES)
    return pb.Error(reason=reason, message=_shortened(str(error)))


def _shortened(text: str) -> str:
    """Drops the middle, because a message that quotes a long value still ends with what to do."""
    data = text.encode(errors="replace")
    if len(data) > MAX_MESSAGE_BYTES:
        half = MAX_MESSAGE_BYTES // 2
        data = data[:half] + b"..." + data[-half:]
    return data.decode(errors="ignore")
