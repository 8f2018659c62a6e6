"""The Learned Schema Matcher (Zhang et al., ICDE 2023), and the reviews that teach it."""
