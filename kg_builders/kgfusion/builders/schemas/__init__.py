"""Schemas as users have them: SQL DDL, data dictionaries and JSON Schema. No row is needed."""
