"""Choosing the engine for a task, and letting no plan out unvalidated."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stormplan.bulk import in_bulk
from stormplan.errors import StormplanError
from stormplan.model.pddl import Atom, PlanningTask, show
from stormplan.model.plan import Solution
from stormplan_planner.solving.chaining import close, goal_facts, is_monotone
from stormplan_planner.solving.downward import Downward
from stormplan_planner.solving.limits import Exhausted, Limits
from stormplan_planner.solving.matching import TooManyMatches
from stormplan_planner.solving.shortening import shorten
from stormplan_planner.solving.space import StateSpace
from stormplan_planner.validation import validate

SHOWN = 5


def solve(
    task: PlanningTask, downward: Downward, limits: Limits, *, optimal: bool = False
) -> Solution:
    space = StateSpace(task)
    try:
        solution = None if optimal else _by_chaining(space, limits)
        solution = solution or _by_search(space, downward, limits, optimal)
    except Exhausted as limit:
        solution = Solution(status="timeout", reason=str(limit))
    return replace(solution, warnings=tuple(map(str, task.warnings)))


def validated(task: PlanningTask, plan: Sequence[Atom], engine: str) -> Solution:
    verdict = validate(task, plan)
    if not verdict.valid:
        raise StormplanError(
            f"the plan from {engine} is not valid, and is withheld: {verdict.reason}"
        )
    actions = tuple(f"({' '.join(action)})" for action in plan)
    return Solution(status="solved", actions=actions, cost=verdict.cost, engine=engine)


@in_bulk()
def _by_chaining(space: StateSpace, limits: Limits) -> Solution | None:
    engine = "forward chaining"
    if is_monotone(space) and (goals := goal_facts(space)) is not None:
        with suppress(TooManyMatches):
            closure = close(space, limits)
            if missing := [goal for goal in goals if not closure.reaches(goal)]:
                more = f" and {len(missing) - SHOWN} more" if len(missing) > SHOWN else ""
                reason = f"no actions can bring about {', '.join(map(show, missing[:SHOWN]))}{more}"
                return Solution(status="unsolvable", engine=engine, reason=reason)
            return validated(space.task, [rule.action for rule in closure.plan(goals)], engine)
    return None


def _by_search(space: StateSpace, downward: Downward, limits: Limits, optimal: bool) -> Solution:
    search, plan = downward.search(space.task, limits, optimal)
    engine = f"Fast Downward ({search})"
    if plan is None:
        reason = "no state that can be reached meets the goal"
        return Solution(status="unsolvable", engine=engine, reason=reason)
    return validated(space.task, plan if optimal else shorten(space, plan), engine)
