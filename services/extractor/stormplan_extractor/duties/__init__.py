"""From a plan's clauses and their tagged frames to duties."""
