"""Incidents: opening, closing, and the replanning that every change asks for."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from stormplan.errors import Conflict, NotFound
from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import Incident
from stormplan.model.plan import zone_named
from stormplan.model.situation import Declaration, Situation
from stormplan.model.task import Standing
from stormplan_desk import documents, limits, packing
from stormplan_desk.record import audit, feed, jobs
from stormplan_desk.record.database import Moment, Write, column, matching, metadata, new_id

REFRESH = timedelta(minutes=5)
"""How old a plan may grow before it is made again, for time alone moves and lapses steps."""

table = sa.Table(
    "incidents",
    metadata,
    column("id", key=True),
    column("name"),
    column("drill", sa.Boolean),
    column("document"),
    column("version", sa.BigInteger),
    column("zone"),
    column("revision", sa.BigInteger),
    column("amended", sa.BigInteger),
    column("standings", sa.LargeBinary),
    column("situation", sa.LargeBinary),
    column("by"),
    column("opened", Moment),
    column("closed", Moment, null=True),
)


def start(write: Write, document: str, name: str, drill: bool, zone: str) -> Incident:
    plan, name = documents.get_read(write.db, document), limits.text(name, "the incident's name")
    zone = zone.strip() or "UTC"
    zone_named(zone)
    if not plan.approved:
        raise Conflict(f"{plan.name} is not approved yet; review and approve it first")
    for other in listed(write.db, only_open=True):
        if (other.name.casefold(), other.drill) == (name.casefold(), drill):
            raise Conflict(f"{other.by} has opened {other.name} already, as incident {other.id}")
    id = new_id()
    row = {"id": id, "name": name, "drill": drill, "zone": zone, "by": write.by, "opened": write.at}
    blank = {"revision": 0, "amended": 0, "standings": b"", "situation": b"", "closed": None}
    write.db.execute(table.insert(), row | blank | {"document": plan.id, "version": plan.approved})
    whole = {}
    if not plan.ladders:
        # With no level to declare, the opening is what puts the plan in force.
        whole["situation"] = packing.pack(Situation(declarations=(Declaration(at=write.at),)))
        whole["standings"] = packing.pack_standings([Standing(since=write.at)])
    incident = revise(write, get(write.db, id), **whole)
    audit.log(write, "opened", name, incident=incident, details={"version": plan.approved})
    return incident


def close(write: Write, id: str, seen: int, note: str) -> Incident:
    incident = get_open(write.db, id, seen)
    if amended(write.db, id) > seen:
        raise Conflict(f"{incident.name} has changed since revision {seen}; read it, then close it")
    for standing in incident.standings:
        if standing.level and standing.phase == "response" and not incident.drill:
            raise Conflict(f"level {standing.level} is still in force; end the response first")
    write.db.execute(table.update().filter_by(id=id), {"closed": write.at})
    audit.log(write, "closed", incident.name, incident=incident, note=limits.note(note))
    feed.announce(write, "incident", id, document=incident.document, incident=id)
    return replace(incident, closed=write.at)


def adopt(write: Write, document: Document) -> None:
    """Move a document's open incidents to its newly approved version."""
    for incident in listed(write.db, only_open=True, document=document.id):
        revise(write, incident, version=document.approved)
        details = {"version": document.approved, "was": incident.version}
        audit.log(write, "adopted", document.name, incident=incident, details=details)


def revise(write: Write, incident: Incident, **changes: Any) -> Incident:
    """Record a change to which duties are in force, which makes any plan in the making stale."""
    revision = incident.revision + 1
    changes |= {"revision": revision, "amended": revision}
    write.db.execute(table.update().filter_by(id=incident.id), changes)
    feed.announce(write, "incident", incident.id, document=incident.document, incident=incident.id)
    revised = get(write.db, incident.id)
    replan(write, revised)
    return revised


def advance(write: Write, incident: Incident) -> Incident:
    """Count a mark. A plan in the making may finish, or a run of ticks would allow none."""
    advanced = replace(incident, revision=incident.revision + 1)
    write.db.execute(table.update().filter_by(id=incident.id), {"revision": advanced.revision})
    if (job := jobs.find(write.db, target=incident.id)) is None or job.ended:
        replan(write, advanced)
    return advanced


def catch_up(write: Write, id: str, revision: int) -> None:
    """Replan if the incident has moved on from the revision of the job that just ended."""
    if (incident := get(write.db, id)).revision > revision:
        replan(write, incident)


def refresh(write: Write) -> None:
    for incident in listed(write.db, only_open=True):
        job = jobs.find(write.db, target=incident.id)
        if job and job.state == "done" and job.since < write.at - REFRESH:
            replan(write, incident)


def replan(write: Write, incident: Incident) -> None:
    about = {"document": incident.document, "incident": incident.id, "revision": incident.revision}
    jobs.queue(write, incident.id, "replan", **about)


def get(db: sa.Connection, id: str) -> Incident:
    if (row := db.execute(table.select().filter_by(id=id)).mappings().first()) is None:
        raise NotFound(f"there is no incident {id!r}")
    return _incident(row)


def get_open(db: sa.Connection, id: str, seen: int = 0) -> Incident:
    """Return an incident that can be written to by someone who last read revision `seen`."""
    incident = get(db, id)
    if incident.closed:
        raise Conflict(f"{incident.name} was closed at {limits.shown(incident.closed)}")
    if seen > incident.revision:
        raise Conflict(f"{incident.name} is at revision {incident.revision}, not {seen}; read it")
    return incident


def amended(db: sa.Connection, id: str) -> int:
    """Return the last revision that was more than a mark."""
    return db.scalar(sa.select(table.c.amended).filter_by(id=id)) or 0


def listed(db: sa.Connection, *, only_open: bool = False, document: str = "") -> list[Incident]:
    query = matching(table, document=document).order_by(table.c.opened.desc(), table.c.id)
    if only_open:
        query = query.filter_by(closed=None)
    return [_incident(row) for row in db.execute(query).mappings()]


def _incident(row: sa.RowMapping) -> Incident:
    values = dict(row)
    del values["amended"]
    values["standings"] = packing.standings(row["standings"])
    values["situation"] = packing.unpack(Situation, row["situation"])
    return Incident(**values)
