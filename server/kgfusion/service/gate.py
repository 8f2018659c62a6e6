"""What every request passes through, over gRPC or HTTP: the policy, the slots, the metrics and the log."""

import logging
import random
import re
import time
from typing import NamedTuple

from kgfusion.query.engine import Engine
from kgfusion.service.access import Access
from kgfusion.service.caller import MAY_WRITE, REQUEST_ID
from kgfusion.service.capacity import Slots
from kgfusion.service.methods import Kind, Scope, kind_of
from kgfusion.service.metrics import Metrics

log = logging.getLogger(__name__)

REQUEST_ID_KEY = "x-request-id"

SLOW_SECONDS = 1.0
"""A quicker read that succeeds is counted, but logged only at the debug level."""

_GIVEN_ID = re.compile(r"[0-9A-Fa-f-]{8,64}")


class Call(NamedTuple):
    method: str
    kind: Kind
    id: str
    started: float


class Gate:
    def __init__(self, engine: Engine, access: Access) -> None:
        self.access = access
        self.slots = Slots()
        self.metrics = Metrics(engine, self.slots)

    def begin(self, method: str, given_id: str) -> Call:
        """Must run in the request's own context, as `authorize` must."""
        id = given_id if _GIVEN_ID.fullmatch(given_id) else f"{random.getrandbits(64):016x}"
        REQUEST_ID.set(id)
        return Call(method, kind_of(method), id, time.perf_counter())

    def authorize(self, call: Call, authorization: str) -> None:
        MAY_WRITE.set(self.access.tokens.authorize(authorization, call.kind.scope) is Scope.WRITE)

    def end(self, call: Call, status: str, *, failed: bool) -> None:
        seconds = time.perf_counter() - call.started
        self.metrics.count(call.method, status, seconds)
        notable = failed or call.kind.scope is Scope.WRITE or seconds > SLOW_SECONDS
        if log.isEnabledFor(level := logging.INFO if notable else logging.DEBUG):
            fields = {"request_id": call.id, "method": call.method, "status": status}
            log.log(level, "A request ended.", extra={"fields": {**fields, "ms": round(1000 * seconds, 1)}})
