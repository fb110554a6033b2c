"""Start times, latest safe starts and the critical path."""

import math
from collections.abc import Container, Sequence
from heapq import heapify, heappop, heappush

from stormplan_planner.scheduling.jobs import Cost, Job, Teams, cost, deadlines, followers, ready
from stormplan_planner.scheduling.load import Load

Urgency = Sequence[tuple[float, int]]

PRESSING, STAYING, MOVING = range(3)
REPAIRS = 2


def timetable(jobs: Sequence[Job], teams: Teams) -> list[int]:
    """Return each job's start: with the fewest deadlines missed, little moved, and early.

    Where teams are not short, one pass over the links gives the answer. Otherwise list
    scheduling gives a draft, and CP-SAT improves on it.
    """
    latest = _latest(jobs, [job.due for job in jobs], range(len(jobs)), None)
    # A job stays where it was, unless that is now too late.
    wishes = [
        job.release if job.was is None else job.was if last is None else min(job.was, last)
        for job, last in zip(jobs, latest, strict=True)
    ]
    ideal: list[int] = []
    for job, wish in zip(jobs, wishes, strict=True):
        ideal.append(max(wish, ready(jobs, job, ideal)))
    load = Load(teams)
    if all(load.book(job, start) == start for job, start in zip(jobs, ideal, strict=True)):
        return ideal

    urgency = [
        (math.inf if last is None else last, start)
        for last, start in zip(latest, ideal, strict=True)
    ]
    in_turn = [(float(start), n) for n, start in enumerate(ideal)]
    drafts = _Drafts(jobs, teams, wishes)
    if any(job.was is not None for job in jobs):
        drafts.repair(urgency, [n for n, job in enumerate(jobs) if job.was not in (None, ideal[n])])
        drafts.make(urgency, set())
    for order in (urgency, in_turn):
        drafts.make(order, range(len(jobs)))
    # OR-Tools takes half a second to import, which most plans can do without.
    from stormplan_planner.scheduling.optimising import optimise

    drafts.keep(optimise(jobs, teams, drafts.best, ideal))
    return drafts.best


def latest_starts(jobs: Sequence[Job], teams: Teams, starts: Sequence[int]) -> list[int | None]:
    """Return the last start of each job that keeps every deadline after it, with these teams."""
    order = sorted(range(len(jobs)), key=lambda n: starts[n] + jobs[n].duration)
    latest = _latest(jobs, deadlines(jobs, starts), order, Load(teams))
    if cost(jobs, starts).missed:
        return latest
    # Packing backwards is greedy, but a timetable that keeps every deadline is itself safe.
    safe = all(last is None or last >= start for last, start in zip(latest, starts, strict=True))
    return (
        latest if safe else [None if b is None else a for a, b in zip(starts, latest, strict=True)]
    )


def critical_path(jobs: Sequence[Job], starts: Sequence[int], ends: Sequence[int]) -> list[int]:
    """Return the jobs that hold up whichever of `ends` is most late, or else ends last."""
    dues = deadlines(jobs, starts)
    finish = [start + job.duration for job, start in zip(jobs, starts, strict=True)]
    frees = {
        (name, finish[n]): n for n, job in enumerate(jobs) if job.duration for name in job.holds
    }

    def gravity(n: int) -> tuple[int, int]:
        due = dues[n]
        return 0 if due is None else max(0, finish[n] - due), finish[n]

    path = [max(ends, key=gravity)] if ends else []
    for number in path:
        job, start = jobs[number], starts[number]
        waits = [other for other in job.after if finish[other] == start]
        if start > job.release and job.duration:
            waits += [frees[name, start] for name in job.holds if (name, start) in frees]
        path += waits[:1]
    return path[::-1]


class _Drafts:
    """Timetables made by list scheduling, of which the best is kept."""

    def __init__(self, jobs: Sequence[Job], teams: Teams, wishes: Sequence[int]) -> None:
        self.jobs, self.teams, self.wishes = jobs, teams, wishes
        self.later = followers(jobs)
        self.best: list[int] = []
        self.cost: Cost | None = None

    def keep(self, starts: list[int]) -> None:
        if starts != self.best:
            price = cost(self.jobs, starts)
            if self.cost is None or price < self.cost:
                self.best, self.cost = starts, price

    def repair(self, urgency: Urgency, slipped: list[int]) -> None:
        """Keep jobs in place, giving way to those that slipped or come out late."""
        jobs, late = self.jobs, slipped
        pressing: set[int] = set()
        for _ in range(REPAIRS):
            for number in late:
                if number not in pressing:
                    pressing.add(number)
                    late += jobs[number].after
            starts = self.make(urgency, pressing)
            late = [
                n
                for n, due in enumerate(deadlines(jobs, starts) if starts else ())
                if due is not None and starts[n] + jobs[n].duration > due and n not in pressing
            ]
            if not late:
                return

    def make(self, urgency: Urgency, pressing: Container[int]) -> list[int]:
        """Place the `pressing` jobs, then those that can stay where they were, then the rest.

        Gives up, with no starts, once it has missed more deadlines than the best draft.
        """
        jobs, wishes, later = self.jobs, self.wishes, self.later
        load, starts = Load(self.teams), [0] * len(jobs)
        lacking = [len(job.after) for job in jobs]
        spare = self.cost.missed if self.cost else len(jobs)
        free = [
            (PRESSING if n in pressing else STAYING, *urgency[n], n)
            for n, count in enumerate(lacking)
            if not count
        ]
        heapify(free)
        while free:
            turn, _, _, number = heappop(free)
            job = jobs[number]
            start = load.first_free(job, max(wishes[number], ready(jobs, job, starts)))
            if turn == STAYING and start != job.was:
                heappush(free, (MOVING, *urgency[number], number))
                continue
            starts[number] = load.take(job, start)
            if job.due is not None and start + job.duration > job.due and (spare := spare - 1) < 0:
                return []
            for n in later[number]:
                lacking[n] -= 1
                if not lacking[n]:
                    heappush(free, (PRESSING if n in pressing else STAYING, *urgency[n], n))
        self.keep(starts)
        return starts


def _latest(
    jobs: Sequence[Job],
    dues: Sequence[int | None],
    order: Sequence[int],
    load: Load | None,
) -> list[int | None]:
    """Place the jobs backwards from their deadlines; teams are booked in mirrored time."""
    ends = list(dues)
    latest: list[int | None] = [None] * len(jobs)
    for number in reversed(order):
        job, end = jobs[number], ends[number]
        if end is not None:
            start = latest[number] = (-load.book(job, -end) if load else end) - job.duration
            for other in job.after:
                known = ends[other]
                ends[other] = start if known is None else min(known, start)
    return latest
