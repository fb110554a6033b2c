"""A document's reviews: its reading once, and the corrections of every version."""

from dataclasses import replace

import sqlalchemy as sa

from stormplan.errors import BadInput, Conflict, NotFound
from stormplan.model.desk.documents import Document, ReviewVersion
from stormplan.model.reading import Reading
from stormplan.model.review import Review
from stormplan_desk import documents, limits, merging, packing
from stormplan_desk.record import audit
from stormplan_desk.record.database import Moment, Write, column, metadata

readings = sa.Table(
    "readings",
    metadata,
    column("document", key=True),
    column("data", sa.LargeBinary),
    info={"large": True},
)
table = sa.Table(
    "reviews",
    metadata,
    column("document", key=True),
    column("version", sa.BigInteger, key=True),
    column("by"),
    column("at", Moment),
    column("note"),
    column("corrections", sa.LargeBinary),
    info={"large": True},
)
_VERSIONS = sa.select(*table.c["document", "version", "by", "at", "note"])


def start(write: Write, document: str, review: Review) -> None:
    """Store a reading, with any corrections that came with it, as version 1."""
    _check(review)
    data = packing.pack(review.reading)
    write.db.execute(readings.insert(), {"document": document, "data": data})
    _append(write, document, 1, review, "")
    models = ", ".join(sorted({duty.model for duty in review.reading.duties}))
    details = {"duties": len(review.duties), "unread": len(review.unread), "model": models}
    name = documents.get(write.db, document).name
    audit.log(write, "read", name, document=document, details=details)


def packed(db: sa.Connection, document: str, version: int) -> tuple[bytes, bytes]:
    """Return the serialized reading, and the serialized review without it."""
    query = sa.select(readings.c.data, table.c.corrections).where(
        readings.c.document == document, table.c.document == document, table.c.version == version
    )
    if (row := db.execute(query.join_from(readings, table, sa.true())).first()) is None:
        raise NotFound(f"{documents.get_read(db, document).name} has no version {version}")
    return row.data, row.corrections


def get(db: sa.Connection, document: str, version: int) -> Review:
    reading, corrections = packed(db, document, version)
    return replace(packing.unpack(Review, corrections), reading=packing.reading(reading))


def versions(db: sa.Connection, document: str, first: int = 1) -> list[ReviewVersion]:
    query = _VERSIONS.filter_by(document=document).where(table.c.version >= first)
    return [ReviewVersion(**row) for row in db.execute(query.order_by("version")).mappings()]


def save(write: Write, id: str, version: int, mine: Review, note: str) -> ReviewVersion:
    """Save what `mine` changed since `version`, unless someone has changed the same thing."""
    document, note = documents.get_read(write.db, id), limits.note(note)
    base, theirs = get(write.db, id, version), get(write.db, id, document.version)
    ids = [[duty.id for duty in review.reading.duties] for review in (mine, base)]
    if mine.reading != Reading() and ids[0] != ids[1]:
        raise BadInput(f"this review is of another document or edition than {document.name}")
    if clashes := merging.clashes(base, mine, theirs):
        raise Conflict(
            f"{_editors(write.db, id, version)} changed {_some(clashes)} after version {version}; "
            f"nothing was saved: make your change again on version {document.version}"
        )
    merged = merging.merge(base, mine, theirs)
    if not (changed := merging.changed(theirs, merged)):
        return versions(write.db, id, document.version)[0]
    _check(merged)
    saved = _append(write, id, document.version + 1, merged, note)
    details = {"version": saved.version, "changed": _some(changed, 50)}
    audit.log(write, "corrected", document.name, document=id, note=note, details=details)
    return saved


def approve(write: Write, id: str, version: int, note: str) -> Document | None:
    """Approve the latest version, and return the document unless it was approved already."""
    document = documents.get_read(write.db, id)
    if not 0 < version <= document.version:
        raise BadInput(f"name the version to approve; the latest is {document.version}")
    if version != document.version:
        raise Conflict(
            f"{_editors(write.db, id, version)} changed {document.name} after version {version}; "
            f"read version {document.version}, and approve that"
        )
    if not document.duties:
        raise Conflict(f"{document.name} has no duties to approve; add them in its review")
    if document.approved == version:
        return None
    documents.update(write, id, approved=version)
    note, details = limits.note(note), {"version": version}
    audit.log(write, "approved", document.name, document=id, note=note, details=details)
    return documents.get(write.db, id)


def _append(write: Write, id: str, version: int, review: Review, note: str) -> ReviewVersion:
    row = {"document": id, "version": version, "by": write.by, "at": write.at, "note": note}
    corrections = packing.pack(replace(review, reading=Reading()))
    write.db.execute(table.insert(), row | {"corrections": corrections})
    documents.describe(write, id, review, version)
    return ReviewVersion(document=id, version=version, by=write.by, at=write.at, note=note)


def _check(review: Review) -> None:
    for duty in review.edited:
        limits.text(duty.id, "a duty's id")
        limits.text(duty.action, f"the action of duty {duty.id}", limits.NOTE)
    known = {duty.id for duty in (*review.reading.duties, *review.edited)}
    named = [*review.deleted, *(detail.duty for detail in review.details)]
    named += [id for order in review.orders for id in (order.before, order.after)]
    if unknown := [id for id in named if id not in known]:
        raise BadInput(f"the review names duties that it does not have: {_some(unknown)}")


def _editors(db: sa.Connection, id: str, version: int) -> str:
    return " and ".join(dict.fromkeys(later.by for later in versions(db, id, version + 1)))


def _some(things: list[str], most: int = 3) -> str:
    more = f" and {len(things) - most} more" if len(things) > most else ""
    return ", ".join(thing[:80] for thing in things[:most]) + more
