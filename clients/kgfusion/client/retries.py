"""Which calls are safe to make again, and when."""

import random
import time

import grpc

from kgfusion.client.cancellation import CANCELLATION
from kgfusion.client.errors import reason_of
from kgfusion.v1.errors_pb2 import ERROR_REASON_OVERLOADED

DEFAULT_RETRIES = 4
"""Their pauses come to at most 1.5 s, so a wrong address is still reported soon."""

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.1, 2.0

_READS = {
    # A question can teach the store, but each one counts once however often it is asked.
    "QueryService": ("Ask", "AskBatch", "Match", "Search", "Describe", "ListRelations"),
    "SourceService": ("CheckFormats", "ListFiles", "ListSources", "Backup"),
    "SparqlService": ("Query", "Export"),
    "VerificationService": ("Verify", "VerifyBatch"),
    "SchemaService": ("MatchSchemas", "ListReviews", "GetReview", "DownloadReview"),
    "OntologyService": (
        "MatchOntologies",
        "RefineOntologyMapping",
        "WriteOntologyMapping",
        "ListOntologyMappings",
    ),
}
READS = frozenset(f"/kgfusion.v1.{service}/{rpc}" for service, rpcs in _READS.items() for rpc in rpcs)
"""Any other RPC is taken for a write, and is made once."""


class Attempts:
    """The retries and the time that one call has left. Its attempts share one deadline."""

    def __init__(self, retries: int, timeout: float | None) -> None:
        self._retries = retries
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._pause = FIRST_PAUSE_SECONDS

    def seconds_left(self) -> float | None:
        return None if self._deadline is None else self._deadline - time.monotonic()

    def wait_to_retry(self, error: grpc.RpcError) -> bool:
        """False if the failure stands."""
        # Not gRPC's own retry policy, which goes by the code: overload shares one with a limit exceeded.
        passing = error.code() == grpc.StatusCode.UNAVAILABLE or reason_of(error) == ERROR_REASON_OVERLOADED
        pause = self._pause * random.uniform(0.5, 1)  # Clients refused together come back apart.
        left = self.seconds_left()
        if not passing or self._retries <= 0 or (left is not None and left <= pause):
            return False
        self._retries -= 1
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        if cancellation := CANCELLATION.get():
            return not cancellation.requested.wait(pause)
        time.sleep(pause)
        return True
