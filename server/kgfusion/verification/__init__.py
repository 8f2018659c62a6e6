"""Checks triples, tables and text against the fused graph."""
