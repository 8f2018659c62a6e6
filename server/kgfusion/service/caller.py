"""What the gate knows of the request in progress. The defaults are for a command's private service."""

from contextvars import ContextVar

MAY_WRITE = ContextVar("may_write", default=True)
REQUEST_ID = ContextVar("request_id", default="")
