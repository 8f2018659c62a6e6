"""Failures that a user can act on. Their messages are safe to show to a client."""


class KgfusionError(Exception):
    """Base of every expected failure."""


class InvalidRequestError(KgfusionError):
    """The request is malformed, whatever the store holds."""


class UnreadableFileError(KgfusionError):
    """A file was refused. The message gives its name, the place and the cause."""


class NotFoundError(KgfusionError):
    """A source, entity or relation that the request must have is not there."""


class NameTakenError(KgfusionError):
    """Another file already has the name."""


class LimitExceededError(KgfusionError):
    """The request goes past a stated limit, which the message names."""


class OverloadedError(KgfusionError):
    """The server is too busy to start the request, which may succeed later."""


class UnauthenticatedError(KgfusionError):
    """The server needs a token, and the request has none or a wrong one."""


class PermissionDeniedError(KgfusionError):
    """The token's scope does not allow the request."""


class StoreError(KgfusionError):
    """The store cannot be opened or written."""


class ModelError(KgfusionError):
    """The embedding model cannot be loaded."""


class LlmError(KgfusionError):
    """The LLM is needed, and is not configured, cannot be reached or refuses the request."""


class LlmReplyError(LlmError):
    """The LLM answered, but not in the form asked for."""


class AbandonedError(KgfusionError):
    """The caller cancelled, or its deadline passed."""
