"""Uploaded plans, and what the extractor read in them."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from stormplan.errors import BadInput, Conflict, NotFound
from stormplan.model.desk.documents import Document
from stormplan.model.reading import Reading
from stormplan.model.review import Review
from stormplan.model.script import as_written
from stormplan_desk import limits, packing
from stormplan_desk.record import audit, feed, jobs
from stormplan_desk.record.database import Moment, Write, column, metadata, new_id

table = sa.Table(
    "documents",
    metadata,
    column("id", key=True),
    column("name"),
    column("title"),
    column("language"),
    column("size", sa.BigInteger),
    column("version", sa.BigInteger),
    column("approved", sa.BigInteger),
    column("duties", sa.Integer),
    column("unread", sa.Integer),
    column("ladders", sa.LargeBinary),
    column("by"),
    column("at", Moment),
)
files = sa.Table(
    "files",
    metadata,
    column("document", key=True),
    column("data", sa.LargeBinary),
    info={"large": True},
)
_DOCUMENTS = sa.select(table, jobs.table.c.state, jobs.table.c.reason).outerjoin(
    jobs.table, jobs.table.c.target == table.c.id
)


def add(write: Write, name: str, data: bytes | None) -> str:
    """Store a document, and have its file read if it has one."""
    id, name = new_id(), limits.text(name, "the file's name")
    if data == b"":
        raise BadInput(f"{name}: is empty")
    if data and len(data) > limits.FILE_BYTES:
        raise BadInput(f"{name}: is over the limit of {limits.FILE_BYTES >> 20} MB; split it")
    row = {"id": id, "name": name, "size": len(data or b""), "by": write.by, "at": write.at}
    unread = {"title": "", "language": "", "ladders": b"", "duties": 0, "unread": 0}
    write.db.execute(table.insert(), row | unread | {"version": 0, "approved": 0})
    if data:
        write.db.execute(files.insert(), {"document": id, "data": data})
        jobs.queue(write, id, "read", document=id)
    details = {"sha256": data and sha256(data).hexdigest()}
    audit.log(write, "uploaded", name, document=id, details=details)
    feed.announce(write, "document", id, document=id)
    return id


def describe(write: Write, id: str, review: Review, version: int) -> None:
    """Keep what lists show of the latest review, so that they need not open it."""
    reading = review.reading
    update(
        write,
        id,
        version=version,
        title=as_written(reading.title, reading.script).replace("\0", ""),
        language=reading.language,
        ladders=packing.pack_ladders(reading),
        duties=len(review.duties),
        unread=len(review.unread),
    )


def update(write: Write, id: str, **changes: Any) -> None:
    write.db.execute(table.update().filter_by(id=id), changes)
    feed.announce(write, "document", id, document=id)


def get(db: sa.Connection, id: str) -> Document:
    row = db.execute(_DOCUMENTS.where(table.c.id == id)).mappings().first()
    if row is None:
        raise NotFound(f"there is no document {id!r}")
    return _document(row)


def get_read(db: sa.Connection, id: str) -> Document:
    """Return a document that has a review."""
    document = get(db, id)
    if document.state == "failed":
        raise Conflict(f"{document.name} could not be read: {document.reason}")
    if document.state == "reading":
        raise Conflict(f"{document.name} is still being read")
    return document


def listed(db: sa.Connection) -> list[Document]:
    rows = db.execute(_DOCUMENTS.order_by(table.c.at.desc(), table.c.id)).mappings()
    return [_document(row) for row in rows]


def file(db: sa.Connection, id: str) -> tuple[str, bytes]:
    name = get(db, id).name
    if (data := db.scalar(sa.select(files.c.data).filter_by(document=id))) is None:
        raise NotFound(f"{name} came as a review, without its file")
    return name, data


def remove(write: Write, id: str) -> Document:
    """Delete a document and all that is derived from it; the audit log keeps its entries."""
    document = get(write.db, id)
    incidents = metadata.tables["incidents"]
    if name := write.db.scalar(sa.select(incidents.c.name).filter_by(document=id).limit(1)):
        raise Conflict(f"{document.name} stays in the record, since the incident {name} used it")
    for derived in ("files", "readings", "reviews", "plans", "jobs"):
        write.db.execute(metadata.tables[derived].delete().filter_by(document=id))
    write.db.execute(table.delete().filter_by(id=id))
    audit.log(write, "removed", document.name, document=id)
    for topic in ("document", "job"):
        feed.announce(write, topic, id, document=id)
    write.sends = True
    return document


def _document(row: sa.RowMapping) -> Document:
    slim = packing.unpack(Reading, row["ladders"])
    kept = {"ladders": slim.ladders, "scales": slim.scales, "script": slim.script}
    document = Document(**{**row, **kept})
    if not document.version:
        return replace(document, state="failed" if row["state"] == "failed" else "reading")
    state: Any = "approved" if document.approved == document.version else "draft"
    return replace(document, state=state, reason="")
