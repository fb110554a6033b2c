"""The record as lines for a terminal."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import typer

from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import STANDING, TROUBLE, Board, BoardItem, Incident, Preview
from stormplan.model.desk.record import AuditEntry, Job
from stormplan.model.goals import GoalAnswer
from stormplan.model.plan import zone_named
from stormplan.model.task import Standing

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_COLOURS = {
    "overdue": "red",
    "missed": "red",
    "STALE": "red",
    "blocked": "yellow",
    "forbidden": "magenta",
    "DRILL": "cyan",
    "done": "green",
    "active": "green",
}

LISTED = 40


def say(lines: Iterable[str]) -> None:
    """Print lines, coloured by their first word. What people wrote cannot steer the terminal."""
    for line in lines:
        text = _CONTROL.sub(" ", line)
        colour = _COLOURS.get(text.lstrip().partition(" ")[0])
        typer.echo(typer.style(text, fg=colour) if colour else text)


def clock(time: datetime, zone: str) -> str:
    return f"{time.astimezone(zone_named(zone)):%Y-%m-%d %H:%M}"


def document(one: Document) -> str:
    state = f"{one.state}: {one.reason}" if one.reason else one.state
    if one.version:
        state += f", version {one.version}, {one.duties} duties, {one.unread} unread clauses"
    if one.approved and one.approved != one.version:
        state += f"; version {one.approved} is in force"
    return f"{one.id}  {one.name}  {state}"


def standings(held: Sequence[Standing]) -> str:
    levels = [(s.hazard, s.level if s.phase == "response" else s.phase) for s in held]
    return ", ".join(" ".join(filter(None, pair)) or "in force" for pair in levels)


def incident(one: Incident) -> str:
    state = standings(one.standings) or "no level declared"
    if one.closed:
        state += f", closed {clock(one.closed, one.zone)}"
    return f"{'DRILL  ' * one.drill}{one.id}  {one.name}  {state}  (revision {one.revision})"


def facts(old: Incident, new: Incident) -> Iterator[str]:
    """Say which facts an amendment changed, as a warning that is declared does."""
    before, after = ({f.condition: f.holds for f in one.situation.facts} for one in (old, new))
    for condition in before | after:
        if (holds := after.get(condition)) != before.get(condition):
            said = "Withdrawn" if holds is None else "Holds" if holds else "Does not hold"
            yield f"{said}: {condition}"


def job(one: Job) -> str:
    about = " ".join(filter(None, (one.incident or one.document, one.hazard, one.level)))
    where = f" at the {one.service}" if one.service and one.state != "queued" else ""
    return f"{one.id}  {one.kind} {about}  {one.state}{where}{one.reason and f': {one.reason}'}"


def entry(one: AuditEntry, zone: str) -> str:
    words = [one.by, one.act, one.subject, one.actor and f"({one.actor})"]
    if one.act == "set":
        at = one.details.get("at")
        words.append(clock(datetime.fromisoformat(at), zone) if at else one.details["teams"])
    elif version := one.details.get("version"):
        words.append(f"version {version}")
    said = " ".join(filter(None, words)) + (one.note and f": {one.note}")
    return f"{'DRILL  ' * one.drill}{one.number:>5}  {clock(one.at, zone)}  {said}"


def preview(shown: Preview) -> Iterator[str]:
    counts = Counter(change.kind for change in shown.changes)
    summary = ", ".join(f"{count} {kind}" for kind, count in counts.items())
    own = [c for c in shown.changes if c.kind != "new" or c.step.basis not in STANDING]
    # A first declaration brings in every standing duty, which would bury the level's own.
    listed = own if shown.changes[LISTED:] else shown.changes
    for change in listed:
        duty = change.step.duty
        words = _work(duty.modality, duty.action, duty.object)
        every = f", every {duty.every}" if duty.every else ""
        if change.was and (was := change.was.duty.every) and was != duty.every:
            every += f" (was {was})"
        yield f"  {change.kind:<9} {change.step.actor or 'no one named'}: {words}{every}"
    if left := len(shown.changes) - len(listed):
        yield f"  and {left} duties that are written under no level; `desk board` lists them"
    yield from (f"Warning: {warning}" for warning in shown.warnings)
    yield f"{standings(shown.standings)}: {summary or 'no duty enters or leaves the plan'}"


def board(shown: Board, quotes: bool, *, attention: bool = False) -> Iterator[str]:
    zone, situation = shown.incident.zone, shown.incident.situation
    yield incident(shown.incident)
    yield f"As of {clock(shown.at, zone)} {zone}"
    if shown.stale:
        yield "STALE this list does not reflect the last declaration, fact or approval yet"
    if shown.job and shown.job.state != "done":
        yield f"Times may be old or missing. Job {job(shown.job)}"
    for label, time in (("Landfall", situation.landfall), ("Passed", situation.passed)):
        if time:
            yield f"{label}: {clock(time, zone)}"
    yield from (
        f"{'Holds' if f.holds else 'Does not hold'}: {f.condition}" for f in situation.facts
    )
    yield from (f"Out: {name}" for name in situation.unavailable)
    yield from (f"Warning: {warning}" for warning in shown.warnings)
    if trouble := [one for one in shown.items if one.state in TROUBLE] * attention:
        yield from ("", "Needs attention")
        yield from (item(one, zone, named=True) for one in trouble)
    lists: dict[str, list[BoardItem]] = defaultdict(list)
    for one in shown.items:
        lists["Restrictions" if one.state == "forbidden" else one.actor or "No one named"].append(
            one
        )
    for heading, items in lists.items():
        yield from ("", heading)
        for one in items:
            yield item(one, zone)
            if quotes:
                yield f"{'':<12}{one.quote}"
    if shown.later:
        yield from ("", "Not in force yet")
        yield from (f"  [{s.section}] {s.condition}: {s.duties} duties" for s in shown.later)
    if shown.unread:
        yield from ("", "Clauses that were not understood; read them yourself")
        yield from (f"  [{clause.section}] {clause.quote}" for clause in shown.unread)


def goals(answers: Iterable[GoalAnswer], shown: Board, most: int = 5) -> Iterator[str]:
    """Say at what level each agency acts and, if it lags, its `most` pressing steps."""
    for answer in answers:
        line = f"  {answer.actor}: acts as at {' or '.join(answer.goals)}"
        missing = set(answer.missing if answer.lagging else ())
        left = [one for one in shown.items if one.step in missing]
        yield line + f"; LAGS {answer.declared}, steps not taken: {len(left)}" * answer.lagging
        yield from (f"  {item(one, shown.incident.zone)}" for one in left[:most])


def item(one: BoardItem, zone: str, *, named: bool = False) -> str:
    who = f"{one.actor}: " if one.actor and (named or one.state == "forbidden") else ""
    parts = [f"  {one.state:<9} {one.step}  {who}{_work(one.modality, one.action, one.object)}"]
    if one.recipient:
        parts.append(f"to {one.recipient}")
    if one.condition:
        parts.append(f"if: {one.condition}")
    if not one.every:
        parts += one.timing
    if one.presumed_from:
        parts.append(f"inferred from {one.presumed_from}")
    if one.every:
        parts.append(f"every {one.every}" + (f", {one.lapsed} lapsed" if one.lapsed else ""))
    if one.due:
        parts.append(f"due {clock(one.due, zone)}")
    if one.after:
        parts.append(f"after {' '.join(one.after)}")
    parts += [f"needs {cause.text}" for cause in one.causes]
    if mark := one.mark:
        note = mark.note and f": {mark.note}"
        parts.append(f"{mark.state} by {mark.by} at {clock(mark.at, zone)}{note}")
    return " | ".join(parts) + (one.section and f" [{one.section}]")


def _work(modality: str, action: str, object: str) -> str:
    lead = {"may": "decide whether to: ", "must_not": "must not: "}.get(modality, "")
    return f"{lead}{action} {object}".strip()
