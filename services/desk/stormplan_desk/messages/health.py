"""The feeds' health, as the ingest service last told it. Its silence is an alarm too."""

from dataclasses import replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from stormplan.model.messages import REPORT_SECONDS, FeedReport
from stormplan_desk import limits, packing
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Write, column, metadata

SILENCE = timedelta(seconds=3 * REPORT_SECONDS)

table = sa.Table(
    "feeds",
    metadata,
    column("service", key=True),
    column("report", sa.LargeBinary),
    info={"passing": True},
)


def last(db: sa.Connection) -> FeedReport | None:
    data = db.scalar(sa.select(table.c.report))
    return None if data is None else packing.unpack(FeedReport, data)


def current(db: sa.Connection, now: datetime) -> FeedReport:
    report = last(db) or FeedReport(at=now)
    if now - report.at <= SILENCE:
        return report
    error = f"the ingest service has not reported since {limits.shown(report.at)}"
    down = [replace(one, state="down", since=report.at, error=error) for one in report.feeds]
    return replace(report, feeds=tuple(down))


def store(write: Write, report: FeedReport) -> None:
    """Keep the newest report, and log each alarm, its end, and each gap."""
    was = last(write.db) or FeedReport(at=report.at)
    if report.at < was.at:
        return
    write.put(table, service="ingest", report=packing.pack(report))
    before = {one.name: one for one in was.feeds}
    for one in report.feeds:
        old = before.get(one.name) or replace(one, state="starting", gap="")
        if one.state != old.state and (one.alarm or old.alarm):
            audit.log(write, "alarm" if one.alarm else "recovered", f"feed {one.name}: {one.state}")
        if one.gap and one.gap != old.gap:
            audit.log(write, "missed", f"feed {one.name}: {one.gap}")
    if report.feeds != was.feeds:
        feed.announce(write, "feeds")
