"""A file in, rows of the store out: triples, the styles of fields, keys and vectors."""
