"""Responses as lines of text for people."""
