"""From a comparison to a score and a grade."""
