"""A server with both transports, and raw calls to it."""

import ssl
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from kgfusion.service.access import Access, Tokens
from kgfusion.service.methods import Scope
from kgfusion.service.server import Addresses, serve_at

READ, WRITE = "read-0123456789abcdef", "write-0123456789abcdef"
TOKENS = Tokens([(Scope.READ, READ), (Scope.WRITE, WRITE)])
ASK = "/sparql?query=ASK%7B%7D"


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    text: str


@contextmanager
def server(store, access=None, host="127.0.0.1"):
    """Wherever it listens, the addresses that it yields are on loopback."""
    with serve_at(store, Addresses(f"{host}:0", f"{host}:0"), access=access or Access()) as bound:
        yield Addresses(*(f"127.0.0.1:{address.rpartition(':')[2]}" for address in bound))


def get(address, path, token="", headers=None, tls: ssl.SSLContext | None = None):
    connection = (
        HTTPSConnection(address, timeout=60, context=tls) if tls else HTTPConnection(address, timeout=60)
    )
    try:
        connection.request("GET", path, headers={**dict(bearer(token)), **(headers or {})})
        response = connection.getresponse()
        return Reply(
            response.status, {k.lower(): v for k, v in response.getheaders()}, response.read().decode()
        )
    finally:
        connection.close()


def bearer(token):
    return [("authorization", f"Bearer {token}")] if token else []


def channel_to(address):
    return grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])


def call(channel, method, token="", request=b"", headers=()):
    """Any kind of RPC, with one request. Returns the call once its first response or its status has come."""
    made = channel.stream_stream(method)(iter([request]), timeout=60, metadata=[*bearer(token), *headers])
    try:
        if method.endswith("/Watch"):
            next(made)
            made.cancel()
        else:
            list(made)
    except grpc.RpcError:
        pass
    return made


def reflected_methods(address):
    with channel_to(address) as channel:
        reflected = ProtoReflectionDescriptorDatabase(channel)
        services = map(DescriptorPool(reflected).FindServiceByName, reflected.get_services())
        return [f"/{service.full_name}/{method.name}" for service in services for method in service.methods]
