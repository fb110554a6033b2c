"""Work to be timed, and what a timetable of it costs. Times are seconds from the plan's start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Teams = Mapping[str, int]
"""How many jobs each agency or resource can carry at once; one not named has no limit."""

MOVE = 900
"""Telling someone of a new time counts as much as being this late."""


@dataclass(slots=True, kw_only=True)
class Job:
    """One occurrence of a step."""

    duration: int
    release: int = 0
    due: int | None = None
    within: int | None = None
    """A deadline that counts from the end of the jobs that it is `after`."""
    after: Sequence[int] = ()
    """Jobs earlier in the list."""
    holds: Sequence[str] = ()
    """It takes one team of each."""
    was: int | None = None
    """Its start in the previous plan."""


class Cost(NamedTuple):
    """What a timetable is judged by, the weightiest first."""

    missed: int
    upset: int
    """Lateness, and `MOVE` for each job that is moved."""
    movement: int
    waiting: int


def ready(jobs: Sequence[Job], job: Job, starts: Sequence[int]) -> int:
    """Return the time from which nothing but a lack of teams holds `job` back."""
    time = job.release
    for other in job.after:
        if (end := starts[other] + jobs[other].duration) > time:
            time = end
    return time


def deadlines(jobs: Sequence[Job], starts: Sequence[int]) -> list[int | None]:
    dues = [job.due for job in jobs]
    for number, job in enumerate(jobs):
        if job.within is not None:
            due = ready(jobs, job, starts) + job.within
            dues[number] = due if job.due is None else min(due, job.due)
    return dues


def cost(jobs: Sequence[Job], starts: Sequence[int]) -> Cost:
    rows = list(zip(jobs, starts, deadlines(jobs, starts), strict=True))
    moves = [abs(start - job.was) for job, start, _ in rows if job.was is not None]
    late = [max(0, start + job.duration - due) for job, start, due in rows if due is not None]
    return Cost(
        sum(map(bool, late)),
        sum(late) + MOVE * sum(map(bool, moves)),
        sum(moves),
        sum(start for job, start, _ in rows if job.was is None),
    )


def followers(jobs: Sequence[Job]) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in jobs]
    for number, job in enumerate(jobs):
        for other in job.after:
            found[other].append(number)
    return found
