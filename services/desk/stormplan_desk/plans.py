"""What the compiler and the planner gave: for each incident, and each level of a document."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import sqlalchemy as sa

from stormplan.errors import BadInput, Conflict
from stormplan.model.desk.documents import Document
from stormplan.model.desk.incidents import Incident
from stormplan.model.desk.record import Job
from stormplan.model.plan import Plan
from stormplan.model.task import Task
from stormplan_desk import incidents, packing
from stormplan_desk.checklist import Checklist
from stormplan_desk.record import feed, jobs
from stormplan_desk.record.database import Write, column, metadata

table = sa.Table(
    "plans",
    metadata,
    column("target", key=True),
    column("document"),
    column("revision", sa.BigInteger),
    column("actors", sa.JSON),
    column("plan", sa.LargeBinary),
    column("task", sa.LargeBinary),
    info={"large": True},
)
# An incident's latest task, which is ahead of its plan while the planner is at work or down.
checklists = sa.Table(
    "checklists",
    metadata,
    column("incident", key=True),
    column("revision", sa.BigInteger),
    column("amended", sa.BigInteger),
    column("task", sa.LargeBinary),
    info={"large": True},
)


def target(document: str, hazard: str | None, level: str | None) -> str:
    return f"{document}/{hazard or ''}/{level or ''}"


def levels(document: Document) -> list[tuple[str | None, str | None]]:
    """Return each hazard and level that an approval plans, the typhoon's first."""
    ladders = sorted(document.ladders, key=lambda ladder: ladder.hazard != "typhoon")
    return [(one.hazard, level) for one in ladders for level in one.levels] or [(None, None)]


def plan_levels(write: Write, document: Document) -> None:
    for hazard, level in levels(document):
        about = {"document": document.id, "hazard": hazard, "level": level}
        name = target(document.id, hazard, level)
        jobs.queue(write, name, "level", revision=document.approved, **about)


def find_level(document: Document, hazard: str | None, level: str | None) -> str:
    """Return the target of a level, given in the document's spelling."""
    if not document.approved:
        raise Conflict(f"{document.name} is not approved yet, so no level has been planned")
    for own_hazard, own in levels(document):
        same = (own or "").casefold() == (level or "").casefold()
        if same and (not hazard or own_hazard in (None, hazard)):
            return target(document.id, own_hazard, own)
    choices = ", ".join(" ".join(filter(None, pair)) or "none" for pair in levels(document))
    raise BadInput(f"name one of the levels of {document.name}: {choices}")


def store_checklist(write: Write, incident: Incident, revision: int, task: bytes) -> None:
    """Keep a task that reflects every amendment so far, and the marks up to `revision`."""
    id = incident.id
    amended = incidents.amended(write.db, id)
    write.put(checklists, incident=id, revision=revision, amended=amended, task=task)
    feed.announce(write, "board", id, document=incident.document, incident=id)


def store(
    write: Write, job: Job, revision: int, task: bytes, plan: bytes, actors: Iterable[str]
) -> None:
    name = job.incident or target(job.document, job.hazard, job.level)
    row = {"document": job.document, "revision": revision, "task": task, "plan": plan}
    write.put(table, target=name, actors=sorted(set(actors) - {""}), **row)


def packed(db: sa.Connection, name: str) -> tuple[int, bytes, bytes]:
    """Return a target's revision, task and plan; never those of a withdrawn approval."""
    query = sa.select(*table.c["revision", "task", "plan"]).filter_by(target=name)
    row, job = db.execute(query).first(), jobs.find(db, target=name)
    if row is None or (job and job.kind == "level" and job.revision != row.revision):
        raise Conflict(_why_none(job))
    return row.revision, row.task, row.plan


def previous(db: sa.Connection, incident: str) -> bytes | None:
    plan: bytes | None = db.scalar(sa.select(table.c.plan).filter_by(target=incident))
    return plan


def actors(db: sa.Connection) -> list[str]:
    return sorted({actor for names in db.scalars(sa.select(table.c.actors)) for actor in names})


def is_stale(db: sa.Connection, incident: str) -> bool:
    """Whether the checklist is from before the last declaration, fact or approval."""
    covered = db.scalar(sa.select(checklists.c.amended).filter_by(incident=incident))
    return covered != incidents.amended(db, incident)


def checklist(db: sa.Connection, incident: str) -> Checklist:
    """Return an incident's checklist, which is empty until its first task has come."""
    row = db.execute(checklists.select().filter_by(incident=incident)).first()
    task, revision = (row.task, row.revision) if row else (b"", 0)
    stored, slot = _Stored(task, revision, previous(db, incident)), _slot(incident)
    was, known = slot[0]
    if known is None or stored != was:
        unpacked = known.task if known and was.task == task else packing.unpack(Task, task)
        plan = packing.unpack(Plan, stored.plan) if stored.plan else None
        known = Checklist(unpacked, revision, plan)
        slot[0] = stored, known
    return known


class _Stored(NamedTuple):
    task: bytes = b""
    revision: int = 0
    plan: bytes | None = None


@lru_cache(maxsize=8)
def _slot(incident: str) -> list[tuple[_Stored, Checklist | None]]:
    """Hold the checklist last unpacked, with its bytes: another process may write new ones."""
    return [(_Stored(), None)]


def _why_none(job: Job | None) -> str:
    if job and job.state == "failed":
        return f"no plan was made: the {job.service} said: {job.reason}"
    return "the plan is still being made; ask again when its job is done"
