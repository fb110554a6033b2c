"""What a backup gathers from outside the record: other services' files, and the bus's backlog.

A restore stores them with the record, all or nothing, and the desk then hands them back.
"""

from collections.abc import Iterator

import sqlalchemy as sa

from stormplan.bus import Bus
from stormplan.client import Client
from stormplan.errors import MissingExtra, Unavailable
from stormplan.model.deployment import Parcel
from stormplan_desk.record import outbox
from stormplan_desk.record.database import Database, Write, column, metadata

KEEPERS = {"gateway": "the tokens", "ingest": "the sources' settings, key and ledger"}
SUBJECTS = (
    *("erasures", "messages", "informative", "triaged"),
    *("bulletins", "tracks", "alerts", "telemetry", "advice"),
    *("events", "logs", "goals", "dead"),
)
"""Each stands before those that it leads to, and the record is read last. So work that moves on
during a backup is found further down. Jobs and reports are left out: the record has those."""

parcels = sa.Table(
    "parcels",
    metadata,
    column("number", sa.BigInteger, key=True),
    column("service"),
    column("name"),
    column("needs_bus", sa.Boolean),
    column("data", sa.LargeBinary),
    info={"large": True},
)


def gather(copy: Write, record: Database, sp: Client, bus: Bus) -> list[str]:
    """Put it all into a backup's copy of the record, and return what could not be reached."""
    missing = []
    with record.read() as db:
        undelivered = _addressees(db)
        for kept in db.execute(parcels.select().execution_options(yield_per=1)).mappings():
            copy.db.execute(parcels.insert(), dict(kept))
    for service in sorted(KEEPERS.keys() - undelivered):
        try:
            for parcel in getattr(sp, service).pack():
                row = {"name": parcel.name, "needs_bus": parcel.needs_bus, "data": parcel.data}
                copy.put(parcels, number=copy.next(parcels.c.number), service=service, **row)
        except (Unavailable, MissingExtra) as error:
            copy.db.execute(parcels.delete().filter_by(service=service))
            missing.append(f"{KEEPERS[service]}: {error}")
    with record.read() as db:
        outbox.send(copy, outbox.waiting(db, outbox.backlog), outbox.backlog)
    try:
        for subject in SUBJECTS:
            outbox.send(copy, bus.unfinished(subject), outbox.backlog)
    except Unavailable as error:
        copy.db.execute(parcels.delete().filter_by(needs_bus=True))
        missing.append(f"the messages that wait on the bus: {error}")
    return missing


def deliver(record: Database, sp: Client) -> None:
    """Hand each service its files. One that is down, or not installed here, gets them later."""
    with record.read() as db:
        services = _addressees(db)
    trouble = None
    for service in sorted(services):
        try:
            getattr(sp, service).unpack(_parcels(record, service))
        except (Unavailable, MissingExtra) as error:
            trouble = error
        else:
            with record.write("desk") as write:
                write.db.execute(parcels.delete().filter_by(service=service))
    if trouble:
        raise Unavailable(f"a restored backup has files for another service: {trouble}")


def _addressees(db: sa.Connection) -> set[str]:
    return set(db.scalars(sa.select(parcels.c.service).distinct()))


def _parcels(record: Database, service: str) -> Iterator[Parcel]:
    """A read for each, since gRPC takes them in a thread of its own, and may stop early."""
    own, after = parcels.select().filter_by(service=service).order_by(parcels.c.number), 0
    while True:
        with record.read() as db:
            row = db.execute(own.where(parcels.c.number > after).limit(1)).first()
        if row is None:
            return
        after = row.number
        yield Parcel(row.name, row.data, row.needs_bus)
