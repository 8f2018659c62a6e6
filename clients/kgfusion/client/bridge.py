"""Runs the blocking client's methods for asyncio: on threads, with cancellation carried through to gRPC."""

import asyncio
import contextvars
import inspect
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, get_origin

from kgfusion.client.cancellation import CANCELLATION, Cancellation
from kgfusion.client.client import Client

MAX_CALLS_AT_ONCE = 256
"""Well above what a server runs at once. A thread is made only when the others are busy."""

P = ParamSpec("P")
T = TypeVar("T")


def _taking_arguments_of(
    model: Callable[Concatenate[Any, P], None],
) -> Callable[[Callable[..., None]], Callable[Concatenate[Any, P], None]]:
    return wraps(model, assigned=("__doc__",))


class AsyncConnection:
    @_taking_arguments_of(Client.__init__)
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._client = Client(*arguments, **options)
        # Not the loop's own executor, whose few threads slow calls would take from the application.
        self._threads = ThreadPoolExecutor(MAX_CALLS_AT_ONCE, thread_name_prefix="kgfusion-client")
        self.address = self._client.address

    async def close(self) -> None:
        """Cancels the calls in progress."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self._client.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _run(self, cancellation: Cancellation, step: Callable[[], T]) -> T:
        context = contextvars.copy_context()
        context.run(CANCELLATION.set, cancellation)
        job = self._threads.submit(context.run, step)
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            cancellation.cancel()
            # Lets the method unwind, so that no callback or half-written file outlives the task.
            await asyncio.gather(asyncio.wrap_future(job), return_exceptions=True)
            raise


def awaited(
    method: Callable[Concatenate[Client, P], T],
) -> Callable[Concatenate[AsyncConnection, P], Coroutine[Any, Any, T]]:
    async def call(self: AsyncConnection, /, *arguments: P.args, **options: P.kwargs) -> T:
        return await self._run(Cancellation(), lambda: method(self._client, *arguments, **options))

    return wraps(method)(call)


def streamed(
    method: Callable[Concatenate[Client, P], Iterator[T]],
) -> Callable[Concatenate[AsyncConnection, P], AsyncGenerator[T]]:
    async def stream(self: AsyncConnection, /, *arguments: P.args, **options: P.kwargs) -> AsyncGenerator[T]:
        def boxed() -> Iterator[list[T]]:  # A future cannot carry StopIteration, so an empty box ends it.
            for item in method(self._client, *arguments, **options):
                yield [item]

        cancellation, boxes = Cancellation(), boxed()
        try:
            while box := await self._run(cancellation, lambda: next(boxes, list[T]())):
                yield box[0]
        finally:
            cancellation.cancel()

    return wraps(method)(stream)


def adapters() -> dict[str, Callable[[Any], object]]:
    """`streamed` or `awaited`, by the name of each of `Client`'s calls."""
    return {
        name: streamed
        if get_origin(method.__annotations__.get("return")) in (Iterator, Generator)
        else awaited
        for name, method in inspect.getmembers(Client, inspect.isfunction)
        if not name.startswith("_") and not hasattr(AsyncConnection, name)
    }
