"""Registers the schema service without importing it: SciPy's optimizers would slow every other command."""

import threading
from collections.abc import Callable
from typing import Any

from grpc import ServicerContext

from kgfusion.query.engine import Engine
from kgfusion.service.servicers import Services
from kgfusion.v1.schemas_pb2_grpc import SchemaServiceServicer, add_SchemaServiceServicer_to_server


class DeferredSchemaServicer:
    """Makes the real servicer at the first call, and hands each call to it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._servicer: SchemaServiceServicer | None = None
        self._making = threading.Lock()

    def __getattr__(self, method: str) -> Callable[[Any, ServicerContext], Any]:
        return lambda request, context: getattr(self._made(), method)(request, context)

    def _made(self) -> SchemaServiceServicer:
        from kgfusion.service.servicers.schema_calls import SchemaServicer

        with self._making:
            self._servicer = self._servicer or SchemaServicer(self._engine)
            return self._servicer


SERVICES: Services = {
    "kgfusion.v1.SchemaService": (DeferredSchemaServicer, add_SchemaServiceServicer_to_server)
}
