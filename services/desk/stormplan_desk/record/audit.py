"""The log of who did what. The database itself refuses to change or delete an entry."""

from collections.abc import Mapping
from datetime import datetime

import sqlalchemy as sa

from stormplan.model.desk.incidents import Incident
from stormplan.model.desk.record import AuditEntry
from stormplan_desk.record.database import Moment, Write, column, matching, metadata

PAGE = 5000

entries = sa.Table(
    "audit",
    metadata,
    column("number", sa.BigInteger, key=True),
    column("at", Moment),
    column("by"),
    column("act"),
    column("document"),
    column("incident"),
    column("drill", sa.Boolean),
    column("subject"),
    column("actor"),
    column("note"),
    column("details", sa.JSON),
    sa.Index("audit_incident", "incident", "number"),
)


def log(
    write: Write,
    act: str,
    subject: str,
    *,
    document: str = "",
    incident: Incident | None = None,
    actor: str | None = None,
    note: str = "",
    details: Mapping[str, object] | None = None,
) -> None:
    """Append an entry. It stays for good, so it must hold no text that may have to be erased."""
    row = {
        "number": write.next(entries.c.number),
        "at": write.at,
        "by": write.by,
        "act": act,
        "document": incident.document if incident else document,
        "incident": incident.id if incident else "",
        "drill": bool(incident and incident.drill),
        "subject": subject,
        "actor": actor or "",
        "note": note,
        "details": {
            name: value.isoformat() if isinstance(value, datetime) else str(value)
            for name, value in (details or {}).items()
            if value not in (None, "")
        },
    }
    write.db.execute(entries.insert(), row)


def page(
    db: sa.Connection, after: int, before: int | None, limit: int, **about: str
) -> list[AuditEntry]:
    number = entries.c.number
    query = matching(entries, **about).where(number > after)
    query = query.limit(limit if 0 < limit < PAGE else PAGE)
    if before is None:
        return _entries(db, query.order_by(number))
    return _entries(db, query.where(number < before).order_by(number.desc()))


def since(db: sa.Connection, incident: Incident, start: datetime) -> list[AuditEntry]:
    query = matching(entries, incident=incident.id).where(entries.c.at >= start)
    return _entries(db, query.order_by(entries.c.number))


def _entries(db: sa.Connection, query: sa.Executable) -> list[AuditEntry]:
    return [AuditEntry(**row) for row in db.execute(query).mappings()]
