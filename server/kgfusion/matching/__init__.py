"""Entities, relations and structure: a pattern in, claims out."""
