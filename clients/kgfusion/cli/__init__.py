"""The command line, built on the client."""
