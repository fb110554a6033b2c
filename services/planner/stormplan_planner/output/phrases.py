"""Times, sources and notes in the language of the plan."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from textwrap import shorten

from stormplan.model.language import Language, lexicon, pattern
from stormplan.model.plan import Plan, ScheduledStep, zone_named
from stormplan.model.script import Script, as_written
from stormplan.model.task import Standing, Step

UNITS = (86_400, 3600, 60, 1)
LONGEST_HEADING = 24
DOUBTFUL = 0.5
"""The tagger's confidence under which a step asks to be checked."""


def printable(text: str, script: Script | None) -> str:
    """Return `text` in the plan's characters, without controls that XML or a terminal minds."""
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", " ", as_written(text, script))


class Phrases:
    def __init__(self, language: Language, plan: Plan) -> None:
        self.words = lexicon(language, "plan")
        self.language, self.plan = language, plan
        self.zone = zone_named(plan.zone)
        self._today = plan.start.astimezone(self.zone).date()

    def say(self, key: str, *values: object, **named: object) -> str:
        table, _, entry = key.partition(".")
        return str(self.words[table][entry] if entry else self.words[table]).format(
            *values, **named
        )

    def join(self, parts: Iterable[str]) -> str:
        return self.say("separator").join(filter(None, parts))

    def day(self, time: datetime) -> str:
        local = time.astimezone(self.zone)
        return self.say("day", day=local.day, month=self.words["months"][local.month - 1])

    def time(self, time: datetime) -> str:
        local = time.astimezone(self.zone)
        return (
            f"{local:%H:%M}" if local.date() == self._today else f"{self.day(time)} {local:%H:%M}"
        )

    def span(self, span: timedelta) -> str:
        seconds = round(abs(span.total_seconds()))
        # Plans say 24, 48 and 72 hours, not days.
        first = 0 if seconds > 3 * UNITS[0] else 1
        place = next(n for n in range(first, len(UNITS)) if seconds % UNITS[n] == 0)
        return str(self.words["units"][place]).format(seconds // UNITS[place])

    def level(self, name: str, key: str = "level") -> str:
        """Return "level II" for II; a name such as "Phase II" or 二级 stands alone."""
        return self.say(key, name) if re.fullmatch(r"[A-Z-]+|\d", name) else name

    def standing(self, standing: Standing) -> str:
        hazard = self.words["hazards"].get(standing.hazard, (standing.hazard or "").capitalize())
        if standing.level and standing.phase == "response":
            level = self.level(standing.level, "standing.level")
        else:
            level = self.say(f"standing.{standing.phase}")
        text = f"{hazard} {level}".strip()
        return text[0].upper() + text[1:]

    def place(self, section: str, page: int | None) -> str:
        if re.fullmatch(r"[\d(]\S*", section):
            section = f"§{section}"
        elif page:
            section = shorten(section, LONGEST_HEADING, placeholder="…")
        return " ".join(filter(None, [section, self.say("page", page) if page else ""]))

    def basis(self, step: Step) -> str:
        under_warning = step.basis == "trigger" and step.level == step.duty.level
        if step.basis not in self.words["basis"] or under_warning:
            return ""
        level = self.level(step.level or "")
        return self.say(f"basis.{step.basis}", level=level, cited_by=step.cited_by)

    def when(self, step: Step, scheduled: ScheduledStep | None = None) -> Iterator[str]:
        """Yield what the plan says of time, and then what that comes to on the clock."""
        timing = step.timing
        if timing.every and (not timing.clock or timing.every > timedelta(days=1)):
            yield self.say("when.every", self.span(timing.every))
        is_once = len(timing.clock) == 1 and not timing.every
        if is_once and not (scheduled and any(one.due for one in scheduled.occurrences)):
            yield self.say("when.due", timing.clock[0])
        elif timing.clock and not is_once:
            yield self.say("when.clock", ", ".join(timing.clock))
        if timing.within:
            yield self.say("when.within", self.span(timing.within))
        if timing.continuous:
            yield self.say("when.continuous")
        first = scheduled.occurrences[0] if scheduled and scheduled.occurrences else None
        if first is None or self.plan.landfall is None:
            for key, offset in (("when.from", timing.earliest), ("when.latest", timing.latest)):
                if offset is not None:
                    side = "before" if offset < timedelta() else "after" if offset else "landfall"
                    yield self.say(key, self.say(f"when.{side}", self.span(offset)))
        if first is None or self.is_untimed(step):
            return
        # A start that only follows from a guess at how long the steps before take is no order.
        follows = scheduled and scheduled.after and timing.earliest is None and not first.due
        if first.start > self.plan.start and not (follows or timing.clock):
            yield self.say("when.from", self.time(first.start))
        if first.due:
            yield self.say(
                "when.next" if timing.every or timing.clock[1:] else "when.due",
                self.time(first.due),
            )
        latest = first.latest_start
        pressed = latest and (first.due is None or latest + (first.end - first.start) < first.due)
        if latest and pressed and latest >= self.plan.start:
            yield self.say("when.latest_start", self.time(latest))

    def is_untimed(self, step: Step) -> bool:
        """Whether a step's start hangs on a landfall whose time is not known."""
        return step.timing.earliest is not None and self.plan.landfall is None

    def notes(self, step: Step, condition: str) -> Iterator[str]:
        duty = step.duty
        given = {
            "recipient": None if (duty.recipient or "") in duty.object else duty.recipient,
            "condition": condition or duty.condition,
            "exception": duty.exception,
            "presumed" if step.presumed else "group": step.group,
        }
        yield from self._own_times(step, condition)
        for key, text in given.items():
            if text:
                is_plain = pattern(self.language, "plan", "connective").match(text)
                yield text if is_plain and text != step.group else self.say(f"notes.{key}", text)
        if duty.confidence < DOUBTFUL:
            yield self.say("notes.doubtful")

    def _own_times(self, step: Step, condition: str) -> Iterator[str]:
        """Yield the clause's words on time that the clock does not show: "on receiving orders"."""
        duty, timing = step.duty, step.timing
        parts = (timing.every, timing.within, timing.earliest, timing.latest)
        is_timed = bool(timing.clock) or any(part is not None for part in parts)
        timed, idle = (pattern(self.language, "plan", key) for key in ("timed", "idle_time"))
        shown = f"{condition} {duty.condition or ''} {duty.object}"
        for words in dict.fromkeys(duty.timing):
            if words not in shown and not idle.search(words):
                yield from () if is_timed and timed.search(words) else [words]
