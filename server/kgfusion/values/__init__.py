"""Values by meaning: which claims on one item say the same thing. Pure functions; see docs/values.md."""
