"""A reservoir by mass balance, and clones of its operators."""
