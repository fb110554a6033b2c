"""The state of every duty: the last task and plan, with the marks made since laid over them.

Nothing here asks another service, so the board stays true while the bus is down.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, get_args

from stormplan.model.desk.incidents import STANDING, BoardItem, Incident, ItemState, Mark, Tally
from stormplan.model.plan import Cause, Plan, zone_named
from stormplan.model.recurrence import due_times, first_after, opening
from stormplan.model.task import Step, Task

FINISHING = ("done", "skipped")
_RANK = {state: rank for rank, state in enumerate(get_args(ItemState))}
_BASES = {"inherited": 1, "carried": 1} | dict.fromkeys(STANDING, 2)
_NEVER = datetime.max.replace(tzinfo=UTC)


class Checklist:
    """A task and its plan, indexed by step."""

    def __init__(self, task: Task, revision: int, plan: Plan | None) -> None:
        self.task = task
        self.revision = revision
        """The last revision whose marks the task reflects."""
        self.steps = {step.id: step for step in task.steps}
        self.scheduled = {step.id: step for step in plan.steps} if plan else {}
        self.before: dict[str, list[str]] = {}
        self.behind: dict[str, list[str]] = {}
        for before, after in dict.fromkeys((link.before, link.after) for link in task.links):
            if before in self.steps and after in self.steps:
                self.before.setdefault(after, []).append(before)
                self.behind.setdefault(before, []).append(after)
        self.unplanned = {step.id: "it is a prohibition" for step in task.restrictions} | {
            waiting.step.id: f"first confirm the fact {waiting.condition!r}"
            for waiting in task.waiting
        }
        """Why a step that is shown cannot be marked."""


class Turn(NamedTuple):
    """Where a step stands in time."""

    covered: int = 0
    """The occurrence that a tick would cover, which may have one already."""
    next: int = 0
    due: datetime | None = None
    lapsed: int = 0
    behind: bool = False


@dataclass(frozen=True, slots=True)
class View:
    """A checklist at one moment."""

    checklist: Checklist
    incident: Incident
    marks: Mapping[str, Sequence[Mark]]
    now: datetime

    def standing(self, step: Step) -> dict[int, Mark]:
        """Return the marks that count, by occurrence, the oldest first.

        The compiler leaves out a tick from before its step last came into force.
        """
        if step.id not in self.marks:
            return {}
        counted = {(tick.occurrence, tick.at) for tick in step.ticks}
        compiled = self.checklist.revision
        return {
            mark.occurrence: mark
            for mark in self.marks[step.id]
            if mark.state == "blocked"
            or (
                mark.state in FINISHING
                and (mark.revision > compiled or (mark.occurrence, mark.at) in counted)
            )
        }

    def turn(self, step: Step, at: datetime) -> Turn:
        timing, incident = step.timing, self.incident
        if not (timing.every or timing.within):
            return Turn()
        began = (incident.standings and incident.standings[0].since) or incident.opened
        opens = opening(timing, began, incident.situation.landfall)
        if not timing.every:
            return Turn(
                due=opens + timing.within if timing.within and not timing.within_of_links else None
            )
        due = due_times(timing, timing.every, opens, zone_named(incident.zone))
        finished = {n for n, mark in self.standing(step).items() if mark.state in FINISHING}
        covered = current = first_after(due, at)
        behind = max(finished, default=-1) < current - 1
        # A report sent ten minutes after 08:00 is today's, late, and not tomorrow's.
        if behind and at - due(current - 1) < due(current) - at:
            covered -= 1
        following = covered
        while following in finished:
            following += 1
        lapsed = current - sum(number < current for number in finished)
        return Turn(covered, following, due(following), lapsed, behind)

    def item(self, step: Step) -> BoardItem:
        mark = next(reversed(self.standing(step).values()), None)
        scheduled = self.checklist.scheduled.get(step.id)
        # A recurring step is over once the planner says so, as at landfall.
        over = not step.timing.every or (scheduled and scheduled.state == "done")
        if mark and mark.state in FINISHING and over:
            active = mark.state == "done" and step.timing.continuous
            return _item(step, state="active" if active else mark.state, mark=mark)
        turn, binding = self.turn(step, self.now), step.duty.modality == "must"
        coming = scheduled.occurrences if scheduled else ()
        timed = next((one for one in coming if one.number == turn.next), None)
        due = (timed and timed.due) or turn.due
        if step.timing.latest is not None and (landfall := self.incident.situation.landfall):
            due = min(filter(None, (due, landfall + step.timing.latest)))
        due = due if binding else None
        state: ItemState = "planned"
        if (mark and mark.state == "blocked") or (scheduled and scheduled.state == "blocked"):
            state = "blocked"
        elif binding and not mark and self._too_late(step):
            state = "missed"
        elif due and (due < self.now or turn.behind):
            state = "overdue"
        return _item(
            step,
            state=state,
            mark=mark,
            occurrence=turn.next,
            start=timed and timed.start,
            due=due,
            lapsed=turn.lapsed if binding else 0,
            causes=scheduled.causes if scheduled else (),
            after=tuple(id for id in self.checklist.before.get(step.id, ()) if self._open(id)),
        )

    def items(self) -> list[BoardItem]:
        """Return every step, waiting duty and restriction, the most pressing first."""
        task = self.checklist.task
        items = {step.id: self.item(step) for step in task.steps}
        for id, cause in self._held(items).items():
            items[id] = replace(items[id], state="blocked", causes=(*items[id].causes, cause))
        every = [
            *items.values(),
            *(_item(w.step, state="waiting", condition=w.condition) for w in task.waiting),
            *(_item(step, state="forbidden") for step in task.restrictions),
        ]
        return sorted(every, key=_pressing)

    def _too_late(self, step: Step) -> bool:
        """Whether it was due before a landfall that has come, which needs no new plan to tell."""
        timing, situation = step.timing, self.incident.situation
        if timing.latest is None or timing.latest > timedelta() or timing.continuous:
            return False
        return any(time and time <= self.now for time in (situation.landfall, situation.passed))

    def _open(self, id: str) -> bool:
        marks = self.standing(self.checklist.steps[id]).values()
        return all(mark.state not in FINISHING for mark in marks)

    def _held(self, items: Mapping[str, BoardItem]) -> dict[str, Cause]:
        """Return the steps that wait for one that someone has blocked."""
        front = [(id, id) for id, one in items.items() if one.mark and one.mark.state == "blocked"]
        held: dict[str, Cause] = {}
        while front:
            id, root = front.pop()
            for after in self.checklist.behind.get(id, ()):
                if after not in held and id in items[after].after:
                    held[after] = Cause(kind="link", text=root, through="" if id == root else id)
                    front.append((after, root))
        return held


def _pressing(item: BoardItem) -> tuple[int, datetime, int, datetime]:
    """Sort by state and deadline, then what the level itself asks before the standing duties."""
    return _RANK[item.state], item.due or _NEVER, _BASES.get(item.basis, 0), item.start or _NEVER


def tallies(items: Sequence[BoardItem]) -> tuple[Tally, ...]:
    """Count each agency's items by state. Restrictions are not work, so they are left out."""
    counts: dict[str | None, Counter[str]] = defaultdict(Counter)
    for item in items:
        if item.state != "forbidden":
            counts[item.actor][item.state] += 1
    return tuple(Tally(actor=actor, states=dict(states)) for actor, states in counts.items())


def _item(step: Step, condition: str | None = None, **state: Any) -> BoardItem:
    duty = step.duty
    return BoardItem(
        step=step.id,
        duty=duty.id,
        actor=step.actor,
        action=duty.action,
        object=duty.object,
        modality=duty.modality,
        recipient=duty.recipient,
        condition=condition or duty.condition,
        every=duty.every,
        quote=duty.quote,
        section=duty.section,
        page=duty.page,
        hazard=step.hazard,
        level=step.level,
        basis=step.basis,
        presumed_from=(step.presumed and step.group) or "",
        timing=duty.timing,
        **state,
    )
