"""Any PDDL task as a world in which to follow orders."""
