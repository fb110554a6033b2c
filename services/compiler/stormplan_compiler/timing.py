"""What a duty's words say of its time."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache

from stormplan.model.duty import Duty
from stormplan.model.language import Language, lexicon
from stormplan.model.language.figures import plain, seconds_in
from stormplan.model.task import Timing
from stormplan_compiler.levels import hours_from_landfall
from stormplan_compiler.words import REMEMBERED, cues

ASSUMED_MINUTES = {
    "declare": 10,
    "approve": 10,
    "request": 10,
    "report": 10,
    "inform": 15,
    "direct": 15,
    "monitor": 15,
    "convene": 45,
    "dispatch": 60,
    "close": 60,
    "open": 120,
    "inspect": 120,
    "supply": 120,
    "secure": 180,
    "evacuate": 240,
    "rescue": 240,
    "repair": 240,
}
"""Guesses by verb class, which every output marks as assumed."""
OTHER_MINUTES = 30
WINDS_LEAD = timedelta(hours=12)
"""Gales that reach 240 km from a centre moving at 20 km/h come this long before it."""
MAX_DAYS = 3660

_NUMBER = r"(?:(\d{{1,6}}(?:\.\d+)?){})?"
_ISO = re.compile(
    "P{}(?:T{})?".format(*("".join(map(_NUMBER.format, units)) for units in ("YMWD", "HMS")))
)
_SECONDS = (365 * 86400, 30 * 86400, 7 * 86400, 86400, 3600, 60, 1)
_plain = lru_cache(REMEMBERED)(plain)


@lru_cache(REMEMBERED)
def duration(text: str | None) -> timedelta | None:
    """Return an ISO 8601 duration, or None if `text` is not one of a usable length."""
    if not (match := _ISO.fullmatch(text or "")):
        return None
    seconds = sum(float(n or 0) * unit for n, unit in zip(match.groups(), _SECONDS, strict=True))
    return timedelta(seconds=seconds) if 0 < seconds <= MAX_DAYS * 86400 else None


def timing_of(
    duty: Duty,
    schema: str,
    near: str,
    given: timedelta | None,
    language: Language,
    rows: Sequence[timedelta] = (),
) -> Timing:
    """Read a duty's time; `near` is the words right around its verb.

    `rows` are the starts of a timetable's rows. A row's work is due when the next one starts.
    """
    said = _plain(", ".join((*duty.timing, duty.condition or "")))
    every, clock = duration(duty.every), _clock(said, language) if duty.timing else ()
    if len(clock) == 1 and not every and cues(language, "order", "time", "daily")(said):
        every = timedelta(days=1)
    continuous = not (every or clock or duty.within) and (
        cues(language, "order", "time", "continuous")(f"{said}, {near}")
        or cues(language, "verbs", "lasting")(duty.action)
    )
    earliest, latest = _window(said, language)
    if (row := hours_from_landfall(duty.level)) is not None and earliest is None:
        if row >= timedelta():
            earliest = timedelta()
        elif latest is None and not (continuous or every):
            latest = min([timedelta(), *(start for start in rows if start > row)])
    within = duration(duty.within)
    guess = timedelta(minutes=15 if continuous else ASSUMED_MINUTES.get(schema, OTHER_MINUTES))
    if latest and within == -latest:
        within = None
    elif earliest == timedelta() and within:
        latest, within = (None, within) if _after_passing(said, language) else (within, None)
    # A guess must never be what makes a deadline impossible.
    guess = min([guess, *(span / 2 for span in (every, within) if span)])
    return Timing(
        duration=guess if given is None else given,
        assumed=given is None,
        every=every,
        clock=clock,
        within=within,
        earliest=earliest,
        latest=latest,
        continuous=continuous,
    )


def _after_passing(said: str, language: Language) -> bool:
    return cues(language, "force", "passed")(said)


@lru_cache(REMEMBERED)
def _window(said: str, language: Language) -> tuple[timedelta | None, timedelta | None]:
    """Return the earliest start and the latest end, counted from landfall."""
    for match in cues(language, "order", "time", "before_landfall").matches(said):
        if cues(language, "order", "time", "not_sooner")(said):
            return -_amount(match), None
        return None, -_amount(match)
    for match in cues(language, "order", "time", "after_landfall").matches(said):
        return _amount(match), None
    return None, None


def _amount(match: re.Match[str]) -> timedelta:
    parts = match.groupdict()
    if not re.fullmatch(r"\d{1,3}(?:\.\d+)?", parts.get("amount") or ""):
        return timedelta()
    # Of "3-7 days before", the work is due by the later time.
    number = min(float(parts["amount"]), float((parts.get("other") or "inf")[:4]))
    return timedelta(seconds=number * (seconds_in(parts["unit"]) or 0))


def _clock(said: str, language: Language) -> tuple[str, ...]:
    times = set()
    for match in cues(language, "order", "time", "clock").matches(said):
        hour, half = int(match["hour"]), (match["half"] or "").lower()
        minute = int(match["minute"] or match.groupdict().get("minutes") or 0)
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half in lexicon(language, "order")["time"]["afternoon"])
        if hour < 24:
            times.add(f"{hour:02}:{minute:02}")
        elif hour == 24 and not minute:
            times.add("23:59")
    return tuple(sorted(times))


def ahead_of_landfall(timing: Timing) -> Timing:
    """Return a time that counts from the winds' arrival as one that counts from landfall."""
    earliest, latest = (
        t if t is None else t - WINDS_LEAD for t in (timing.earliest, timing.latest)
    )
    return replace(timing, earliest=earliest, latest=latest)
