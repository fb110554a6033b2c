"""How the occurrences of a step are numbered, on which the schedule and the ticks must agree."""

from collections.abc import Callable
from datetime import datetime, time, timedelta, tzinfo

from stormplan.model.task import Timing

DAY = timedelta(days=1)


def opening(timing: Timing, began: datetime, landfall: datetime | None) -> datetime:
    """Return when a step may first be done; `began` stands in if its timing does not say."""
    opens = timing.opens or began
    if landfall and timing.earliest is not None:
        return max(opens, landfall + timing.earliest)
    return opens


def due_times(
    timing: Timing, every: timedelta, opens: datetime, zone: tzinfo
) -> Callable[[int], datetime]:
    if not timing.clock:
        return lambda number: opens + every * (number + 1)
    daily = clock_times(timing, opens, zone)
    if len(timing.clock) > 1 or every == DAY:
        return daily
    # One time of day and another interval: "every six hours from 08:00".
    first = daily(0) - every * ((daily(0) - opens - timedelta.resolution) // every)
    return lambda number: first + every * number


def clock_times(timing: Timing, opens: datetime, zone: tzinfo) -> Callable[[int], datetime]:
    """Number the times of day from the first one after `opens`."""
    spans = sorted({timedelta(hours=int(t[:-3]), minutes=int(t[-2:])) for t in timing.clock})
    midnight = datetime.combine(opens.astimezone(zone).date(), time(), zone)

    def at(number: int) -> datetime:
        days, place = divmod(number, len(spans))
        return (midnight + DAY * days + spans[place]).astimezone(opens.tzinfo)

    passed = sum(at(number) <= opens for number in range(len(spans)))
    return lambda number: at(number + passed)


def first_after(due_at: Callable[[int], datetime], now: datetime) -> int:
    low, high = -1, 0
    while due_at(high) <= now:
        low, high = high, 2 * high + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if due_at(middle) <= now else (low, middle)
    return high
