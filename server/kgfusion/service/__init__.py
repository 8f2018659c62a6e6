"""The engine behind gRPC: translation and nothing else."""
