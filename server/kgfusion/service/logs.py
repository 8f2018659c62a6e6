"""A server's log: one JSON object to a line, with no token and nothing that a user sent or stored.

A message's arguments and an exception's text can quote anything, so neither is ever written.
"""

import json
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from kgfusion.service.caller import REQUEST_ID
from kgfusion.stacks import causes

log = logging.getLogger(__name__)


class JsonLines(logging.Formatter):
    """Our own messages are constants, and `extra={"fields": ...}` adds what is known to be safe."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("kgfusion.")
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # Libraries write values into the message itself, so only its place is given.
            "event": record.msg if ours else f"A message from {record.pathname}:{record.lineno}.",
            **(getattr(record, "fields", {}) if ours else {}),
        }
        if request_id := REQUEST_ID.get():
            line["request_id"] = request_id
        if record.exc_info and record.exc_info[1]:
            line["exceptions"] = list(causes(record.exc_info[1]))
        return json.dumps(line)


@contextmanager
def logging_to_stderr(level: str) -> Iterator[None]:
    """Also takes over what Python would print by itself: warnings, and the failures of threads."""
    handler, ours = logging.StreamHandler(), logging.getLogger("kgfusion")
    handler.setFormatter(JsonLines())
    handler.setLevel(level.upper())
    before = threading.excepthook, sys.unraisablehook, ours.level
    logging.root.addHandler(handler)
    ours.setLevel(level.upper())
    logging.captureWarnings(True)
    threading.excepthook = lambda failure: log.error("A thread failed.", exc_info=failure.exc_value)
    sys.unraisablehook = lambda failure: log.error("A clean-up failed.", exc_info=failure.exc_value)
    try:
        yield
    finally:
        threading.excepthook, sys.unraisablehook, level_before = before
        logging.captureWarnings(False)
        ours.setLevel(level_before)
        logging.root.removeHandler(handler)
