"""Where a server may listen."""

import ipaddress
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from kgfusion.errors import InvalidRequestError
from kgfusion.store.scratch import scratch_folder

MAX_PORT = 65535

MAX_SOCKET_FOLDER_BYTES = 60
"""The whole path of a Unix socket must stay under 104 bytes."""


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def port_taken(address: str) -> InvalidRequestError:
    return InvalidRequestError(
        f"Cannot listen on {address}. If another server has that port, stop it or choose another."
    )


def checked_host(address: str, *, guarded: bool) -> str:
    """Refuses an address that another machine could reach, unless the server is `guarded` by tokens."""
    host, _, port = address.rpartition(":")
    if not (host and port.isascii() and port.isdecimal() and int(port) <= MAX_PORT):
        raise InvalidRequestError(f"{address} is not an address. Write HOST:PORT, such as 127.0.0.1:50051.")
    if not (guarded or is_loopback(host)):
        raise InvalidRequestError(
            f"{host} is not a loopback address, and anyone who reached the server could read and change "
            "the store. Set KGFUSION_WRITE_TOKEN or KGFUSION_READ_TOKEN, or listen on 127.0.0.1."
        )
    return host


@contextmanager
def private_address() -> Iterator[str]:
    """A Unix socket in a new folder that only this user can enter."""
    short_enough = len(tempfile.gettempdirb()) <= MAX_SOCKET_FOLDER_BYTES
    with scratch_folder(None if short_enough else Path("/tmp")) as folder:
        yield f"unix:{quote(str(folder))}/socket"
