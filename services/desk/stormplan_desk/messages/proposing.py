"""Making proposals: from each message as it comes, and from recent ones when a plan changes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from hashlib import blake2b
from typing import NamedTuple

import sqlalchemy as sa

from stormplan.model.desk.incidents import Incident
from stormplan.model.triple import Triple
from stormplan_desk import incidents, limits, plans
from stormplan_desk.messages import claims, proposals, queue, tables
from stormplan_desk.messages.claims import Claim, Expectations
from stormplan_desk.messages.proposals import evidence
from stormplan_desk.record import feed, jobs
from stormplan_desk.record.database import Write, column, metadata

REREAD = 5000
REREAD_WITHIN = timedelta(hours=12)
SLICE = 40
"""Messages read again in one write, so that no officer waits for it."""

# The messages from `after` to `until` are still to be read against that amendment's checklist.
# `duties` is a digest of its steps, which an outage or a fact leaves as they are.
scans = sa.Table(
    "scans",
    metadata,
    column("incident", key=True),
    column("amended", sa.BigInteger),
    column("after", sa.BigInteger),
    column("until", sa.BigInteger),
    column("duties"),
)


class Heard(NamedTuple):
    number: int
    cluster: int
    text: str
    places: Sequence[str]
    triples: Sequence[Triple]
    read: bool = False
    """Whether only its triples are new."""


class Proposer:
    """Used only inside a write, so by one thread at a time."""

    def __init__(self) -> None:
        self._expected: dict[str, tuple[int | None, Expectations]] = {}

    def hear(self, write: Write, heard: Sequence[Heard], only: str = "") -> None:
        targets = [id for id in self._open(write.db) or [""] if only in ("", id)]
        found: dict[tuple[str, str], list[tuple[Claim, Heard]]] = defaultdict(list)
        for message in heard:
            for id, claim in self._claims(message, targets):
                found[id, _digest(id, claim)].append((claim, message))
        about = {id: incidents.get(write.db, id) if id else None for id in {id for id, _ in found}}
        for id in {id for (id, d), said in found.items() if _propose(write, about[id], d, said)}:
            feed.announce(write, "proposals", incident=id)

    def reread(self, write: Write, id: str, amended: int) -> None:
        """Read the next slice of recent messages against an incident's new checklist."""
        self._open(write.db)
        duties = self._expected[id][1].digest if id in self._expected else ""
        scan = write.db.execute(scans.select().filter_by(incident=id, duties=duties)).first()
        until = scan.until if scan else tables.tally(write.db).get("triaged", 0)
        after = scan.after if scan else max(0, until - REREAD)
        page = queue.stored(write.db, 0, after, SLICE) if after < until else []
        page = [message for message in page if message.number <= until]
        heard = [
            Heard(m.number, m.cluster, m.text, [p.text for p in m.triage.places], m.triples)
            for m in page
            if m.received > write.at - REREAD_WITHIN
        ]
        self.hear(write, heard, id)
        after = page[-1].number if len(page) == SLICE else until
        write.put(scans, incident=id, amended=amended, after=after, until=until, duties=duties)

    def _open(self, db: sa.Connection) -> list[str]:
        """Return the open incidents, and bring what each expects up to date."""
        opened = {row.id: row.amended for row in db.execute(_open_incidents())}
        self._expected = {id: held for id, held in self._expected.items() if id in opened}
        for id, amended in opened.items():
            if id not in self._expected or self._expected[id][0] != amended:
                self._expected[id] = amended, Expectations(plans.checklist(db, id).task)
        return list(opened)

    def _claims(self, message: Heard, targets: list[str]) -> Iterator[tuple[str, Claim]]:
        text = message.text
        for claim in () if message.read else claims.outages(text, message.places):
            yield from ((id, claim) for id in targets if len(claim.subject) <= limits.NAME)
        for id in filter(None, targets):
            expected = self._expected[id][1]
            conditions = () if message.read else expected.conditions(text)
            yield from ((id, c) for c in (*conditions, *expected.steps(text, message.triples)))


def to_reread(db: sa.Connection) -> tuple[str, int] | None:
    """Return an incident, and its amendment, that has messages to read, unless a job presses."""
    if not db.scalar(sa.select(sa.exists().select_from(tables.messages))):
        return None
    done = set(
        db.execute(sa.select(*scans.c["incident", "amended"]).filter_by(after=scans.c.until))
    )
    for id, amended in db.execute(_open_incidents()).all():
        if amended is not None and (id, amended) not in done:
            return None if jobs.pressing(db) else (id, amended)
    return None


def _open_incidents() -> sa.Executable:
    opened, held = incidents.table, plans.checklists
    query = sa.select(opened.c.id, held.c.amended).where(opened.c.closed.is_(None))
    return query.outerjoin_from(opened, held, held.c.incident == opened.c.id)


def _digest(incident: str, claim: Claim) -> str:
    named = f"{incident} {claim.kind} {claims.name_key(claim.subject)}"
    return blake2b(named.encode(), digest_size=16).hexdigest()


def _propose(
    write: Write, incident: Incident | None, digest: str, said: list[tuple[Claim, Heard]]
) -> bool:
    """Add to a proposal's evidence. A cluster that is new to it opens it again, if it is news."""
    table, claim = proposals.table, said[0][0]
    row = write.db.execute(table.select().filter_by(digest=digest)).first()
    news = proposals.is_news(write.db, incident, claim.kind, row.subject if row else claim.subject)
    fresh = {"state": "proposed", "by": "", "at": write.at}
    support = {message.number: message.cluster for _, message in said}
    if row is None:
        if not news:
            return False
        number = tables.tally(write.db).get("proposals", 0) + 1
        tables.add(write, "proposals", 1)
        own = {"number": number, "incident": incident.id if incident else "", "digest": digest}
        write.db.execute(table.insert(), own | claim._asdict() | fresh)
    else:
        number = row.number
        earlier = sa.select(evidence.c.message).filter_by(proposal=number)
        for message in write.db.scalars(earlier.where(evidence.c.message.in_(support))).all():
            del support[message]
        if news and row.state != "proposed":
            known = (
                write.db.scalar(earlier.filter_by(cluster=c).limit(1)) for c in support.values()
            )
            if not all(known):
                write.db.execute(table.update().filter_by(number=number), fresh)
    rows = [{"message": m, "proposal": number, "cluster": c} for m, c in support.items()]
    tables.insert(write, evidence, rows)
    return bool(rows)
