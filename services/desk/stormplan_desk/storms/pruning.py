"""Dropping the storms and alerts of past seasons, unless an incident's map shows them."""

from datetime import timedelta

import sqlalchemy as sa

from stormplan_desk import incidents
from stormplan_desk.record.database import Write
from stormplan_desk.storms import alerts, following, tracks

KEPT = timedelta(days=90)


def prune(write: Write) -> None:
    before, db = write.at - KEPT, write.db
    storm, alert, withdrawal = tracks.table.c, alerts.table.c, alerts.withdrawals.c
    old_storms = tracks.table.delete().where(storm.until < before, storm.received < before)
    old_storms = old_storms.where(storm.key.not_in(sa.select(following.table.c.storm)))
    old_alerts = alerts.table.delete().where(alert.until < before, alert.stored < before)
    incident = incidents.table.c
    closed = sa.func.coalesce(incident.closed, write.at)
    during = sa.exists().where(incident.opened <= alert.until, alert.sent <= closed)
    db.execute(old_alerts.where(~during))
    # An incident that follows no storm shows the one of its name that is active at its close.
    shown = {following.namesake(db, one, one.closed) for one in incidents.listed(db) if one.closed}
    db.execute(old_storms.where(storm.key.not_in(shown)))
    unused = withdrawal.stored < before, withdrawal.key.not_in(sa.select(alert.key))
    db.execute(alerts.withdrawals.delete().where(*unused))
