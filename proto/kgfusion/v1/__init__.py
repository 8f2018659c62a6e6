"""The gRPC contract. Every module here is generated from the .proto file beside it by `make stubs`."""
