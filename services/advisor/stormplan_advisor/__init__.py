"""Compares a report or retelling with its exemplar, grades it, and says what to fix."""
