"""The after-action review: each duty that was ever in force, against the audit log's marks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, get_args

from stormplan.model.advice import AfterAction, Outcome, ReviewedDuty, wording
from stormplan.model.desk.incidents import Incident
from stormplan.model.desk.record import AuditEntry
from stormplan.model.plan import zone_named
from stormplan.model.recurrence import clock_times, due_times, first_after, opening
from stormplan.model.situation import Situation
from stormplan.model.task import Step, Task

_MARKS = ("done", "skipped", "blocked", "reopened")


class Said(NamedTuple):
    """The last word on one occurrence of a step."""

    at: datetime
    entry: AuditEntry

    @property
    def due(self) -> datetime | None:
        due = self.entry.details.get("due")
        return datetime.fromisoformat(due) if due else None


@dataclass
class Term:
    """A step's time in force."""

    step: Step
    until: datetime
    ended: bool
    replaced: bool = False


def periods(incident: Incident) -> Iterator[Situation]:
    """Yield the situation as it stood at the end of each declaration's time in force."""
    whole = incident.situation
    for count, following in enumerate([*whole.declarations[1:], None], 1):
        end = following.at if following else None
        facts = tuple(one for one in whole.facts if not (end and one.at and one.at > end))
        passed = None if end and whole.passed and whole.passed > end else whole.passed
        yield replace(whole, declarations=whole.declarations[:count], facts=facts, passed=passed)


def review(
    incident: Incident, tasks: Sequence[Task], audit: Iterable[AuditEntry], now: datetime
) -> AfterAction:
    """`tasks` has one for each of the incident's `periods`."""
    marks = _marks(audit)
    terms = _terms(incident, tasks, incident.closed or now)
    language = tasks[-1].language if tasks else "en"
    before = defaultdict(set)
    for link in (link for task in tasks for link in task.links):
        before[link.after].add(link.before)
    finished = {
        step: min(one.at for one in said if one.entry.act != "blocked")
        for step, said in marks.items()
        if any(one.entry.act != "blocked" for one in said)
    }
    duties = []
    for id, term in terms.items():
        if term.step.duty.modality != "must" and id not in marks:
            continue
        ahead = [
            wording(terms[other].step, language)
            for other in sorted(before[id] & terms.keys())
            if id in finished
            and (other in finished or terms[other].until > finished[id])
            and (other not in finished or finished[other] > finished[id])
            and (other in finished or terms[other].step.duty.modality == "must")
        ]
        duty = ReviewedDuty(
            step=id,
            actor=term.step.actor,
            text=wording(term.step, language),
            clause=term.step.duty.quote,
            section=term.step.duty.section,
            outcome="open",
            ahead_of=tuple(ahead),
        )
        ready = [finished.get(other) for other in before[id]]
        duties.append(_judged(duty, term, marks.get(id, []), ready, incident))
    duties.sort(key=lambda one: (one.actor or "", get_args(Outcome).index(one.outcome)))
    return AfterAction(
        incident=incident.id,
        name=incident.name,
        language=language,
        zone=incident.zone,
        drill=incident.drill,
        closed=incident.closed,
        duties=tuple(duties),
    )


def _marks(audit: Iterable[AuditEntry]) -> dict[str, list[Said]]:
    last: dict[tuple[str, str], AuditEntry] = {}
    for entry in audit:
        if entry.act in _MARKS and "step" in entry.details:
            last[entry.details["step"], entry.details["occurrence"]] = entry
    marks = defaultdict(list)
    for (step, _), entry in last.items():
        if entry.act != "reopened":
            marks[step].append(Said(datetime.fromisoformat(entry.details["at"]), entry))
    return {step: sorted(said, key=lambda one: one.at) for step, said in marks.items()}


def _terms(incident: Incident, tasks: Sequence[Task], end: datetime) -> dict[str, Term]:
    terms: dict[str, Term] = {}
    ends = [one.at for one in incident.situation.declarations[1:]]
    for task, until in zip(tasks, [*ends, None], strict=False):
        for change in task.changes:
            if change.was and change.was.id in terms:
                terms[change.was.id].replaced = True
        for step in task.steps:
            terms[step.id] = Term(step, until or end, bool(until or incident.closed))
    return terms


def _judged(
    duty: ReviewedDuty,
    term: Term,
    said: list[Said],
    ready: list[datetime | None],
    incident: Incident,
) -> ReviewedDuty:
    timing, landfall = term.step.timing, incident.situation.landfall
    opens, zone = opening(timing, incident.opened, landfall), zone_named(incident.zone)
    done = [one for one in said if one.entry.act == "done"]
    deadlines, lapsed = [], 0
    if timing.every:
        fallen = first_after(due_times(timing, timing.every, opens, zone), term.until)
        answered = [one.entry for one in said if one.entry.act != "blocked"]
        lapsed = fallen - sum(int(entry.details["occurrence"]) < fallen for entry in answered)
    else:
        if timing.within and not (timing.within_of_links and None in ready):
            links = filter(None, ready) if timing.within_of_links else ()
            deadlines.append(max([opens, *links]) + timing.within)
        if timing.clock:
            deadlines.append(clock_times(timing, opens, zone)(0))
        if landfall and timing.latest is not None:
            deadlines.append(landfall + timing.latest)
    # The deadline that the board showed counts, since the landfall may have moved since.
    late = [one for one in done if one.due and one.at > one.due]
    shown = next(iter(late or done or said[::-1]), None)
    due = (shown.due if shown and done else None) or min(deadlines, default=None)
    outcome: Outcome
    if done and duty.ahead_of:
        outcome = "out_of_order"
    elif done:
        outcome = "late" if late or lapsed or (due and done[0].at > due) else "done"
    elif shown:
        outcome = "skipped" if shown.entry.act == "skipped" else "blocked"
    elif lapsed or (due and due < term.until) or (term.ended and not term.replaced):
        outcome = "missed"
    else:
        outcome = "replaced" if term.replaced else "open"
    duty = replace(duty, outcome=outcome, due=due, ticks=len(done), lapsed=lapsed)
    if not done:
        duty = replace(duty, ahead_of=())
    return replace(duty, at=shown.at, by=shown.entry.by, note=shown.entry.note) if shown else duty
