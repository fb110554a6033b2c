"""When each occurrence of a step may start and is due, from its timing and the clock."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import count
from typing import NamedTuple

from stormplan.model.plan import State
from stormplan.model.recurrence import DAY, clock_times, due_times, first_after, opening
from stormplan.model.task import Step

HORIZON = DAY
CROWDED_HORIZON = 4 * DAY
"""Where teams are limited, later occurrences need their places before other work takes them."""
MAX_OCCURRENCES = 48
LEAD = timedelta(hours=1)
"""How much earlier than it must, work that is due by a time of day may start."""


@dataclass(frozen=True, slots=True)
class Clock:
    now: datetime
    began: datetime
    """When a step came into force, if it does not say."""
    zone: tzinfo
    landfall: datetime | None
    struck: bool
    """Whether the storm has made landfall or passed."""


class Window(NamedTuple):
    number: int
    release: datetime
    due: datetime | None


class Outlook(NamedTuple):
    state: State
    windows: list[Window]
    lapsed: int = 0


def outlook(step: Step, clock: Clock, linked: datetime | None, crowded: bool) -> Outlook:
    """Return what is left of a step; `linked` is when its links ended, or None if they have not."""
    timing = step.timing
    opens = opening(timing, clock.began, clock.landfall)
    binding = step.duty.modality == "must"
    limits = []
    if clock.landfall and timing.latest is not None:
        limits.append(clock.landfall + timing.latest)
    if timing.within is not None and (linked or not timing.within_of_links):
        since = max(opens, linked) if linked and timing.within_of_links else opens
        limits.append(since + timing.within)
    if timing.every or len(timing.clock) > 1:
        until = clock.now + (CROWDED_HORIZON if crowded else HORIZON)
        return _recurring(step, clock, opens, until, [] if step.ticks else limits)

    before_landfall = timing.latest is not None and timing.latest <= timedelta()
    if clock.struck and before_landfall and not timing.continuous:
        return Outlook("missed" if binding else "planned", [])
    if timing.clock:
        limits.append(clock_times(timing, opens, clock.zone)(0))
    due = min(limits, default=None) if binding else None
    return Outlook("overdue" if due and due < clock.now else "planned", [Window(0, opens, due)])


def _recurring(
    step: Step, clock: Clock, opens: datetime, until: datetime, limits: list[datetime]
) -> Outlook:
    """Return the occurrences from the current one on; `limits` bind only the first of them."""
    timing, binding = step.timing, step.duty.modality == "must"
    due_at = due_times(timing, timing.every or DAY, opens, clock.zone)
    ticked = {tick.occurrence for tick in step.ticks}
    current = first_after(due_at, clock.now)
    windows: list[Window] = []
    for number in (number for number in count(current) if number not in ticked):
        due, release = due_at(number), due_at(number - 1) if number else opens
        if timing.clock:
            release = max(release, due - timing.duration - LEAD)
        if windows and (release >= until or len(windows) == MAX_OCCURRENCES):
            break
        if not windows and limits and min(limits) < due:
            due, release = min(limits), opens
        windows.append(Window(number, release, due if binding else None))
    if not binding:
        return Outlook("planned", windows)
    behind = max(ticked, default=-1) < current - 1 or any(limit < clock.now for limit in limits)
    lapsed = current - sum(0 <= number < current for number in ticked)
    return Outlook("overdue" if behind else "planned", windows, lapsed)
