"""The Python client. It needs only grpcio, protobuf and the stubs."""

from kgfusion.client.access import PlaintextTokenError, Tls
from kgfusion.client.aio import AsyncClient
from kgfusion.client.client import Client
from kgfusion.client.errors import ServiceError
from kgfusion.client.messages import Variable, question
from kgfusion.client.uploads import Added

__all__ = [
    "Added",
    "AsyncClient",
    "Client",
    "PlaintextTokenError",
    "ServiceError",
    "Tls",
    "Variable",
    "question",
]
