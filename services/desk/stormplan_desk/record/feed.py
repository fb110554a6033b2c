"""The feed of changes that `Watch` follows."""

import time
from collections.abc import Callable, Iterator

import sqlalchemy as sa

from stormplan.caller import Call
from stormplan.model.desk.record import Notice
from stormplan_desk.record.database import Database, Moment, Write, column, metadata, now

KEPT = 100_000
PAGE = 1000
POLL_SECONDS = 0.25
"""How soon a watcher sees what another process wrote; this one's writes wake it."""
ALIVE_SECONDS = 5.0

notices = sa.Table(
    "feed",
    metadata,
    column("cursor", sa.BigInteger, key=True),
    column("at", Moment),
    column("topic"),
    column("id"),
    column("document"),
    column("incident"),
)


def announce(
    write: Write, topic: str, id: str = "", *, document: str = "", incident: str = ""
) -> None:
    """Tell watchers that something changed. A batch of many things needs only one notice."""
    row = {"topic": topic, "id": id, "document": document, "incident": incident}
    write.db.execute(notices.insert(), row | {"cursor": head(write.db) + 1, "at": write.at})


def head(db: sa.Connection) -> int:
    return db.scalar(sa.select(sa.func.max(notices.c.cursor))) or 0


def restart(write: Write) -> None:
    """Leave a gap after every cursor that was ever given out, so that each watcher resets."""
    cursor = max(head(write.db) + 2, time.time_ns() // 1000)
    write.db.execute(notices.delete())
    write.put(notices, cursor=cursor, at=write.at, topic="reset", id="", document="", incident="")


def prune(write: Write) -> None:
    write.db.execute(notices.delete().where(notices.c.cursor <= head(write.db) - KEPT))


def follow(
    record: Database, cursor: int | None, wanted: Callable[[Notice], bool], call: Call
) -> Iterator[Notice]:
    """Yield the wanted notices after `cursor`, until the call ends."""
    call.on_end(record.signal)
    if cursor is None:
        with record.read() as db:
            cursor = head(db)
    alive = 0.0
    while not call.ended.is_set():
        if time.monotonic() >= alive:
            alive = time.monotonic() + ALIVE_SECONDS
            yield Notice(cursor=cursor, at=now(), topic="alive")
        commits = record.commits
        with record.read() as db:
            page = _after(db, cursor)
        yield from (notice for notice in page if notice.topic == "reset" or wanted(notice))
        if page:
            cursor = page[-1].cursor
        if len(page) < PAGE:
            record.wait(commits, POLL_SECONDS)


def _after(db: sa.Connection, cursor: int) -> list[Notice]:
    query = notices.select().where(notices.c.cursor > cursor).order_by(notices.c.cursor)
    page = [Notice(**row) for row in db.execute(query.limit(PAGE)).mappings()]
    if page[0].cursor == cursor + 1 if page else head(db) == cursor:
        return page
    return [Notice(cursor=head(db), at=now(), topic="reset")]
