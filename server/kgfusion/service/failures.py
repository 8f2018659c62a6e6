"""What a client may be told of an exception."""

import logging

from kgfusion.errors import KgfusionError, LimitExceededError
from kgfusion.service.caller import REQUEST_ID

log = logging.getLogger(__name__)

REASON_KEY = "kgfusion-error-reason"


def presentable(error: Exception) -> KgfusionError:
    """An unexpected one goes to the log instead."""
    if isinstance(error, KgfusionError):
        return error
    log.error("A request failed unexpectedly.", exc_info=error)
    if isinstance(error, MemoryError):
        return LimitExceededError("The server ran out of memory for this request. Send less at a time.")
    under = f", under the request id {id}" if (id := REQUEST_ID.get()) else ""
    return KgfusionError(f"The server failed unexpectedly. Its log has the details{under}.")
