"""The answers to writes that bore an idempotency key, so that a repeat changes nothing."""

from datetime import timedelta

import sqlalchemy as sa

from stormplan.errors import BadInput
from stormplan_desk.record.database import Moment, Write, column, metadata

KEPT = timedelta(days=7)

answers = sa.Table(
    "answers",
    metadata,
    column("by", key=True),
    column("key", key=True),
    column("request", sa.LargeBinary),
    column("response", sa.LargeBinary),
    column("at", Moment),
    sa.Index("answers_at", "at"),
)


def find(db: sa.Connection, by: str, key: str, digest: bytes) -> bytes | None:
    row = db.execute(answers.select().filter_by(by=by, key=key)).first()
    if row and row.request != digest:
        raise BadInput(f"the idempotency key {key!r} was used for another request; use a new one")
    return row.response if row else None


def keep(write: Write, key: str, digest: bytes, response: bytes) -> None:
    row = {"by": write.by, "key": key, "request": digest, "response": response, "at": write.at}
    write.db.execute(answers.insert(), row)


def prune(write: Write) -> None:
    write.db.execute(answers.delete().where(answers.c.at < write.at - KEPT))
