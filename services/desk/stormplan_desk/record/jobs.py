"""Work asked of other services. A job's row is also its place in the outbox.

A target (a document, one of its levels, an incident) has one row. A new job for it takes the
row over under a new id, which makes whatever answers the old id stale.
"""

from dataclasses import asdict, fields, replace
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from stormplan import trace
from stormplan.errors import Conflict, NotFound
from stormplan.model.desk.record import Job
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Moment, Write, column, matching, metadata, new_id

PATIENCE = timedelta(minutes=10)

table = sa.Table(
    "jobs",
    metadata,
    column("target", key=True),
    column("id"),
    column("kind"),
    column("document"),
    column("incident"),
    column("hazard", null=True),
    column("level", null=True),
    column("revision", sa.BigInteger),
    column("state"),
    column("service"),
    column("reason"),
    column("since", Moment),
    column("number", sa.BigInteger),
    column("trace"),
    sa.Index("jobs_id", "id", unique=True),
    sa.Index("jobs_number", "number"),
    sa.Index("jobs_state", "state"),
)
_JOBS = sa.select(*(table.c[field.name] for field in fields(Job))).order_by(table.c.number)


def queue(write: Write, target: str, kind: str, **about: Any) -> Job:
    """Ask for work, in place of any earlier job for `target`; `about` are fields of `Job`."""
    job = Job(id=new_id(), kind=kind, since=write.at, **about)
    number = write.next(table.c.number)
    write.put(table, target=target, number=number, trace=trace.current.get(), **asdict(job))
    _announce(write, job)
    return job


def move(write: Write, job: Job, **changes: Any) -> None:
    changes = {"reason": "", "since": write.at} | changes
    write.db.execute(table.update().filter_by(id=job.id), changes)
    _announce(write, job)


def fail(write: Write, job: Job, service: str, reason: str) -> None:
    move(write, job, state="failed", service=service, reason=reason)
    details = {"job": job.id, "service": service, "incident": job.incident, "level": job.level}
    audit.log(write, "failed", job.kind, document=job.document, note=reason, details=details)


def _announce(write: Write, job: Job) -> None:
    feed.announce(write, "job", job.id, document=job.document, incident=job.incident)
    write.sends = True


def find(db: sa.Connection, **key: str) -> Job | None:
    """Return the job with this `id`, or for this `target`."""
    return next(iter(_jobs(db, _JOBS.filter_by(**key))), None)


def awaited(db: sa.Connection, id: str) -> Job | None:
    """Return the job if its result is still wanted, as a failed one's is."""
    job = find(db, id=id)
    return job if job and job.state != "done" else None


def listed(db: sa.Connection, *, unfinished: bool = False, **about: str) -> list[Job]:
    query = matching(table, **about).with_only_columns(*_JOBS.selected_columns)
    if unfinished:
        query = query.where(table.c.state != "done")
    return _jobs(db, query.order_by(table.c.number))


def pressing(db: sa.Connection) -> bool:
    return any(job.pressing for job in listed(db, unfinished=True))


def next_to_send(db: sa.Connection) -> tuple[Job, str] | None:
    """Return the most pressing queued job, and its trace.

    An approval's levels go one at a time, so that a replanning never queues behind them all.
    """
    query = _JOBS.filter_by(state="queued").order_by(None)
    if db.execute(_JOBS.filter_by(state="running", kind="level")).first():
        query = query.where(table.c.kind != "level")
    rank = sa.case({"replan": 0, "level": 2}, value=table.c.kind, else_=1)
    for job in _jobs(db, query.order_by(rank, table.c.number).limit(1)):
        return job, db.scalar(sa.select(table.c.trace).filter_by(id=job.id)) or ""
    return None


def retry(write: Write, id: str) -> Job:
    if (job := find(write.db, id=id)) is None:
        raise NotFound(f"there is no job {id!r}; a newer one may have taken its place")
    if job.state == "done":
        raise Conflict(f"job {id} is done")
    audit.log(write, "retried", job.kind, document=job.document, details={"job": id})
    return renew(write, job)


def renew(write: Write, job: Job) -> Job:
    """Queue a job again under a new id, which the bus cannot take for a repeat."""
    changes: dict[str, Any] = {"id": new_id(), "state": "queued", "service": "", "reason": ""}
    move(write, job, **changes)
    return replace(job, since=write.at, **changes)


def unanswered(write: Write) -> list[Job]:
    query = _JOBS.filter_by(state="running").where(table.c.since < write.at - PATIENCE)
    return _jobs(write.db, query)


def tally(db: sa.Connection) -> dict[str, int]:
    query = sa.select(table.c.state, sa.func.count()).group_by(table.c.state)
    return {state: count for state, count in db.execute(query)}  # noqa: C416


def _jobs(db: sa.Connection, query: sa.Executable) -> list[Job]:
    return [Job(**row) for row in db.execute(query).mappings()]
