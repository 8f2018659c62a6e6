"""The command line, built on the client."""

import os

# gRPC's core prints a line for each failed handshake, which buries a command's error and is not JSON in a
# server's log. This is set here so that it precedes the import of grpc.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
