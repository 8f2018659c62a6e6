"""A server whose answers a test scripts, on a real socket."""

import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from kgfusion.client.errors import REASON_KEY


class Scripted(grpc.GenericRpcHandler):
    """Gives the nth call to the nth step, and later calls to the last.

    A step takes the call's context, and returns or yields its responses. To the wire every RPC is a stream.
    """

    def __init__(self, steps, credentials, address, reads):
        self._reads = reads
        self._steps = steps
        self.calls = []
        self.server = grpc.server(ThreadPoolExecutor(64), handlers=[self])
        if credentials:
            port = self.server.add_secure_port(address, credentials)
        else:
            port = self.server.add_insecure_port(address)
        self.address = f"127.0.0.1:{port}"
        self.server.start()

    def service(self, details):
        def behavior(requests, context):
            self.calls.append((list(requests) if self._reads else [], dict(details.invocation_metadata)))
            step = self._steps[min(len(self.calls), len(self._steps)) - 1]
            for response in step(context):
                yield response.SerializeToString()

        return grpc.stream_stream_rpc_method_handler(behavior)


@pytest.fixture
def scripted():
    started = []

    def scripted(*steps, credentials=None, address="127.0.0.1:0", reads=True):
        started.append(Scripted(steps, credentials, address, reads))
        return started[-1]

    yield scripted
    for each in started:
        each.server.stop(0).wait()


@pytest.fixture
def failing():
    """Makes a step that sends some responses, then fails."""

    def failing(code, reason="", after=(), seconds=0):
        def step(context):
            yield from after
            time.sleep(seconds)
            if reason:
                context.set_trailing_metadata(((REASON_KEY, f"ERROR_REASON_{reason}"),))
            context.abort(code, "As scripted.")

        return step

    return failing
