"""Greedy action elimination (Nakhost and Müller, ICAPS 2010)."""

from collections.abc import Sequence

from stormplan.model.pddl import Atom
from stormplan_planner.solving.space import Operator, State, StateSpace, holds

EFFORT = 4000
"""How many actions may be tried in all, so that the result does not depend on the clock."""


def shorten(space: StateSpace, plan: Sequence[Atom]) -> list[Atom]:
    """Drop each action, with those that depend on it, without which the goal is still met."""
    if space.derived:
        return list(plan)
    operators = [space.operator(action) for action in plan]
    state, place, effort = space.initial, 0, EFFORT
    while place < len(operators) and effort > 0:
        effort -= len(operators) - place
        rest = _without_gaps(space, state, operators[place + 1 :])
        if rest is None:
            state = space.apply(state, operators[place])
            place += 1
        else:
            operators[place:] = rest
    return [operator.action for operator in operators]


def _without_gaps(
    space: StateSpace, state: State, operators: Sequence[Operator]
) -> list[Operator] | None:
    """Return the operators that still apply in turn, if they reach the goal."""
    kept = []
    for operator in operators:
        if holds(operator.precondition, state):
            state = space.apply(state, operator)
            kept.append(operator)
    return kept if space.is_goal(state) else None
