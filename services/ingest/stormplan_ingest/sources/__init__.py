"""Each kind of source, and what keeps them running."""
