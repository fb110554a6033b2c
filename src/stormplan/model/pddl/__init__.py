"""Classical PDDL: typing, ADL, action costs and derived predicates."""

from stormplan.model.pddl.problem import check_problem, read_plan, read_task
from stormplan.model.pddl.task import (
    Action,
    And,
    Atom,
    Axiom,
    Domain,
    Effect,
    Exists,
    Fault,
    Forall,
    Formula,
    Not,
    Or,
    PlanningTask,
    Variables,
    show,
)

__all__ = [
    "Action",
    "And",
    "Atom",
    "Axiom",
    "Domain",
    "Effect",
    "Exists",
    "Fault",
    "Forall",
    "Formula",
    "Not",
    "Or",
    "PlanningTask",
    "Variables",
    "check_problem",
    "read_plan",
    "read_task",
    "show",
]
