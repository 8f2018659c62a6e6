"""The async client. `make stubs` writes the types of its methods to aio.pyi."""

from kgfusion.client.bridge import AsyncConnection, adapters
from kgfusion.client.client import Client


class AsyncClient(AsyncConnection):
    """Has every method of `Client`. Await it, or use `async for` where `Client` gives an iterator.

    Cancelling the task cancels the RPC. Callbacks run on another thread.
    """


for _name, _adapt in adapters().items():
    setattr(AsyncClient, _name, _adapt(getattr(Client, _name)))
