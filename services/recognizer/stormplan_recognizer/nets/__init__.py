"""Petri nets: their discovery, files, state spaces, alignments and repair."""
