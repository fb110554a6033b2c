"""Reviewed duties and a situation in, a PDDL task out."""
