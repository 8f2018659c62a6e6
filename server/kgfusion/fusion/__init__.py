"""Claims in, answers out. Pure functions."""
