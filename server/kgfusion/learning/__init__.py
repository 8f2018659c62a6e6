"""What the store learns from its own data, from questions and from corrections."""
