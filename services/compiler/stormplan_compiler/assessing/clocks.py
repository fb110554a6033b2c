"""Dates and times of day as hours from now, where the text says what time it is."""

import re

from stormplan.model.passage import Mention, Passage, looked_up, pattern


def stamps(passage: Passage) -> list[Mention]:
    """Return a bulletin's dates as hours from its first, which is the time of the fix."""
    found = list(pattern("weather", "stamp").finditer(passage.rest))
    found = [s for s in found if "日" in s[0] or not s[0].endswith("号")]
    if len(found) < 2:
        return []
    (day, hour), times = found[0].groups("12"), []
    for stamp in found[1:]:
        start = (int(stamp[1]) - int(day)) % 30 * 24 - int(hour)
        late = 12 * bool(re.search("下午|晚|夜", stamp[0]) and int(stamp[2] or 0) < 12)
        hours = max(0, start + int(stamp[2] or 6) + late)
        times.append(Mention("hours", *stamp.span(), hours, hours))
    return times


def clock_times(passage: Passage) -> list[Mention]:
    """Return each time of day as hours from the one that is given as the present."""
    clocks = list(pattern("weather", "clock").finditer(passage.rest))
    present = pattern("weather", "present")
    now = next((c for c in clocks if present.search(passage.before(c.start()).lstrip())), None)
    times = []
    for clock in clocks if now else ():
        if now and clock is not now:
            days = max(looked_up("day_offsets", passage.clause(clock.start())), default=0)
            hours = _hour(passage, clock) - _hour(passage, now)
            hours = hours + 24 * days if days else hours % 24
            times.append(Mention("hours", *clock.span(), hours, hours))
    return times


def _hour(passage: Passage, clock: re.Match[str]) -> float:
    hour, *rest = filter(None, clock.groups())
    minutes = int(rest[0]) if rest and rest[0].isdigit() else 0
    is_late = "p" in rest or pattern("weather", "afternoon").search(passage.before(clock.start()))
    is_early = "a" in rest
    return (
        int(hour) % 12 + 12 * bool(is_late) if is_late or is_early else int(hour)
    ) + minutes / 60
