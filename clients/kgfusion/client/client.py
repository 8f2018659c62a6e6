"""The blocking client: one method for each thing that the service does."""

from kgfusion.client.backups import BackupCalls
from kgfusion.client.feedback import FeedbackCalls
from kgfusion.client.ontologies import OntologyCalls
from kgfusion.client.questions import QuestionCalls
from kgfusion.client.schemas import SchemaCalls
from kgfusion.client.sources import SourceCalls
from kgfusion.client.sparql import SparqlCalls
from kgfusion.client.verification import VerificationCalls


class Client(
    QuestionCalls,
    SourceCalls,
    FeedbackCalls,
    SparqlCalls,
    VerificationCalls,
    SchemaCalls,
    OntologyCalls,
    BackupCalls,
):
    """A connection to a server, which threads may share. Methods return the contract's messages.

    A failed call raises the subclass of `ServiceError` that fits its reason.
    """
