"""The planner: PDDL to a validated plan, and a plan to a schedule."""
