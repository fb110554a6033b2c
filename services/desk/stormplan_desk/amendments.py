"""What officers declare and confirm in an incident, and what that would change."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from stormplan.errors import BadInput, Conflict
from stormplan.model.desk.incidents import Amendment, Incident
from stormplan.model.situation import Declaration, Directive, Situation
from stormplan.model.task import Change, Standing, Step, Task
from stormplan_desk import cases, incidents, limits, marks, packing
from stormplan_desk.record import audit
from stormplan_desk.record.database import Moment, Write, column, metadata

table = sa.Table(
    "amendments",
    metadata,
    column("incident", key=True),
    column("revision", sa.BigInteger, key=True),
    column("things", sa.JSON),
    column("by"),
    column("at", Moment),
)


class Act(NamedTuple):
    """One part of an amendment, as the audit log tells it."""

    thing: str
    """What two officers may not change at once."""
    act: str
    subject: str
    details: dict[str, object]


def for_planning(db: sa.Connection, incident: Incident, now: datetime) -> Situation:
    """Return the situation as the compiler needs it: with the ticks, the time and a level."""
    situation = incident.situation
    return replace(
        situation,
        declarations=situation.declarations
        or (Declaration(level="preparedness", at=incident.opened),),
        ticks=marks.ticks(db, incident.id),
        now=incident.closed or now,
    )


def dated(amendment: Amendment, now: datetime) -> Amendment:
    """Give every part its time, so that a trial and the record agree on it."""
    declaration, passed = amendment.declaration, amendment.passed
    return replace(
        amendment,
        declaration=declaration
        and replace(declaration, at=limits.past(declaration.at, now, "the declaration")),
        facts=tuple(
            replace(fact, at=limits.past(fact.at, now, "a fact")) for fact in amendment.facts
        ),
        passed=passed and limits.past(passed, now, "the storm's passing"),
    )


def apply(old: Situation, amendment: Amendment, now: datetime) -> tuple[Situation, list[Act]]:
    """Return the amended situation and what was done, leaving out what held already."""
    if amendment == Amendment():
        raise BadInput("the amendment is empty")
    new, acts, amendment = old, [], dated(amendment, now)
    if (declaration := amendment.declaration) is not None:
        if (
            old.declarations
            and (last := old.declarations[-1].at)
            and (declaration.at or now) < last
        ):
            raise BadInput(f"the declaration is dated before the last one, of {limits.shown(last)}")
        new = replace(new, declarations=(*old.declarations, declaration))
        acts.append(Act("the level", "declared", "", {}))

    facts = {fact.condition: fact for fact in old.facts}
    times = {"landfall": old.landfall, "passed": old.passed}
    for what in amendment.withdrawn:
        if what in times:
            times[what] = None
        elif facts.pop(what, None) is None:
            raise BadInput(f"{what!r} is neither landfall, passed nor a recorded fact")
    for fact in amendment.facts:
        condition = limits.text(fact.condition, "a fact's condition", limits.NOTE)
        if condition not in facts or facts[condition].holds != fact.holds:
            facts.pop(condition, None)
            facts[condition] = replace(fact, condition=condition)

    out = dict.fromkeys(old.unavailable)
    for name in amendment.back:
        if name.strip() not in out:
            raise BadInput(f"{name!r} is not out; those out are: {', '.join(out) or 'none'}")
        del out[name.strip()]
    out |= dict.fromkeys(limits.text(name, "the name of what is out") for name in amendment.out)
    teams = {capacity.name: capacity for capacity in old.capacities}
    for capacity in amendment.capacities:
        name = limits.text(capacity.name, "a capacity's name")
        if capacity.teams < 1:
            raise BadInput(f"{name} needs at least one team; with none, record it as out")
        teams[name] = replace(capacity, name=name)
    if len(facts) + len(out) + len(teams) > limits.FACTS:
        raise BadInput(f"an incident holds at most {limits.FACTS:,} facts, outages and capacities")
    new = replace(
        new,
        facts=tuple(facts.values()),
        landfall=amendment.landfall or times["landfall"],
        passed=amendment.passed or times["passed"],
        unavailable=tuple(out),
        capacities=tuple(teams.values()),
        directives=_directives(old, amendment),
    )
    return new, [*acts, *_differences(old, new)]


def _directives(old: Situation, amendment: Amendment) -> tuple[Directive, ...]:
    standing = {directive.text: directive for directive in old.directives}
    for text in amendment.lifted:
        if standing.pop(text, None) is None:
            raise BadInput(f"{text!r} is not an order that stands")
    if directive := amendment.directive:
        text = limits.text(directive.text, "an order", limits.NOTE)
        standing[text] = replace(directive, text=text)
    size = sum(1 + len(d.withheld) + sum(map(len, d.stages)) for d in standing.values())
    if size > limits.FACTS:
        raise BadInput(f"an incident's orders name at most {limits.FACTS:,} steps; lift some")
    return tuple(standing.values())


def _differences(old: Situation, new: Situation) -> Iterator[Act]:
    for name in ("landfall", "passed"):
        if (time := getattr(new, name)) != (was := getattr(old, name)):
            yield Act(name, "set" if time else "withdrew", name, {"at": time, "was": was})
    before, after = ({fact.condition: fact for fact in part.facts} for part in (old, new))
    for condition in before | after:
        if (fact := after.get(condition)) != before.get(condition):
            act = "withdrew" if fact is None else "confirmed" if fact.holds else "denied"
            yield Act(f"the fact {condition!r}", act, condition, {"at": fact and fact.at})
    out = set(new.unavailable)
    for name in sorted(out ^ set(old.unavailable)):
        yield Act(f"the availability of {name}", "out" if name in out else "back", name, {})
    for capacity in sorted(set(new.capacities) - set(old.capacities), key=lambda c: c.name):
        yield Act(f"the teams of {capacity.name}", "set", capacity.name, {"teams": capacity.teams})
    stood, stand = ({one.text: one for one in part.directives} for part in (old, new))
    for text in stood | stand:
        if (directive := stand.get(text)) != stood.get(text):
            yield Act("the orders", "ordered" if directive else "withdrew", text, {})


def check_unchanged(db: sa.Connection, incident: str, seen: int, acts: list[Act]) -> None:
    things = {act.thing for act in acts}
    query = table.select().filter_by(incident=incident).where(table.c.revision > seen)
    for row in db.execute(query.order_by(table.c.revision.desc())):
        if both := things.intersection(row.things):
            raise Conflict(
                f"{row.by} changed {min(both)} at {limits.shown(row.at)}, which you have not "
                "seen; nothing was recorded: read the incident, and decide again"
            )


def amend(
    write: Write,
    id: str,
    seen: int,
    amendment: Amendment,
    note: str,
    standings: tuple[Standing, ...] = (),
) -> Incident:
    """Record an amendment. A declaration needs the `standings` that the compiler gave for it."""
    incident, note = incidents.get_open(write.db, id, seen), limits.note(note)
    situation, acts = apply(incident.situation, amendment, write.at)
    if not acts:
        return incident
    check_unchanged(write.db, id, seen, acts)
    if amendment.declaration is not None:
        situation, acts[0] = _as_compiled(incident, situation, standings[0], acts[0])
    else:
        standings = incident.standings
    packed = {"situation": packing.pack(situation), "standings": packing.pack_standings(standings)}
    incident = incidents.revise(write, incident, **packed)
    row = {"incident": id, "revision": incident.revision, "by": write.by, "at": write.at}
    write.db.execute(table.insert(), row | {"things": [act.thing for act in acts]})
    for _, act, subject, details in acts:
        audit.log(write, act, subject, incident=incident, note=note, details=details)
    if amendment.declaration is not None:
        cases.declared(write, incident)
    return incident


def _as_compiled(
    incident: Incident, situation: Situation, standing: Standing, act: Act
) -> tuple[Situation, Act]:
    """Put the last declaration in the document's own spelling."""
    *earlier, declaration = situation.declarations
    was = next((old for old in incident.standings if old.hazard in (standing.hazard, None)), None)
    level = standing.level if standing.phase == "response" else standing.phase
    if (
        was
        and not declaration.converts
        and (was.level, was.phase) == (standing.level, standing.phase)
    ):
        # Declaring it again would open every duty that has been ticked under it.
        raise Conflict(f"{level or 'the plan'} is in force already")
    spelled = level if standing.phase != "recovery" else declaration.level
    declaration = replace(declaration, level=spelled, hazard=standing.hazard)
    details: dict[str, object] = {
        "hazard": standing.hazard,
        "level": level,
        "was": was and (was.level if was.phase == "response" else was.phase),
        "converts": declaration.converts,
        "at": declaration.at,
    }
    subject = " ".join(filter(None, (standing.hazard, level)))
    situation = replace(situation, declarations=(*earlier, declaration))
    return situation, act._replace(subject=subject, details=details)


def changes(old: Task | None, new: Task, *, escalates: bool) -> tuple[Change, ...]:
    """Return what an amendment makes new, changes and ends."""
    if escalates:
        return new.changes
    before, after = (_in_force(task) if task else {} for task in (old, new))
    return (
        *(Change(kind="new", step=step) for id, step in after.items() if id not in before),
        *(Change(kind="ended", step=step) for id, step in before.items() if id not in after),
    )


def _in_force(task: Task) -> dict[str, Step]:
    return {step.id: step for step in (*task.steps, *task.restrictions)}
