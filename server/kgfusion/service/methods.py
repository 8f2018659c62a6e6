"""What each RPC and each HTTP route needs: the one place where they are classed."""

from enum import IntEnum
from typing import NamedTuple


class Scope(IntEnum):
    """Each includes those before it."""

    ANYONE = 0
    READ = 1
    WRITE = 2


class Kind(NamedTuple):
    scope: Scope
    heavy: bool
    """Its time or memory grows with the store or the request, or it may wait for another change."""


PROBE = Kind(Scope.ANYONE, heavy=False)
CHEAP_READ = Kind(Scope.READ, heavy=False)
HEAVY_READ = Kind(Scope.READ, heavy=True)
HEAVY_WRITE = Kind(Scope.WRITE, heavy=True)

_SERVICES = {
    "grpc.health.v1.Health": {PROBE: "Check List Watch"},
    "grpc.reflection.v1alpha.ServerReflection": {CHEAP_READ: "ServerReflectionInfo"},
    "kgfusion.v1.QueryService": {
        CHEAP_READ: "Ask Search Describe ListRelations",
        HEAVY_READ: "AskBatch Match",
    },
    "kgfusion.v1.SourceService": {
        CHEAP_READ: "CheckFormats ListFiles ListSources",
        # A backup changes nothing, but holds the paths of files and the questions of other callers.
        HEAVY_WRITE: "AddFiles RemoveFile Backup",
    },
    "kgfusion.v1.FeedbackService": {HEAVY_WRITE: "Confirm Correct Withdraw SetPrior SetMultiValued"},
    "kgfusion.v1.SparqlService": {HEAVY_READ: "Query Export"},
    "kgfusion.v1.VerificationService": {HEAVY_READ: "Verify VerifyBatch"},
    "kgfusion.v1.SchemaService": {
        CHEAP_READ: "ListReviews",
        HEAVY_READ: "MatchSchemas GetReview DownloadReview",
        HEAVY_WRITE: "OpenReview DecideMatches ImportMapping UndoReviewStep ApplyMapping ClearMapping "
        "DeleteReview",
    },
    "kgfusion.v1.OntologyService": {
        CHEAP_READ: "ListOntologyMappings",
        # An uploaded ontology goes to a bounded cache, and no answer depends on it until it is applied.
        HEAVY_READ: "UploadOntologyFiles MatchOntologies RefineOntologyMapping WriteOntologyMapping",
        HEAVY_WRITE: "ApplyOntologyMapping RemoveOntologyMapping",
    },
}

UNKNOWN_ROUTE = "(no route)"

KINDS = {
    **{
        f"/{service}/{method}": kind
        for service, kinds in _SERVICES.items()
        for kind, methods in kinds.items()
        for method in methods.split()
    },
    "/healthz": PROBE,
    "/metrics": CHEAP_READ,
    "/sparql": HEAVY_READ,
    UNKNOWN_ROUTE: CHEAP_READ,
}
"""By gRPC's path for a method, or by an HTTP route's pattern."""


def kind_of(method: str) -> Kind:
    """Whatever is not classed gets the strictest treatment."""
    return KINDS.get(method, HEAVY_WRITE)
