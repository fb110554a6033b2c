"""A plan arranged for reading, which every output shows in its own way."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

from stormplan.model.plan import Cause, Plan, ScheduledStep
from stormplan.model.script import as_usual
from stormplan.model.task import Change, Step, Task
from stormplan_planner.ordering import stand_in
from stormplan_planner.output.actors import kindred, named, of_actor
from stormplan_planner.output.phrases import Phrases, printable
from stormplan_planner.output.rows import Checklist, Line, Row
from stormplan_planner.wording import short_id, title

RANKS = {"overdue": 0, "planned": 0, "blocked": 1, "missed": 2, "active": 3, "done": 4}


class Briefing:
    def __init__(self, task: Task, plan: Plan, actor: str | None = None) -> None:
        self.task, self.plan = task, plan
        self.phrases = Phrases(task.language, plan)
        self.say = self.phrases.say
        self.printable = partial(printable, script=task.script)
        self.title = task.title or self.say("name")
        self.standing = self.phrases.join(map(self.phrases.standing, task.standings))
        self.links = {(link.before, link.after): link for link in task.links}
        self._changed = {c.step.id: self.say(f"changes.{c.kind}") for c in task.changes}

        everyone = self._checklists()
        self._rows = {row.step.id: row for c in everyone for row in c.rows}
        for number, row in enumerate(self._rows.values(), 1):
            row.number = number
        self.actor = None if actor is None else named(as_usual(actor, task.script), everyone)
        self._everyone = everyone
        self.checklists = everyone if self.actor is None else of_actor(self.actor, everyone)
        rows = [row for checklist in self.checklists for row in checklist.rows]
        self.rows = [row for row in rows if row.scheduled]
        self.waiting = [row for row in rows if not row.scheduled]
        self.restrictions = [Row(step) for step in task.restrictions]
        for row in (*rows, *self.restrictions):
            self._describe(row)

    def name(self, actor: str | None) -> str:
        return actor or self.say("nobody")

    @cached_property
    def facts(self) -> list[Line]:
        times = {"start": self.plan.start, "landfall": self.plan.landfall}
        return [
            *(
                Line(
                    self.say(f"facts.{key}"), f"{time.astimezone(self.phrases.zone):%Y-%m-%d %H:%M}"
                )
                for key, time in times.items()
                if time
            ),
            Line(self.say("facts.zone"), self.plan.zone),
        ]

    @cached_property
    def counts(self) -> dict[str, int]:
        kinds = {
            **dict.fromkeys(("overdue", "missed"), "overdue"),
            **dict.fromkeys(("done", "active", "skipped"), "done"),
            "may": "decisions",
            "blocked": "blocked",
        }
        counts = Counter(kinds.get(row.mark, "steps") for row in self.rows)
        counts.update(
            waiting=len(self.waiting),
            restrictions=len(self.restrictions),
            unread=len(self.task.unread),
        )
        return {key: counts[key] for key in self.phrases.words["counts"] if counts[key]}

    @property
    def summary(self) -> str:
        return " · ".join(f"{self.say(f'counts.{key}')} {n}" for key, n in self.counts.items())

    @cached_property
    def lists(self) -> dict[str, list[Line]]:
        """What stands beside the checklists, by its key in the table `headings`."""
        task, say, place = self.task, self.say, self.phrases.place
        return {
            "warnings": [Line("", warning) for warning in task.warnings],
            "kindred": list(self._kindred()),
            "blocked": [
                Line(str(row.number), self._whose(row.step), self.phrases.join(row.causes))
                for row in self.rows
                if row.mark == "blocked"
            ],
            "changes": list(self._changes()),
            "differences": list(self._differences()),
            "later": [
                Line(
                    place(stage.section, None),
                    stage.condition,
                    say("sentences.later", stage.duties),
                )
                for stage in task.later
            ],
            "unread": [Line(place(u.section, u.page), u.quote) for u in task.unread],
            "set_aside": [
                Line(
                    say(f"set_aside.{aside.why}"),
                    self.labelled(aside.duty.actor, title(aside.duty)),
                    place(aside.duty.section, aside.duty.page),
                )
                for aside in task.set_aside
                if self.actor in (None, aside.duty.actor)
            ],
            "notes": [Line("", note) for note in self._assumptions()],
        }

    def _kindred(self) -> Iterator[Line]:
        """Yield the work under names that may cover this agency; of standing duties, a count."""
        others = kindred(self.actor, self._everyone, self.task.language) if self.actor else ()
        alike: dict[tuple[str, str], list[Row]] = defaultdict(list)
        standing: Counter[str] = Counter()
        for row in (row for other in others for row in other.rows if not row.step.done):
            if self.is_for_this_response(row.step):
                alike[row.step.duty.quote, title(row.step.duty)].append(row)
            else:
                standing[self.name(row.step.actor)] += 1
        for row, *more in alike.values():
            step = row.step
            place = self.phrases.place(step.duty.section, step.duty.page)
            detail = self.phrases.join(
                [*self.phrases.when(step, row.scheduled), row.condition, place]
            )
            yield Line(short_id(step.id), self._borne([step, *(m.step for m in more)]), detail)
        for name, count in standing.items():
            yield Line("", self.labelled(name, self.say("changes.standing", count)))

    def _checklists(self) -> list[Checklist]:
        steps = {step.id: step for step in self.task.steps}
        places = {step: place for place, step in enumerate(steps)}
        names = {name.symbol: name.text for name in self.task.names}

        def turn(step: ScheduledStep) -> tuple[object, ...]:
            start = step.occurrences[0].start if step.occurrences else self.plan.start
            is_older = step.id in steps and steps[step.id].basis in ("carried", "inherited")
            place = places.get(step.id, len(places))
            return RANKS[step.state], max(start, self.plan.start), is_older, place

        def first(own: dict[str, list[Row]]) -> tuple[int, int]:
            """Agencies come as the level's own section names them, which is command first."""
            ranks = [
                (int(row.step.basis != "level"), places.get(row.step.id, 0)) for row in own["level"]
            ]
            return min(ranks, default=(2, -len(own["standing"])))

        # A long plan's standing duties would bury the few that this level or the clock calls for.
        pressing = {step.id for step in steps.values() if self.is_for_this_response(step)}
        levelled = bool(pressing)
        for timed in reversed(self.plan.steps):
            if timed.id in pressing or any(first.due for first in timed.occurrences[:1]):
                pressing.update(timed.after, [timed.id])
        parts: dict[str | None, dict[str, list[Row]]] = defaultdict(
            lambda: {"level": [], "standing": [], "waiting": []}
        )
        for timed in sorted(self.plan.steps, key=turn):
            part = "standing" if levelled and timed.id not in pressing else "level"
            parts[timed.actor][part].append(
                Row(steps.get(timed.id) or stand_in(timed.id, names), timed)
            )
        for item in self.task.waiting:
            parts[item.step.actor]["waiting"].append(Row(item.step, condition=item.condition))
        return [
            Checklist(actor, self.name(actor), {key: rows for key, rows in own.items() if rows})
            for actor, own in sorted(parts.items(), key=lambda pair: first(pair[1]))
        ]

    def is_for_this_response(self, step: Step) -> bool:
        """Whether a level calls for it, or the hazard's own section in a plan for several."""
        return step.basis != "response" or (self._is_shared and step.duty.hazard is not None)

    @cached_property
    def _is_shared(self) -> bool:
        return any(step.duty.hazard is None for step in self.task.steps)

    def _describe(self, row: Row) -> None:
        step, timed, phrases = row.step, row.scheduled, self.phrases
        row.title, row.mark = title(step.duty), _mark(step, timed)
        row.when = list(phrases.when(step, timed))
        row.notes = list(phrases.notes(step, row.condition))
        row.change = self._changed.get(step.id, "")
        row.place, row.basis = phrases.place(step.duty.section, step.duty.page), phrases.basis(step)
        row.quote = step.duty.quote or self.say("no_clause")
        if timed is None:
            return
        if timed.after:
            row.notes.append(self.say("notes.after", self._links(step, timed)))
        if timed.lapsed:
            row.notes.append(self.say("notes.lapsed", timed.lapsed))
        if step.ticks:
            tick = step.ticks[-1]
            row.notes.append(" ".join(["✓", tick.by, phrases.time(tick.at) if tick.at else ""]))
        row.causes = list(map(self._cause, timed.causes))

    def _links(self, step: Step, timed: ScheduledStep) -> str:
        reasons = defaultdict(list)
        for other in sorted(timed.after, key=lambda other: self._rows[other].number):
            link = self.links.get((other, step.id))
            row = self._rows[other]
            # One agency's sheet does not hold the other's step to look the number up in.
            is_elsewhere = self.actor and row.step.actor != step.actor
            words = f" {self._whose(row.step)}" if is_elsewhere else ""
            reasons[link.reason if link else "inferred"].append(f"#{row.number}{words}")
        return ", ".join(
            self.say("notes.link", " ".join(numbers), self.say(f"reasons.{reason}"))
            for reason, numbers in reasons.items()
        )

    def _cause(self, cause: Cause) -> str:
        provider = self._rows.get(cause.text) if cause.kind == "link" else None
        text = self.say(
            f"causes.{cause.kind}", self._whose(provider.step) if provider else cause.text
        )
        through = self._rows.get(cause.through)
        return self.say("notes.through", text, f"#{through.number}") if through else text

    def labelled(self, actor: str | None, text: str) -> str:
        return f"{actor}{self.say('colon')}{text}" if actor else text

    def _whose(self, step: Step) -> str:
        ban = f"{self.say('states.must_not')} – " if step.duty.modality == "must_not" else ""
        return self.labelled(step.actor, ban + title(step.duty))

    def _changes(self) -> Iterator[Line]:
        """Yield a line for each duty that changes, with all who bear it."""
        kinds = list(self.phrases.words["changes"])
        alike: dict[tuple[object, ...], list[Change]] = defaultdict(list)
        standing = 0
        for change in sorted(self.task.changes, key=lambda change: kinds.index(change.kind)):
            step, duty = change.step, change.step.duty
            if duty.modality != "must_not" and self.actor not in (None, step.actor, step.group):
                continue
            if change.kind == "ended" and step.basis == "response" and duty.modality != "must_not":
                standing += 1
            else:
                alike[change.kind, duty.quote, title(duty), duty.modality].append(change)
        for change, *others in alike.values():
            detail = list(self.phrases.when(change.step))
            if change.was and change.kind == "changed":
                was = [self._borne([change.was]), *self.phrases.when(change.was)]
                detail.append(self.say("changes.was", " ".join(was)))
            text = self._borne([one.step for one in (change, *others)])
            yield Line(self.say(f"changes.{change.kind}"), text, self.phrases.join(detail))
        if standing:
            yield Line(self.say("changes.ended"), self.say("changes.standing", standing))

    def _borne(self, steps: list[Step]) -> str:
        names = dict.fromkeys(filter(None, (step.group or step.actor for step in steps)))
        return self._whose(replace(steps[0], actor=self.say("comma").join(names)))

    def _differences(self) -> Iterator[Line]:
        # A new declaration's own list already says what it adds, replaces and ends.
        listed = {*self._changed, *(c.was.id for c in self.task.changes if c.was)}
        # Work with no deadline that moves only waits for a tick, and its new time is a guess.
        waits = {s.id for s in self.plan.steps if s.after and not any(o.due for o in s.occurrences)}
        slid = 0
        for change in self.plan.differences:
            if self.actor not in (None, as_usual(change.actor or "", self.task.script)):
                continue
            is_past = change.was and change.was < self.plan.start
            if change.kind == "moved" and (is_past or change.step in waits):
                slid += 1
            elif change.kind not in ("added", "dropped") or change.step not in listed:
                times = (change.was, change.now) if change.kind == "moved" else ()
                row = self._rows.get(change.step)
                is_skipped = row and _mark(row.step, row.scheduled) == "skipped"
                yield Line(
                    self.say("states.skipped" if is_skipped else f"differences.{change.kind}"),
                    self.labelled(change.actor, change.title),
                    " → ".join(self.phrases.time(time) for time in times if time),
                )
        if slid:
            yield Line(self.say("differences.moved"), self.say("differences.slid", slid))

    def _assumptions(self) -> Iterator[str]:
        timings = [row.step.timing for row in self.rows if not row.step.done]
        hanging = sum(t.earliest is not None or t.latest is not None for t in timings)
        applies = {
            "start": self.plan.start_assumed,
            "landfall": 0 if self.plan.landfall else hanging,
            "durations": sum(timing.assumed for timing in timings),
            "teams": bool(timings),
            "horizon": any(timing.every for timing in timings),
            "inferred": True,
            "advice": True,
        }
        return (self.say(f"sentences.{key}", count) for key, count in applies.items() if count)


def _mark(step: Step, timed: ScheduledStep | None) -> str:
    if timed and timed.state != "planned":
        return "skipped" if step.done and any(tick.skipped for tick in step.ticks) else timed.state
    if timed and timed.occurrences and timed.occurrences[0].late:
        return "late"
    return "" if step.duty.modality == "must" else step.duty.modality
