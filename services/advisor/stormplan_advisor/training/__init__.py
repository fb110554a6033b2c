"""Rebuilds the files in `models/`."""
