"""Messages that are sent if, and only if, the transaction that made them commits."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from stormplan import trace
from stormplan.bus import Bus, Outgoing
from stormplan_desk.record.database import Database, Write, column, metadata

BATCH = 500


def _queue(name: str) -> sa.Table:
    texts = (column(part) for part in ("id", "subject", "key", "trace"))
    number, payload = column("number", sa.BigInteger, key=True), column("payload", sa.LargeBinary)
    return sa.Table(name, metadata, number, *texts, payload)


messages = _queue("outbox")
backlog = _queue("backlog")
"""What waited on the bus when a backup was taken, until a server has sent it again."""


def send(write: Write, outgoing: Iterable[Outgoing], queue: sa.Table = messages) -> None:
    """Leave messages for the relay; one without an id is given one."""
    current = trace.current.get()
    rows = (
        {"number": number, "id": one.id or uuid4().hex, "subject": one.subject, "key": one.key}
        | {"trace": one.trace or current, "payload": one.payload}
        for number, one in enumerate(outgoing, write.next(queue.c.number))
    )
    while some := list(islice(rows, BATCH)):
        write.db.execute(queue.insert(), some)
        write.sends = True


def waiting(db: sa.Connection, queue: sa.Table) -> Iterator[Outgoing]:
    query = queue.select().order_by(queue.c.number).execution_options(yield_per=BATCH)
    return map(_outgoing, db.execute(query))


def relay(record: Database, bus: Bus, queue: sa.Table = messages) -> bool:
    """Publish the oldest messages, and return whether there were any."""
    with record.read() as db:
        rows = db.execute(queue.select().order_by(queue.c.number).limit(BATCH)).all()
    if not rows:
        return False
    bus.publish([_outgoing(row) for row in rows])
    with record.write("desk") as write:
        # By id too: another replica may have emptied the table, and the numbers begun again.
        sent = queue.c.number <= rows[-1].number, queue.c.id.in_([row.id for row in rows])
        write.db.execute(queue.delete().where(*sent))
    return True


def _outgoing(row: sa.Row[*tuple[Any, ...]]) -> Outgoing:
    return Outgoing(row.subject, row.payload, row.id, row.key, row.trace)
