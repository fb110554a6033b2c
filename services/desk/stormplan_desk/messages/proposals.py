"""Proposals, and the officer's decision, which alone lets a public message change a plan."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, get_args

import sqlalchemy as sa

from stormplan.caller import Caller
from stormplan.errors import BadInput, Conflict, NotFound
from stormplan.model.desk.incidents import Amendment, Incident
from stormplan.model.desk.messages import Proposal, ProposalState
from stormplan.model.situation import Fact
from stormplan_desk import amendments, incidents, limits, marks, plans
from stormplan_desk.checklist import FINISHING
from stormplan_desk.messages import tables
from stormplan_desk.messages.claims import name_key
from stormplan_desk.messages.tables import clusters
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Moment, Write, column, metadata

PAGE = 2000
CLUSTERS_SHOWN = 20

table = sa.Table(
    "proposals",
    metadata,
    column("number", sa.BigInteger, key=True),
    column("incident"),
    column("digest"),
    column("kind"),
    column("subject"),
    column("statement"),
    column("state"),
    column("by"),
    column("at", Moment),
    sa.Index("proposals_digest", "digest", unique=True),
)
evidence = sa.Table(
    "evidence",
    metadata,
    column("message", sa.BigInteger, key=True),
    column("proposal", sa.BigInteger, key=True),
    column("cluster", sa.BigInteger),
    sa.Index("evidence_proposal", "proposal", "cluster"),
    sa.Index("evidence_cluster", "cluster"),
)


def out_as(incident: Incident | None, name: str) -> str | None:
    """Return the spelling under which something is recorded as out."""
    key = name_key(name)
    out = incident.situation.unavailable if incident else ()
    return next((one for one in out if name_key(one) == key), None)


def is_news(db: sa.Connection, incident: Incident | None, kind: str, subject: str) -> bool:
    """Whether confirming it would change anything."""
    if incident is None or kind in ("out", "back"):
        return bool(out_as(incident, subject)) == (kind == "back")
    if kind == "condition":
        return not any(f.holds and f.condition == subject for f in incident.situation.facts)
    marked = marks.by_step(db, incident.id, subject).get(subject, ())
    if not marked or marked[-1].state not in FINISHING:
        return True
    step = plans.checklist(db, incident.id).steps.get(subject)
    return bool(step and step.timing.every)


def listed(
    db: sa.Connection, incident: str, states: Sequence[str], numbers: Sequence[int]
) -> list[Proposal]:
    """One that is undecided shows only while it is news, and a cluster that says it stands."""
    chosen = [incidents.get(db, incident)] if incident else incidents.listed(db, only_open=True)
    about: dict[str, Incident | None] = {one.id: one for one in chosen} or {"": None}
    where = [table.c.number.in_(_few(numbers)) if numbers else table.c.incident.in_(about)]
    if states:
        where.append(table.c.state.in_([_state(state) for state in states]))
    support = (
        sa.select(evidence.c.proposal, clusters.c.number, clusters.c.urgency, sa.func.count())
        .join_from(table, evidence, evidence.c.proposal == table.c.number)
        .join(clusters, clusters.c.number == evidence.c.cluster)
        .where(*where, clusters.c.state != "dismissed")
        .group_by(evidence.c.proposal, clusters.c.number, clusters.c.urgency)
        .order_by(clusters.c.urgency.desc(), clusters.c.number)
    )
    said = defaultdict(list)
    for number, *cluster in db.execute(support):
        said[number].append(cluster)
    columns = [c for c in table.c if c.name != "digest"]
    rows = db.execute(sa.select(*columns).where(*where)).all()
    found = []
    for row in sorted(
        rows, key=lambda r: (-said[r.number][0][1] if said[r.number] else 0, r.number)
    ):
        by = said[row.number]
        current = row.incident in about and is_news(db, about[row.incident], row.kind, row.subject)
        if numbers or row.state != "proposed" or (by and current):
            shown = tuple(cluster for cluster, *_ in by[:CLUSTERS_SHOWN])
            count, urgency = sum(count for *_, count in by), by[0][1] if by else 0.0
            found.append(Proposal(**row._asdict(), count=count, clusters=shown, urgency=urgency))
        if len(found) == PAGE:
            break
    return found


def decide(
    write: Write, caller: Caller, numbers: Sequence[int], state: str, name: str, note: str
) -> list[int]:
    state, note = _state(state), limits.note(note)
    name = limits.text(name, "the name", needed=False)
    query = table.select().where(table.c.number.in_(_few(numbers))).order_by(table.c.number)
    rows = write.db.execute(query).all()
    if missing := set(numbers) - {row.number for row in rows}:
        raise NotFound(f"there is no proposal {min(missing)}; its messages may have been erased")
    if not rows:
        raise BadInput("name the proposals, by number")
    if name and (state, [row.kind for row in rows]) != ("confirmed", ["out"]):
        raise BadInput("a name goes with confirming one proposal that something is out")
    for row in rows:
        if row.state == state:
            continue
        if row.state == "confirmed":
            raise Conflict(
                f"{row.by} confirmed proposal {row.number} at {limits.shown(row.at)}; "
                "to take that back, amend the incident or reopen the step"
            )
        changes = {"state": state, "by": write.by, "at": write.at, "subject": name or row.subject}
        incident = incidents.get(write.db, row.incident) if row.incident else None
        audit.log(write, state, f"proposal {row.number}", incident=incident, note=note)
        if state == "confirmed":
            _confirm(write, caller, incident, row, name or row.subject, note)
        write.db.execute(table.update().filter_by(number=row.number), changes)
    for id in {row.incident for row in rows}:
        feed.announce(write, "proposals", incident=id)
    return [row.number for row in rows if row.state != state]


def _confirm(
    write: Write, caller: Caller, incident: Incident | None, row: Any, subject: str, note: str
) -> None:
    if incident is None:
        raise Conflict("no incident was open for this; open one, and it is proposed there")
    if not is_news(write.db, incident, row.kind, subject):
        return
    id, seen = incident.id, incident.revision
    note = f"{note} (proposal {row.number})".strip()
    if row.kind == "done":
        about = {"incident": id, "step": subject, "state": "done", "note": note}
        marks.put(write, caller, seen=seen, occurrence=None, at=None, **about)
        return
    amendment = {
        "out": Amendment(out=(subject,)),
        "back": Amendment(back=(out_as(incident, subject) or subject,)),
        "condition": Amendment(facts=(Fact(condition=subject),)),
    }[row.kind]
    amendments.amend(write, id, seen, amendment, note)


def withdraw(write: Write, messages: Sequence[int]) -> None:
    """Drop what rested on these messages alone. What an officer confirmed is the officer's word."""
    for some in tables.pieces(messages):
        gone = evidence.delete().where(evidence.c.message.in_(some)).returning(evidence.c.proposal)
        for touched in tables.pieces(sorted(set(write.db.scalars(gone)))):
            alone = ~sa.exists().where(evidence.c.proposal == table.c.number)
            unsaid = table.c.number.in_(touched) & alone
            write.db.execute(table.delete().where(unsaid, table.c.state != "confirmed"))
            # The statement was in one message's own words.
            reworded = table.c.number.in_(touched) & table.c.kind.in_(("out", "back"))
            words = table.c.subject + ": " + table.c.kind
            write.db.execute(table.update().where(reworded).values(statement=words))
            feed.announce(write, "proposals")


def _state(state: str) -> str:
    if state not in get_args(ProposalState):
        raise BadInput(f"a proposal is one of {', '.join(get_args(ProposalState))}, not {state!r}")
    return state


def _few(numbers: Sequence[int]) -> list[int]:
    if len(numbers) > PAGE:
        raise BadInput(f"name at most {PAGE:,} proposals at once")
    return list(numbers)
