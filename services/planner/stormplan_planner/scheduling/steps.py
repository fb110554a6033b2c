"""From ordered steps to jobs, and from their timetable back to steps."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from stormplan.model.plan import Occurrence, Plan, ScheduledStep
from stormplan.model.task import Step, Task
from stormplan_planner.scheduling.jobs import Job, deadlines
from stormplan_planner.scheduling.timetable import critical_path, latest_starts, timetable
from stormplan_planner.scheduling.windows import Clock, Outlook, outlook
from stormplan_planner.wording import title

SECOND = timedelta(seconds=1)


class Timed(NamedTuple):
    steps: list[ScheduledStep]
    critical_path: tuple[str, ...]


def time_steps(
    task: Task,
    steps: Sequence[Step],
    after: Mapping[str, Sequence[str]],
    clock: Clock,
    previous: Plan | None,
) -> Timed:
    """Time `steps`, each of which comes later in the list than those that it is `after`."""
    teams = {capacity.name: capacity.teams for capacity in task.capacities}
    before = {step.id: step.occurrences for step in previous.steps} if previous else {}
    shifted = previous is not None and previous.landfall != clock.landfall
    ticked = {step.id for step in steps if step.ticks}
    linked = _links_ended(task)
    jobs: list[Job] = []
    firsts: dict[str, int] = {}
    unpinned: set[str] = set()
    rows: list[tuple[Step, Outlook, tuple[str, ...]]] = []
    for step in steps:
        # The first occurrence of a recurring step is all that its dependants wait for.
        waits = tuple(other for other in after[step.id] if other not in ticked)
        links = [firsts[other] for other in waits if other in firsts]
        users = dict.fromkeys((step.actor, *step.uses)) if step.duty.modality == "must" else {}
        holds = [name for name in users if name and name in teams]
        seen = outlook(
            step, clock, None if links else linked.get(step.id, clock.began), bool(holds)
        )
        # What hangs on landfall moves with it.
        if shifted and (step.timing.earliest is not None or not unpinned.isdisjoint(waits)):
            unpinned.add(step.id)
        earlier = () if step.id in unpinned else before.get(step.id, ())
        if seen.windows:
            firsts[step.id] = len(jobs)
            jobs += _jobs(step, seen, links, len(jobs), holds, clock.now, earlier)
        rows.append((step, seen, waits))

    starts = timetable(jobs, teams)
    dues, latest = deadlines(jobs, starts), latest_starts(jobs, teams, starts)

    def when(seconds: int | None) -> datetime | None:
        return None if seconds is None else clock.now + SECOND * seconds

    def occurrence(number: int, job: int) -> Occurrence:
        start = clock.now + SECOND * starts[job]
        end = start + SECOND * jobs[job].duration
        return Occurrence(
            number=number, start=start, end=end, due=when(dues[job]), latest_start=when(latest[job])
        )

    scheduled = [
        ScheduledStep(
            id=step.id,
            actor=step.actor,
            title=title(step.duty),
            state=seen.state,
            after=waits,
            occurrences=tuple(
                occurrence(window.number, firsts[step.id] + place)
                for place, window in enumerate(seen.windows)
            ),
            lapsed=seen.lapsed,
        )
        for step, seen, waits in rows
    ]
    owners = [step.id for step, seen, _ in rows for _ in seen.windows]
    path = critical_path(jobs, starts, list(firsts.values()))
    return Timed(scheduled, tuple(dict.fromkeys(owners[job] for job in path)))


def _jobs(
    step: Step,
    seen: Outlook,
    links: Sequence[int],
    first: int,
    holds: Sequence[str],
    now: datetime,
    earlier: Sequence[Occurrence],
) -> list[Job]:
    timing, binding = step.timing, step.duty.modality == "must"
    duration = timing.duration
    if timing.assumed:
        # A guess must not be what makes a step late.
        duration = min([duration, *(span / 2 for span in (timing.every, timing.within) if span)])
    seconds = duration // SECOND
    starts = {occurrence.number: (occurrence.start - now) // SECOND for occurrence in earlier}
    relative = timing.within if binding and timing.within_of_links and links else None
    jobs: list[Job] = []
    for window in seen.windows:
        was = starts.get(window.number)
        # Work whose time has come and not yet gone is taken to be under way.
        floor = was if was is not None and -seconds < was < 0 else 0
        jobs.append(
            Job(
                duration=seconds,
                release=max(floor, (window.release - now) // SECOND),
                due=None if window.due is None else (window.due - now) // SECOND,
                within=None if jobs or relative is None else relative // SECOND,
                after=[first + len(jobs) - 1] if jobs else links,
                holds=holds,
                was=was,
            )
        )
    return jobs


def _links_ended(task: Task) -> dict[str, datetime]:
    """Return the time of the last tick that each step was waiting for."""
    ticks = {
        step.id: min(times)
        for step in task.steps
        if step.ticks and (times := [tick.at for tick in step.ticks if tick.at])
    }
    ended: dict[str, datetime] = {}
    for link in task.links:
        if at := ticks.get(link.before):
            ended[link.after] = max(at, ended.get(link.after, at))
    return ended
