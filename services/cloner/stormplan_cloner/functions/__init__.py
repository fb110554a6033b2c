"""Numeric functions that people can read, and how they are fitted."""
