"""From a compiled task to a validated, timed plan."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from stormplan.errors import BadInput, NoPlan
from stormplan.model.plan import Difference, Kind, Plan, ScheduledStep, State, zone_named
from stormplan.model.situation import Situation
from stormplan.model.task import Task
from stormplan_planner.ordering import atom_of, order
from stormplan_planner.scheduling.steps import time_steps
from stormplan_planner.scheduling.windows import Clock
from stormplan_planner.solving.limits import Exhausted, Limits
from stormplan_planner.solving.solver import validated
from stormplan_planner.wording import title

MAX_STEPS = 50_000
ENDINGS: dict[State, Kind] = {
    "done": "done",
    "active": "done",
    "blocked": "blocked",
    "missed": "missed",
}


def make_plan(
    task: Task,
    situation: Situation,
    previous: Plan | None = None,
    zone: str = "",
    limits: Limits | None = None,
) -> Plan:
    """Return the fullest plan that can be carried out, as close to `previous` as can be."""
    if len(task.steps) > MAX_STEPS:
        raise BadInput(f"the task is over the limit of {MAX_STEPS:,} steps")
    for capacity in task.capacities:
        if capacity.teams < 1:
            raise BadInput(f"{capacity.name} needs at least one team; or mark it unavailable")
    zone = zone or (previous.zone if previous else "") or "UTC"
    given = situation.now or _last_news(situation)
    now = (given or datetime.now(UTC).replace(second=0)).replace(microsecond=0).astimezone(UTC)
    declared = (declaration.at for declaration in reversed(situation.declarations))
    landfall = situation.landfall
    struck = any(time is not None and time <= now for time in (landfall, situation.passed))
    clock = Clock(now, next(filter(None, declared), now), zone_named(zone), landfall, struck)

    try:
        ordering = order(task, limits or Limits())
    except Exhausted as limit:
        raise NoPlan(str(limit)) from None
    try:
        timed = time_steps(task, ordering.steps, ordering.after, clock, previous)
    except OverflowError:
        raise BadInput("a duration or deadline runs past the end of the calendar") from None
    steps = _by_time(timed.steps, ordering.after, now)
    atoms = {step.id: step.atom for step in ordering.steps}
    actions = [atom_of(atom) for atom in dict.fromkeys(atoms[step.id] for step in steps)]
    solution = validated(ordering.solved, actions, "forward chaining")

    unblocked = (step for step in ordering.steps if not step.ticks)
    present = {step.id for step in (*unblocked, *(step for step, _ in ordering.blocked))}
    for step, causes in ordering.blocked:
        waits = (need.text for need in step.needs if need.kind == "link" and need.text in present)
        steps.append(
            ScheduledStep(
                id=step.id,
                actor=step.actor,
                title=title(step.duty),
                state="blocked",
                after=tuple(waits),
                causes=causes,
            )
        )
    steps += [
        ScheduledStep(
            id=step.id,
            actor=step.actor,
            title=title(step.duty),
            state="active" if step.timing.continuous else "done",
        )
        for step in ordering.done
    ]
    return Plan(
        start=now,
        start_assumed=given is None,
        landfall=landfall,
        zone=zone,
        steps=tuple(steps),
        actions=solution.actions,
        critical_path=timed.critical_path,
        differences=tuple(differences(previous.steps, steps)) if previous else (),
        partial_problem=ordering.partial_problem,
    )


def differences(old: Sequence[ScheduledStep], new: Sequence[ScheduledStep]) -> Iterator[Difference]:
    earlier = {step.id: step for step in old}
    for step in new:
        was = earlier.pop(step.id, None)
        first = step.occurrences[0] if step.occurrences else None
        # A recurring step is compared at the occurrence that is now next.
        times = {o.number: o.start for o in was.occurrences} if was else {}
        start = times.get(first.number) if first else next(iter(times.values()), None)
        kind: Kind
        if was is None:
            kind = "added"
        elif step.state != was.state and step.state in ENDINGS:
            kind = ENDINGS[step.state]
        elif was.state == "blocked" and step.state != "blocked":
            kind = "unblocked"
        elif first and not was.occurrences:
            kind = "added"
        elif first and start and first.start != start:
            kind = "moved"
        else:
            continue
        yield Difference(
            kind=kind,
            step=step.id,
            actor=step.actor,
            title=step.title,
            was=start,
            now=first.start if first else None,
        )
    for step in earlier.values():
        start = step.occurrences[0].start if step.occurrences else None
        yield Difference(
            kind="dropped", step=step.id, actor=step.actor, title=step.title, was=start
        )


def _last_news(situation: Situation) -> datetime | None:
    times = [news.at for news in situation.declarations]
    times += [tick.at for tick in situation.ticks] + [fact.at for fact in situation.facts]
    return max(filter(None, [*times, situation.passed]), default=None)


def _by_time(
    steps: Sequence[ScheduledStep], after: Mapping[str, Sequence[str]], now: datetime
) -> list[ScheduledStep]:
    """Sort by start, but keep each action after those that provide for it."""
    keys = {step.id: step.occurrences[0].start if step.occurrences else now for step in steps}
    for step in reversed(steps):
        for other in after[step.id]:
            keys[other] = min(keys[other], keys[step.id])
    return sorted(steps, key=lambda step: keys[step.id])
