"""The plan as iCalendar (RFC 5545). Times are in UTC, which each calendar shows in its own zone."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import blake2b

from icalendar import Calendar, Event, vText

from stormplan_planner.output.briefing import Briefing
from stormplan_planner.output.rows import Row


def calendar(briefing: Briefing) -> bytes:
    plan = briefing.plan
    made = Calendar()
    made.add("prodid", "-//stormplan//plan//EN")
    made.add("version", "2.0")
    made.add("x-wr-calname", vText(briefing.printable(f"{briefing.title} {briefing.standing}")))

    def add(key: str, start: datetime, end: datetime, summary: str, lines: Iterable[str]) -> None:
        # The same occurrence keeps its id, so importing a new plan moves it.
        digest = blake2b(f"{briefing.title}\0{key}".encode(), digest_size=12).hexdigest()
        event = Event()
        event.add("uid", f"{digest}@stormplan")
        event.add("dtstamp", plan.start.astimezone(UTC))
        event.add("dtstart", start.astimezone(UTC))
        if end > start:
            event.add("dtend", end.astimezone(UTC))
        event.add("summary", briefing.printable(summary))
        event.add("description", briefing.printable("\n".join(filter(None, lines))))
        made.add_component(event)

    add("sheet", plan.start, plan.start, briefing.say("sentences.sheet"), _untimed(briefing))
    if plan.landfall:
        add("landfall", plan.landfall, plan.landfall, briefing.say("facts.landfall"), [])
    for row in filter(lambda row: _is_timed(briefing, row), briefing.rows):
        for occurrence in row.scheduled.occurrences if row.scheduled else ():
            times = {"due": occurrence.due, "latest_start": occurrence.latest_start}
            lines = [
                briefing.say(f"when.{key}", briefing.phrases.time(time))
                for key, time in times.items()
                if time
            ]
            lines += [*row.notes, f"{row.place} {row.quote}".strip()]
            key = f"{row.step.id}\0{occurrence.number}"
            add(key, occurrence.start, occurrence.end, _summary(briefing, row), lines)
    data: bytes = made.to_ical()
    return data


def _is_timed(briefing: Briefing, row: Row) -> bool:
    timed = row.scheduled and row.scheduled.occurrences
    return bool(timed) and not briefing.phrases.is_untimed(row.step)


def _summary(briefing: Briefing, row: Row) -> str:
    mark = f"[{briefing.say(f'states.{row.mark}')}] " if row.mark else ""
    return mark + briefing.labelled(row.step.actor, row.title)


def _untimed(briefing: Briefing) -> Iterator[str]:
    """Yield all that has no place on the clock, which a calendar must still show."""
    left = [r for r in briefing.rows if not r.step.done and not _is_timed(briefing, r)]
    groups = {
        "restrictions": briefing.restrictions,
        "checklists": left,
        "waiting": briefing.waiting,
    }
    for key, rows in groups.items():
        yield briefing.say(f"headings.{key}") if rows else ""
        for row in rows:
            parts = [_summary(briefing, row), *row.when, *row.causes, *row.notes]
            yield f"- {briefing.phrases.join(parts)}"
    for key in ("warnings", "kindred", "later", "unread", "notes"):
        yield briefing.say(f"headings.{key}") if briefing.lists[key] else ""
        yield from (f"- {' '.join(filter(None, line))}" for line in briefing.lists[key])
