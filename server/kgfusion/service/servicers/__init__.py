"""One servicer for each service of the contract. `server.SERVICES` lists them."""

from collections.abc import Callable
from typing import Any

import grpc

from kgfusion.query.engine import Engine

Services = dict[str, tuple[Callable[[Engine], object], Callable[[Any, grpc.Server], None]]]
"""By full name: what makes a servicer, and what registers it."""
