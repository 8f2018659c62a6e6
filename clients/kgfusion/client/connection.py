"""The channel that every group of calls shares."""

from collections.abc import Iterator
from typing import Self, TypeVar, cast

import grpc

from kgfusion.client import access
from kgfusion.client.channel import Channel
from kgfusion.client.errors import service_error
from kgfusion.client.retries import DEFAULT_RETRIES, FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS

DEFAULT_ADDRESS = "127.0.0.1:50051"

CHANNEL_OPTIONS = (
    # The server keeps responses under 4 MiB, unless the accepted values alone are larger.
    ("grpc.max_receive_message_length", -1),
    # Otherwise http_proxy in the environment sends even loopback calls to the proxy.
    ("grpc.enable_http_proxy", 0),
    # By default gRPC waits from 1 s to 2 minutes to reconnect, and fails every call in that time.
    ("grpc.initial_reconnect_backoff_ms", int(FIRST_PAUSE_SECONDS * 1000)),
    ("grpc.max_reconnect_backoff_ms", int(LONGEST_PAUSE_SECONDS * 1000)),
    # Otherwise a new client inherits that wait from an older one of the same address.
    ("grpc.use_local_subchannel_pool", 1),
)

Request = TypeVar("Request")
Response = TypeVar("Response")


class Connection:
    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        timeout: float | None = None,
        retries: int = DEFAULT_RETRIES,
        token: str | None = None,
        tls: access.Tls | bool = False,
        allow_plaintext_token: bool = False,
    ) -> None:
        """Connects at the first call.

        `timeout` bounds each call with its retries, in seconds, except file transfers and ontology jobs.
        `retries` is how often a read is made again while the server is unavailable or overloaded.
        `tls=True`, or an address that starts with tls://, trusts the system's roots.
        Without TLS a token goes only to loopback, unless `allow_plaintext_token` is set.
        """
        self.address = address
        self._timeout = timeout
        metadata = access.authorization(token)
        target = address.removeprefix(access.TLS_SCHEME)
        if tls or target != address:
            credentials = access.channel_credentials(tls if isinstance(tls, access.Tls) else access.Tls())
            channel = grpc.secure_channel(target, credentials, CHANNEL_OPTIONS)
        elif not metadata or allow_plaintext_token or access.stays_on_this_machine(target):
            channel = grpc.insecure_channel(target, CHANNEL_OPTIONS)
        else:
            raise access.PlaintextTokenError(
                f"The token would travel to {address} unencrypted. "
                "Give `tls`, or `allow_plaintext_token=True` on a network that you trust."
            )
        self._channel = cast(grpc.Channel, Channel(channel, metadata, retries))

    def close(self) -> None:
        """Cancels the calls in progress."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, method: "grpc.UnaryUnaryMultiCallable[Request, Response]", request: Request) -> Response:
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            raise service_error(error, self.address) from None

    def _stream(self, responses: Iterator[Response]) -> Iterator[Response]:
        try:
            yield from responses
        except grpc.RpcError as error:
            raise service_error(error, self.address) from None
