"""A server's certificate, for gRPC and for HTTP."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import grpc

from kgfusion.errors import InvalidRequestError


@dataclass(frozen=True)
class Tls:
    """PEM files. With `client_ca`, every client must show a certificate that it signed."""

    certificate: Path
    key: Path
    client_ca: Path | None = None

    def __post_init__(self) -> None:
        self.context()  # gRPC would report a bad file only as a port that it could not bind.

    def context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(self.certificate, self.key, _refuse_passphrase)
        except OSError as error:
            raise InvalidRequestError(
                f"{self.certificate} and {self.key} must be a PEM certificate and its key: {error.strerror}."
            ) from None
        if self.client_ca:
            context.verify_mode = ssl.CERT_REQUIRED
            try:
                context.load_verify_locations(self.client_ca)
            except OSError as error:
                raise InvalidRequestError(
                    f"{self.client_ca} must hold PEM certificates: {error.strerror}."
                ) from None
        return context

    def credentials(self) -> grpc.ServerCredentials:
        return grpc.ssl_server_credentials(
            [(self.key.read_bytes(), self.certificate.read_bytes())],
            self.client_ca.read_bytes() if self.client_ca else None,
            require_client_auth=bool(self.client_ca),
        )


def _refuse_passphrase() -> NoReturn:
    raise InvalidRequestError("The TLS key has a passphrase. Remove it with `openssl pkey -in KEY -out NEW`.")
