"""Ontology matching and mapping refinement, after Snijder, Smit and de Boer (2024)."""
