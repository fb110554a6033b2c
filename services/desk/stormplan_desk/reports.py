"""Agencies' reports, and what the advisor makes of them."""

from collections.abc import Sequence
from dataclasses import asdict

import sqlalchemy as sa

from stormplan.bus import Outgoing
from stormplan.caller import Caller
from stormplan.model.advice import MAX_CHARACTERS, Exemplar, FiledReport, duties_of
from stormplan_desk import incidents, limits, plans
from stormplan_desk.record import audit, feed, outbox
from stormplan_desk.record.database import Moment, Write, column, matching, metadata, new_id

table = sa.Table(
    "reports",
    metadata,
    column("id", key=True),
    column("incident"),
    column("actor"),
    column("by"),
    column("at", Moment),
    column("text"),
    column("marking", sa.LargeBinary),
    column("failure"),
    column("job", sa.LargeBinary),
    sa.Index("reports_incident", "incident"),
)


def file(
    write: Write, caller: Caller, incident: str, actor: str, text: str
) -> tuple[FiledReport, Exemplar]:
    """Store a report, and return it with the agency's duties as they stand now."""
    current, text = (
        incidents.get(write.db, incident),
        limits.text(text, "the report", MAX_CHARACTERS),
    )
    exemplar = duties_of(plans.checklist(write.db, incident).task, actor)
    caller.require_actor(exemplar.agency)
    report = FiledReport(
        id=new_id(), incident=incident, actor=exemplar.agency, by=write.by, at=write.at, text=text
    )
    write.db.execute(table.insert(), asdict(report) | {"marking": b"", "job": b""})
    audit.log(write, "reported", report.id, incident=current, actor=report.actor)
    feed.announce(write, "reports", report.id, incident=incident)
    return report, exemplar


def ask(write: Write, id: str, job: bytes) -> None:
    """Send a report to the advisor, and keep the request until it is answered."""
    write.put(table, id=id, job=job)
    outbox.send(write, [Outgoing("reports", job, f"report-{id}")])


def resume(write: Write) -> None:
    """Ask again for each marking that has not come, in case the bus has lost the request."""
    query = sa.select(table.c.id, table.c.job).where(table.c.job != b"").order_by(table.c.at)
    for id, job in write.db.execute(query).all():
        ask(write, id, job)


def answer(write: Write, id: str, marking: bytes = b"", failure: str = "") -> None:
    """Keep the first marking of one of the record's reports, or why there is none yet."""
    waiting = table.update().filter_by(id=id, marking=b"").returning(table.c.incident)
    if incident := write.db.scalar(waiting.values(marking=marking, failure=failure, job=b"")):
        feed.announce(write, "reports", id, incident=incident)


def listed(db: sa.Connection, incident: str, actor: str) -> Sequence[sa.RowMapping]:
    incidents.get(db, incident)
    shown = (part for part in table.c if part is not table.c.job)
    query = matching(table, incident=incident, actor=actor).with_only_columns(*shown)
    return db.execute(query.order_by(table.c.at.desc())).mappings().all()
