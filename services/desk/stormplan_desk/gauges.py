"""The clone that advises on each gauge's readings, and its newest advice."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

import sqlalchemy as sa

from stormplan.errors import Conflict, NotFound
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Moment, Write, column, metadata

CLOCK_SLACK = timedelta(days=1)

gauges = sa.Table(
    "gauges",
    metadata,
    column("gauge", key=True),
    column("model", sa.LargeBinary),
    column("at", Moment, null=True),
    column("advice", sa.LargeBinary, null=True),
    column("history", sa.LargeBinary, null=True),
)


def save(write: Write, gauge: str, model: bytes) -> None:
    """Give a gauge a clone, or none; the last clone's advice goes with it."""
    if model:
        write.put(gauges, gauge=gauge, model=model, at=None, advice=None)
    elif not write.db.execute(gauges.delete().filter_by(gauge=gauge)).rowcount:
        raise NotFound(f'the gauge "{gauge}" has no clone')
    audit.log(write, "deploy clone" if model else "stop clone", gauge)
    feed.announce(write, "gauges", gauge)


def store(write: Write, news: Iterable[tuple[str, datetime, bytes]]) -> None:
    """Keep the advice for each gauge's newest reading.

    One dated in the future gives way to the next, or a wrong clock would freeze the advice.
    """
    future, newest = write.at + CLOCK_SLACK, dict[str, tuple[datetime, bytes]]()
    for gauge, at, advice in news:
        if gauge not in newest or not at < newest[gauge][0] <= future:
            newest[gauge] = at, advice
    for gauge, (at, advice) in newest.items():
        older = sa.or_(gauges.c.at.is_(None), gauges.c.at <= at, gauges.c.at > future)
        update = gauges.update().filter_by(gauge=gauge).where(older).values(at=at, advice=advice)
        if write.db.execute(update).rowcount:
            feed.announce(write, "gauges", gauge)


def remember(write: Write, gauge: str, was: bytes, history: bytes) -> None:
    """Replace a gauge's history, unless the gauge has lost its clone."""
    row = write.db.execute(sa.select(gauges.c.history).filter_by(gauge=gauge)).first()
    if row and (row.history or b"") not in (was, history):
        raise Conflict(f'the history of the gauge "{gauge}" has changed; read it again')
    write.db.execute(gauges.update().filter_by(gauge=gauge), {"history": history})


def listed(db: sa.Connection, names: Collection[str], models: bool) -> Sequence[sa.RowMapping]:
    wanted = ("gauge", "advice", "model", "history") if models else ("gauge", "advice")
    query = sa.select(*gauges.c[wanted]).order_by(gauges.c.gauge)
    return db.execute(query.where(gauges.c.gauge.in_(names)) if names else query).mappings().all()
