"""Improving a draft timetable with CP-SAT, where teams are short."""

import math
from collections import defaultdict
from collections.abc import Sequence

from ortools.sat.python import cp_model

from stormplan_planner.scheduling.jobs import MOVE, Job, Teams, deadlines, followers

MAX_FREE = 60
"""Of a larger plan only this many jobs may move: those around the worst of the draft."""
EFFORT = 0.03
"""In CP-SAT's deterministic seconds, so that the same task gets the same timetable."""
MAX_SECONDS = 5.0
MAX_WEIGHT = 10**6


def optimise(
    jobs: Sequence[Job], teams: Teams, draft: Sequence[int], ideal: Sequence[int]
) -> list[int]:
    """Return a timetable no worse than `draft`; `ideal` is the one that unlimited teams allow."""
    dues = deadlines(jobs, draft)
    free = _neighbourhood(jobs, dues, draft, ideal)
    times = [t for n, job in enumerate(jobs) for t in (job.duration, job.release, draft[n])]
    unit = math.gcd(MOVE, *times, *(due or 0 for due in dues), *(job.was or 0 for job in jobs))
    ends = (start + job.duration for job, start in zip(jobs, draft, strict=True))
    horizon = (max(0, *ends) + sum(jobs[n].duration for n in free)) // unit + 1

    model = cp_model.CpModel()
    variables = {n: model.new_int_var(jobs[n].release // unit, horizon, "") for n in free}

    def start(n: int) -> cp_model.IntVar | int:
        return variables[n] if n in variables else draft[n] // unit

    def end(n: int) -> cp_model.LinearExprT:
        return start(n) + jobs[n].duration // unit

    holders = defaultdict(list)
    shared = {name for n in free for name in jobs[n].holds}
    for n, job in enumerate(jobs):
        for other in job.after:
            if n in variables or other in variables:
                model.add(start(n) >= end(other))
        for name in shared.intersection(job.holds) if job.duration else ():
            holders[name].append(
                model.new_fixed_size_interval_var(start(n), job.duration // unit, "")
            )
    for name, intervals in sorted(holders.items()):
        model.add_cumulative(intervals, [1] * len(intervals), teams[name])

    missed: list[cp_model.IntVar] = []
    upset: list[cp_model.LinearExpr] = []
    rest: list[cp_model.IntVar] = []

    def excess(amounts: list[cp_model.LinearExprT], hint: int) -> tuple[cp_model.IntVar, ...]:
        """Return how far the largest of `amounts` is above zero, and whether it is."""
        size, some = model.new_int_var(0, abs(hint) + 2 * horizon, ""), model.new_bool_var("")
        for amount in amounts:
            model.add(size >= amount)
        model.add(size == 0).only_enforce_if(~some)
        model.add_hint(size, max(0, hint))
        model.add_hint(some, hint > 0)
        return size, some

    for n, variable in variables.items():
        model.add_hint(variable, draft[n] // unit)
        if (due := dues[n]) is not None:
            late, misses = excess(
                [end(n) - due // unit], (draft[n] + jobs[n].duration - due) // unit
            )
            missed.append(misses)
            upset.append(late)
        if (was := jobs[n].was) is None:
            rest.append(variable)
        else:
            shift = variable - was // unit
            distance, moved = excess([shift, -shift], abs(draft[n] - was) // unit)
            upset.append(moved * (MOVE // unit))
            rest.append(distance)
    weight = min(horizon * len(free), MAX_WEIGHT)
    model.minimize((sum(missed) * weight + sum(upset)) * weight + sum(rest))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_deterministic_time = EFFORT
    solver.parameters.max_time_in_seconds = MAX_SECONDS
    # With so little effort to spend, presolve and the LP cost more than they find.
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.linearization_level = 0
    solver.parameters.symmetry_level = 0
    solver.parameters.catch_sigint_signal = False
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return list(draft)
    return [solver.value(variables[n]) * unit if n in variables else s for n, s in enumerate(draft)]


def _neighbourhood(
    jobs: Sequence[Job], dues: Sequence[int | None], draft: Sequence[int], ideal: Sequence[int]
) -> list[int]:
    """Return the jobs that a lack of teams harms most, and those that stand in their way."""

    def harm(n: int) -> tuple[int, int]:
        due, delay = dues[n], draft[n] - ideal[n]
        return 0 if due is None else min(delay, max(0, draft[n] + jobs[n].duration - due)), delay

    holders = defaultdict(list)
    for n, job in enumerate(jobs):
        for name in job.holds:
            holders[name].append(n)
    later = followers(jobs)
    chosen: dict[int, None] = {}
    for worst in sorted(range(len(jobs)), key=harm, reverse=True):
        rivals = {n for name in jobs[worst].holds for n in holders[name]}
        near = sorted(rivals, key=lambda n: (abs(draft[n] - ideal[worst]), n))[: MAX_FREE // 3]
        chosen |= dict.fromkeys([worst, *jobs[worst].after, *near, *later[worst]])
        if len(chosen) >= MAX_FREE:
            break
    return sorted(list(chosen)[:MAX_FREE])
