"""SPARQL over the fused graph and over the raw claims."""
