"""Proves who the client is, and checks who the server is."""

import ipaddress
import os
import re
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import grpc

TLS_SCHEME = "tls://"

Metadata: TypeAlias = tuple[tuple[str, str], ...]


class PlaintextTokenError(ValueError):
    """The token would leave this machine unencrypted."""


@dataclass(frozen=True)
class Tls:
    """Paths of PEM files. Without `ca` the system's roots are trusted. `cert` and `key` are the client's."""

    ca: str | os.PathLike[str] | None = None
    cert: str | os.PathLike[str] | None = None
    key: str | os.PathLike[str] | None = None


def channel_credentials(tls: Tls) -> grpc.ChannelCredentials:
    """Checks the files first, because gRPC reports a bad one only as a server that is unavailable."""
    if (tls.cert is None) != (tls.key is None):
        raise ValueError("Mutual TLS needs both the client's certificate and its key.")
    ca, cert, key = map(_content, (tls.ca, tls.cert, tls.key))
    try:
        context = ssl.create_default_context(cafile=tls.ca)
    except ssl.SSLError:
        raise ValueError(f"{tls.ca} holds no certificate in PEM format.") from None
    if tls.cert is not None:
        try:
            context.load_cert_chain(tls.cert, tls.key, password="")  # With none, OpenSSL would prompt.
        except ssl.SSLError:
            raise ValueError(
                f"{tls.cert} and {tls.key} must be a certificate and its own key, "
                "in PEM format and without a passphrase."
            ) from None
    # Left to itself gRPC trusts the roots that it ships with, which lack those that an employer installs.
    roots = ca or "".join(map(ssl.DER_cert_to_PEM_cert, context.get_ca_certs(binary_form=True))).encode()
    return grpc.ssl_channel_credentials(roots or None, key, cert)


def _content(path: str | os.PathLike[str] | None) -> bytes | None:
    try:
        return None if path is None else Path(path).read_bytes()
    except OSError as error:
        raise ValueError(f"The TLS file {path} cannot be read: {error.strerror}.") from None


def authorization(token: str | None) -> Metadata:
    """Allows for the line break that a token has when it is read from a file."""
    if not (token := (token or "").strip()):
        return ()
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("A token has only ASCII letters, digits and punctuation, and no spaces.")
    return (("authorization", f"Bearer {token}"),)


def stays_on_this_machine(address: str) -> bool:
    """Judges by the text alone: what another name resolves to can change."""
    if address.startswith(("unix:", "unix-abstract:")):
        return True
    parts = re.fullmatch(r"(?:\[([0-9a-f:]+)\]|([0-9a-z.]+)):[0-9]+", address.lower())
    host = (parts[1] or parts[2]) if parts else ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
