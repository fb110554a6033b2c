"""Open cases: their state, its order and where it is kept."""
