"""Each agency's confirmed steps as a case of events, which the recognizer follows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from stormplan.bus import Outgoing
from stormplan.model.desk.incidents import Incident, Mark
from stormplan.model.goals import CaseEvent, levels_model
from stormplan.model.task import Standing, Step
from stormplan_desk import documents, goals, incidents, packing
from stormplan_desk.record import audit, outbox
from stormplan_desk.record.database import Write, column, metadata

RESUMED = timedelta(days=1)
"""What an incident that was closed longer before a backup left undone is on the bus."""

events = sa.Table(
    "events",
    metadata,
    column("case", key=True),
    column("sequence", sa.BigInteger, key=True),
    column("incident"),
    column("data", sa.LargeBinary),
    sa.Index("events_incident", "incident"),
)


def marked(write: Write, incident: Incident, step: Step, mark: Mark, was: Mark | None) -> None:
    """Publish a tick, or the retraction of one."""
    if not step.actor or not incident.standings:
        return
    standing = next((s for s in incident.standings if s.hazard == step.hazard), None)
    standing = standing or incident.standings[0]
    event = CaseEvent(
        case=_prefix(incident, standing) + step.actor,
        model=levels_model(incident.document, standing.hazard, step.actor),
        declared=_level(standing),
        incident=incident.id,
        actor=step.actor,
        time=mark.at,
    )
    if mark.state == "done" and (standing.level or standing.phase != "response"):
        _publish(write, [replace(event, activity=step.id)])
    elif was and was.state == "done":
        # Its case may be another than today's, if the hazards have changed since.
        own = events.c.case.endswith(f"/{step.actor}", autoescape=True)
        for tick in _kept(_events(write.db, events.c.incident == incident.id, own)):
            if (tick.activity, tick.time) == (step.id, was.at):
                declared = _level(standing) if tick.case == event.case else tick.declared
                undo = replace(tick, activity="", retracts=tick.sequence, declared=declared)
                _publish(write, [replace(undo, time=mark.at)])
                return


def declared(write: Write, incident: Incident) -> None:
    """Tell each case of the hazard that was declared last which level it should now work to."""
    standing = incident.standings[0]
    own = events.c.case.startswith(_prefix(incident, standing), autoescape=True)
    firsts = _events(write.db, events.c.incident == incident.id, events.c.sequence == 1, own)
    level = _level(standing)
    _publish(write, [replace(e, activity="", declared=level, time=write.at) for e in firsts])


def closed(write: Write, incident: Incident) -> None:
    """Give a real incident's cases to the recognizer to learn from."""
    if incident.drill:
        return
    ladders = documents.get(write.db, incident.document).ladders
    cases = []
    for case, group in groupby(
        _events(write.db, events.c.incident == incident.id), lambda event: event.case
    ):
        kept = _kept(group)
        hazard = case.split("/")[1] or None if case.startswith(f"{incident.id}/") else ""
        reached = {d.level for d in incident.situation.declarations if d.hazard == hazard}
        rungs = [lv for one in ladders if one.hazard in (hazard, None) for lv in one.levels]
        if kept and (levels := [level for level in rungs if level in reached]):
            cases.append((case, kept[0].model, levels[-1], [event.activity for event in kept]))
    if cases:
        # The recognizer knows a repeat by this id.
        log = Outgoing("logs", packing.pack_log(incident.id, cases), f"log-{incident.id}")
        outbox.send(write, [log])


def resume(write: Write) -> None:
    """Send again what the recognizer may not have answered when a backup was taken."""
    answers, last = goals.answers, write.db.scalar(sa.select(sa.func.max(audit.entries.c.at)))
    unanswered = (
        sa.select(events.c.case)
        .outerjoin(answers, answers.c.case == events.c.case)
        .where(events.c.sequence > sa.func.coalesce(answers.c.sequence, 0))
    )
    for incident in incidents.listed(write.db):
        if incident.closed and incident.closed < last - RESUMED:
            continue
        own = events.c.incident == incident.id, events.c.case.in_(unanswered)
        again = _events(write.db, *own)
        outbox.send(write, [Outgoing("events", packing.pack(e), "", e.case) for e in again])
        if incident.closed:
            closed(write, incident)


def store(write: Write, rows: Sequence[tuple[str, int, str, bytes]]) -> None:
    """Keep events, each a case, a sequence number, an incident and the message; once each."""
    dialect = sqlite if write.db.dialect.name == "sqlite" else postgresql
    named = [dict(zip(events.c.keys(), row, strict=True)) for row in rows]
    write.db.execute(dialect.insert(events).on_conflict_do_nothing(), named)


def packed(db: sa.Connection, *where: sa.ColumnElement[bool]) -> Sequence[bytes]:
    query = sa.select(events.c.data).where(*where).order_by(events.c.case, events.c.sequence)
    return db.scalars(query).all()


def _events(db: sa.Connection, *where: sa.ColumnElement[bool]) -> list[CaseEvent]:
    return [packing.unpack(CaseEvent, data) for data in packed(db, *where)]


def _kept(all_events: Iterable[CaseEvent]) -> list[CaseEvent]:
    """Return the steps that were taken and not retracted."""
    listed = list(all_events)
    undone = {(event.case, event.retracts) for event in listed}
    return [e for e in listed if e.activity and (e.case, e.sequence) not in undone]


def _publish(write: Write, news: Sequence[CaseEvent]) -> None:
    rows = []
    for event in news:
        last = sa.select(sa.func.max(events.c.sequence)).filter_by(case=event.case)
        sequence = (write.db.scalar(last) or 0) + 1
        data = packing.pack(replace(event, sequence=sequence))
        rows.append((event.case, sequence, event.incident, data))
    if rows:
        store(write, rows)
        outbox.send(write, [Outgoing("events", data, "", case) for case, _, _, data in rows])


def _prefix(incident: Incident, standing: Standing) -> str:
    return f"{incident.id}/{standing.hazard or ''}/"


def _level(standing: Standing) -> str:
    return (standing.level or "") if standing.phase == "response" else ""
