"""The channel that every group of calls shares."""

from collections.abc import Iterator
from typing import Self, TypeVar

import grpc

from kgfusion.client.errors import service_error

DEFAULT_ADDRESS = "127.0.0.1:50051"

CHANNEL_OPTIONS = (
    # The server keeps responses under 4 MiB, unless the accepted values alone are larger.
    ("grpc.max_receive_message_length", -1),
    # Otherwise http_proxy in the environment sends even loopback calls to the proxy.
    ("grpc.enable_http_proxy", 0),
)

Request = TypeVar("Request")
Response = TypeVar("Response")


class Connection:
    def __init__(self, address: str = DEFAULT_ADDRESS, *, timeout: float | None = None) -> None:
        self.address = address
        self._timeout = timeout
        self._channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)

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

    def _stream(self, call: "grpc._CallIterator[Response]") -> Iterator[Response]:
        try:
            yield from call
        except grpc.RpcError as error:
            raise service_error(error, self.address) from None
        finally:
            call.cancel()  # Stops the server's work when the caller leaves early.
