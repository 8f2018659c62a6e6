"""SQLite: sources, names, triples, vectors and what has been learned."""
