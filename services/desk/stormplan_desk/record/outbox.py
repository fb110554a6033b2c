"""Messages that are sent if, and only if, the transaction that made them commits."""

from collections.abc import Sequence

import sqlalchemy as sa

from stormplan import trace
from stormplan.bus import Bus, Outgoing
from stormplan_desk.record.database import Database, Write, column, metadata, new_id

BATCH = 500

messages = sa.Table(
    "outbox",
    metadata,
    column("number", sa.BigInteger, key=True),
    column("id"),
    column("subject"),
    column("key"),
    column("trace"),
    column("payload", sa.LargeBinary),
)


def send(write: Write, subject: str, payloads: Sequence[tuple[str, bytes]]) -> None:
    """Leave serialized messages, each with its partition key, for the relay."""
    common = {"subject": subject, "trace": trace.current.get()}
    rows = [
        common | {"number": number, "id": new_id() + new_id(), "key": key, "payload": payload}
        for number, (key, payload) in enumerate(payloads, write.next(messages.c.number))
    ]
    if rows:
        write.db.execute(messages.insert(), rows)
        write.sends = True


def relay(record: Database, bus: Bus) -> bool:
    """Publish the oldest messages, and return whether there were any."""
    with record.read() as db:
        rows = db.execute(messages.select().order_by(messages.c.number).limit(BATCH)).all()
    if not rows:
        return False
    bus.publish([Outgoing(row.subject, row.payload, row.id, row.key, row.trace) for row in rows])
    with record.write("desk") as write:
        # By id: another replica may have emptied the table, and the numbers begun again.
        write.db.execute(messages.delete().where(messages.c.id.in_([row.id for row in rows])))
    return True
