"""The fused graph as a file: one record for each entity."""
