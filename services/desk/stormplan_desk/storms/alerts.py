"""Official alerts, and the updates and cancellations that withdraw them, in any order."""

import json
from datetime import datetime
from hashlib import blake2b

import sqlalchemy as sa

from stormplan.model.alerts import Alert, StandingAlert
from stormplan.model.geography.shapes import standing
from stormplan.model.storms import Site
from stormplan_desk import limits, packing
from stormplan_desk.record.database import Moment, Write, column, metadata, now

PAST = 1000
"""How many are listed when those that have ended are asked for too."""

table = sa.Table(
    "alerts",
    metadata,
    column("key", key=True),
    column("real", sa.Boolean),
    column("sent", Moment),
    column("until", Moment),
    column("source"),
    column("stored", Moment),
    column("data", sa.LargeBinary),
    sa.Index("alerts_until", "until"),
)
withdrawals = sa.Table(
    "withdrawals",
    metadata,
    column("key", key=True),
    column("msg_type"),
    column("sent", Moment),
    column("stored", Moment),
)


def _key(alert: Alert, sender: str, identifier: str) -> str:
    """A test can neither overwrite nor withdraw a real alert, even under the same name."""
    return blake2b(
        json.dumps([alert.real, sender, identifier]).encode(), digest_size=16
    ).hexdigest()


def store(write: Write, alert: Alert, source: str) -> None:
    key = _key(alert, alert.sender, alert.identifier)
    known = write.db.scalar(sa.select(table.c.sent).filter_by(key=key))
    if known is None or alert.sent >= known:
        row = {"real": alert.real, "sent": alert.sent, "until": alert.until, "source": source}
        write.put(table, key=key, **row, stored=write.at, data=packing.pack(alert))
    for target in (_key(alert, *named) for named in alert.withdraws):
        was = write.db.scalar(sa.select(withdrawals.c.sent).filter_by(key=target))
        if was is None or alert.sent > was:
            row = {"msg_type": alert.msg_type, "sent": alert.sent, "stored": write.at}
            write.put(withdrawals, key=target, **row)


def listed(
    db: sa.Connection, at: datetime, site: Site | None, *, past: bool = False, tests: bool = False
) -> list[StandingAlert]:
    # An issuer that uses an identifier again starts anew with it.
    withdrawn = (withdrawals.c.key == table.c.key) & (withdrawals.c.sent >= table.c.sent)
    query = sa.select(table.c.data, table.c.source, withdrawals.c.msg_type)
    if at < now() - limits.CLOCK_SKEW:
        # Only a look back leaves later messages out, since an issuer's clock may be ahead.
        withdrawn &= withdrawals.c.sent <= at
        query = query.where(table.c.sent <= at)
    query = query.outerjoin(withdrawals, withdrawn).order_by(table.c.sent.desc(), table.c.key)
    if not tests:
        query = query.where(table.c.real)
    current = table.c.until > at, withdrawals.c.key.is_(None)
    found = [
        standing(packing.unpack(Alert, data), at, [by] if by else [], site, source)
        for data, source, by in db.execute(query.limit(PAST) if past else query.where(*current))
    ]
    return found if past else [one for one in found if one.state in ("live", "pending")]
