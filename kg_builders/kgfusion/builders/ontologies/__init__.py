"""Ontologies and the mappings between them, read from files and written to them."""
