"""When each occurrence of a step may start and is due, from its timing and the clock."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from stormplan.model.plan import State
from stormplan.model.recurrence import DAY, clock_times, due_times, first_after, opening
from stormplan.model.task import Step

HORIZON = DAY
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


def outlook(step: Step, clock: Clock, linked: datetime | None) -> Outlook:
    """Return what is left of a step; `linked` is when its links ended, or None if they have not."""
    timing = step.timing
    opens = opening(timing, clock.began, clock.landfall)
    binding = step.duty.modality == "must"
    limits = []
    if timing.latest is not None:
        if clock.struck and timing.latest <= timedelta() and not timing.continuous:
            return Outlook("done" if step.ticks else "missed" if binding else "planned", [])
        limits += [clock.landfall + timing.latest] if clock.landfall else []
    first = list(limits)
    if timing.within is not None and (linked or not timing.within_of_links):
        since = max(opens, linked) if linked and timing.within_of_links else opens
        first.append(since + timing.within)

    if not timing.every and len(timing.clock) < 2:
        if timing.clock:
            first.append(clock_times(timing, opens, clock.zone)(0))
        due = min(first, default=None) if binding else None
        return Outlook("overdue" if due and due < clock.now else "planned", [Window(0, opens, due)])

    due_at = due_times(timing, timing.every or DAY, opens, clock.zone)
    ticked = {tick.occurrence for tick in step.ticks}
    current = first_after(due_at, clock.now)
    windows: list[Window] = []
    for number in range(current, current + MAX_OCCURRENCES + len(ticked)):
        due = due_at(number)
        release = due_at(number - 1) if number else opens
        if timing.clock:
            release = max(release, due - timing.duration - LEAD)
        if windows and release >= min([clock.now + HORIZON, *limits]):
            break
        if number not in ticked and len(windows) < MAX_OCCURRENCES:
            due = min([due, *(limits if number else first)])
            windows.append(Window(number, release, due if binding else None))
    if not binding:
        return Outlook("planned", windows)
    behind = current > 0 and max(ticked, default=-1) < current - 1
    behind |= windows[0].due is not None and windows[0].due < clock.now
    lapsed = current - sum(0 <= number < current for number in ticked)
    return Outlook("overdue" if behind else "planned", windows, lapsed)
