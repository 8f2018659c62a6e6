"""Between protobuf messages and the engine's types: one module for each .proto file."""
