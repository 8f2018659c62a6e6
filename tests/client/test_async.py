import asyncio
import inspect
import threading

import pytest
from grpc import StatusCode

from kgfusion.client import AsyncClient, Client, ServiceError, Variable
from kgfusion.client.errors import NotFoundError
from kgfusion.v1 import query_pb2

PATIENCE = 30


def with_client(address, use, **options):
    async def main():
        async with asyncio.timeout(4 * PATIENCE), AsyncClient(address, **options) as client:
            return await use(client)

    return asyncio.run(main())


async def collected(stream):
    return [each async for each in stream]


async def happens(event):
    return await asyncio.to_thread(event.wait, PATIENCE)


class Hanging:
    """A step that sends some responses, then waits for the client to go."""

    def __init__(self, *responses):
        self._responses = responses
        self.started, self.ended = threading.Event(), threading.Event()

    def __call__(self, context):
        context.add_callback(self.ended.set)
        yield from self._responses
        self.started.set()
        self.ended.wait(2 * PATIENCE)


def test_every_method_has_its_async_twin():
    names = [name for name in dir(Client) if not name.startswith("_")]
    streams = {name for name in names if inspect.isasyncgenfunction(getattr(AsyncClient, name))}
    assert {"ask_batch", "match", "query_pages", "verify_batch"} <= streams
    assert all(inspect.iscoroutinefunction(getattr(AsyncClient, name)) for name in set(names) - streams)


def test_both_clients_give_the_same_answers(films):
    pattern = [(Variable("film"), "director", "Noor Haddad")]

    async def use(client):
        asked = await client.ask("Winter Ferry", "year", learn=False)
        solutions = await collected(client.match(pattern))
        return asked.answers[0].value, [dict(each.bindings) for each in solutions], await client.files()

    solutions = [dict(each.bindings) for each in films.match(pattern)]
    assert with_client(films.address, use) == ("2011", solutions, films.files())
    assert solutions


def test_writes_and_their_errors_come_through(client, write):
    async def use(client):
        await client.add(write("a.csv", "title,director\nWinter Ferry,Ada Quill\n"))
        await client.remove("a")
        with pytest.raises(NotFoundError):
            await client.remove("a")

    with_client(client.address, use)


def test_calls_run_at_once(scripted):
    everyone = threading.Barrier(50)

    def together(context):
        return [query_pb2.AskResponse(version=everyone.wait(PATIENCE))]

    responses = with_client(
        scripted(together).address, lambda client: asyncio.gather(*(client.ask("a", "b") for _ in range(50)))
    )
    assert {response.version for response in responses} == set(range(50))


@pytest.mark.parametrize(
    "call",
    [
        lambda client, file: client.ask("a", "b"),
        lambda client, file: client.files(),
        lambda client, file: client.add(file),
        lambda client, file: client.upload_ontology_file(file),
        lambda client, file: client.export(file),
        lambda client, file: collected(client.ask_batch([("a", "b")])),
    ],
)
def test_cancelling_the_task_cancels_the_rpc(scripted, write, tmp_path, caplog, call):
    step, file = Hanging(), write("a.csv", "a,b\n")
    server = scripted(step, lambda context: [query_pb2.AskResponse(version=2)])

    async def use(client):
        task = asyncio.create_task(call(client, file))
        assert await happens(step.started)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "a,b\n")
        assert await happens(step.ended)
        assert (await client.ask("a", "b")).version == 2

    with_client(server.address, use)
    assert not caplog.records


def test_leaving_a_stream_cancels_the_rpc(scripted):
    step = Hanging(query_pb2.MatchResponse())

    async def use(client):
        async for _ in client.match([]):
            break
        assert await happens(step.ended)

    with_client(scripted(step).address, use)


def test_cancelling_ends_the_retries(scripted, failing):
    server = scripted(failing(StatusCode.RESOURCE_EXHAUSTED, "OVERLOADED"))

    async def use(client):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(client.ask("a", "b"), 0.3)

    with_client(server.address, use, retries=20)
    assert len(server.calls) < 20


def test_closing_ends_the_calls_in_progress(scripted):
    step = Hanging()

    async def use(client):
        task = asyncio.create_task(client.ask("a", "b"))
        assert await happens(step.started)
        await client.close()
        with pytest.raises(ServiceError, match="CANCELLED"):
            await task

    with_client(scripted(step).address, use)
