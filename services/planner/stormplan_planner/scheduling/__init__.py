"""Putting an ordered plan on the clock."""
