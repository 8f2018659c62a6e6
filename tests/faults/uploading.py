"""An upload that stops half way."""

from contextlib import contextmanager
from queue import SimpleQueue

import grpc

from kgfusion.v1.sources_pb2_grpc import SourceServiceStub
from tests.service.test_uploads import parts


@contextmanager
def stalled_upload(client):
    """Yields a function that sends the rest, and returns the names added. Otherwise the call is cancelled."""
    requests, (*begun, commit) = SimpleQueue(), parts("stalled.csv")

    def finish():
        requests.put(commit)
        requests.put(None)
        return [response.added.name for response in call if response.HasField("added")]

    for request in [*parts("refused.csv", hashed=b""), *begun]:
        requests.put(request)
    with grpc.insecure_channel(client.address) as channel:
        call = SourceServiceStub(channel).AddFiles(iter(requests.get, None), timeout=120)
        try:
            assert next(call).HasField("refused")  # So the server is at work on this stream.
            yield finish
        finally:
            call.cancel()
            requests.put(None)
