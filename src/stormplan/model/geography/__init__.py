"""Storms and alerts on the globe: distances, the coast, and shapes for a map."""
