"""Each agency's track of each storm, kept up to date from its bulletins."""

from dataclasses import replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from stormplan.errors import NotFound
from stormplan.model.desk.storms import ListedStorm
from stormplan.model.geography.approach import STALE
from stormplan.model.storms import Fix, Site, Storm
from stormplan_desk import packing
from stormplan_desk.record.database import Moment, Write, column, metadata

LISTED = 1000
ANOTHER = timedelta(days=5)
"""After such a gap it is another system, for a disturbance's number is used again in weeks."""

table = sa.Table(
    "storms",
    metadata,
    column("key", key=True),
    column("id"),
    column("name"),
    column("agency"),
    column("until", Moment),
    column("source"),
    column("received", Moment),
    column("latest", sa.LargeBinary),
    column("data", sa.LargeBinary),
    sa.Index("storms_until", "until"),
)
offices = sa.Table(
    "office", metadata, column("id", sa.BigInteger, key=True), column("data", sa.LargeBinary)
)


def store(write: Write, storm: Storm, source: str, received: datetime) -> bool:
    """Join a bulletin with what is known, and return whether that changed."""
    if row := write.db.execute(table.select().filter_by(key=storm.key)).first():
        known = packing.unpack(Storm, row.data)
        storm = joined(known, storm) if received >= row.received else joined(storm, known)
        if storm == known:
            return False
        received, source = max((received, source), (row.received, row.source))
    latest = [storm.fixes[0], *(fix for fix in storm.fixes if fix.kind != "forecast")][-1]
    names = {"key": storm.key, "id": storm.id, "name": storm.name, "agency": storm.agency}
    packed = {"latest": packing.pack(latest), "data": packing.pack(storm)}
    write.put(
        table, **names, **packed, until=storm.fixes[-1].time, source=source, received=received
    )
    return True


def joined(old: Storm, new: Storm) -> Storm:
    """Return the past as last revised, and after it the forecast that was issued last."""
    before, after = ([fix for fix in one.fixes if fix.kind != "forecast"] for one in (old, new))
    if new.issued is None and after:
        # A new copy of a best track may have dropped a fix.
        before = [fix for fix in before if not after[0].time <= fix.time <= after[-1].time]
    past = {fix.time: fix for fix in (*before, *after)}
    latest = old if old.issued and (not new.issued or old.issued > new.issued) else new
    last = max(past, default=None)
    ahead = [f for f in latest.fixes if f.kind == "forecast" and (not last or f.time > last)]
    fixes = [*(past[time] for time in sorted(past)), *ahead]
    gaps = [i for i in range(1, len(fixes)) if fixes[i].time - fixes[i - 1].time > ANOTHER]
    fixes = fixes[max(gaps, default=0) :]
    newer = new if new.fixes[-1].time >= old.fixes[-1].time or latest is new else old
    name = newer.name or new.name or old.name
    return replace(latest, name=name, fixes=tuple(fixes))


def get(db: sa.Connection, key: str) -> Storm:
    if (data := db.scalar(sa.select(table.c.data).filter_by(key=key))) is None:
        raise NotFound(f"there is no storm {key[:60]!r}")
    return packing.unpack(Storm, data)


def listed(db: sa.Connection, at: datetime | None) -> list[ListedStorm]:
    """Return the storms that are active at `at`, or without it the last thousand."""
    query = sa.select(*(part for part in table.c if part.name != "data"))
    if at:
        query = query.where(table.c.until >= at - STALE)
    rows = db.execute(query.order_by(table.c.until.desc(), table.c.key).limit(LISTED)).mappings()
    return [ListedStorm(**{**row, "latest": packing.unpack(Fix, row["latest"])}) for row in rows]


def office(db: sa.Connection) -> Site | None:
    """Return the feeds file's location, as the last bulletin told it."""
    data = db.scalar(sa.select(offices.c.data))
    return packing.unpack(Site, data) if data else None


def move_office(write: Write, site: Site) -> None:
    write.put(offices, id=1, data=packing.pack(site))
