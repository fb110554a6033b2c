"""The queue that officers work through: reading it, and deciding on many clusters at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

import sqlalchemy as sa

from stormplan.errors import BadInput, Conflict
from stormplan.model.desk.messages import (
    Cluster,
    ClusterFilter,
    ClusterQueue,
    ClusterState,
    StoredMessage,
)
from stormplan.model.triage import NamedPlace, Triage
from stormplan.model.triple import Triple
from stormplan_desk import limits
from stormplan_desk.messages import proposals, tables
from stormplan_desk.messages.proposals import evidence
from stormplan_desk.messages.tables import ERASED, clusters, messages, statements
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Write

PAGE = 2000
MAX_NUMBERS = 20_000
NUMBERS_LOGGED = 200
ORDERS: dict[str, Any] = {
    "urgency": clusters.c.urgency.desc(),
    "newest": clusters.c.last.desc(),
    "count": clusters.c["count"].desc(),
}


def page(
    db: sa.Connection, chosen: ClusterFilter, order: str, offset: int, limit: int
) -> ClusterQueue:
    if (by := ORDERS.get(order or "urgency")) is None:
        raise BadInput(f"the queue has no order {order!r}; use one of {', '.join(ORDERS)}")
    where = list(_conditions(chosen))
    query = clusters.select().where(*where).order_by(by, clusters.c.number)
    rows = db.execute(query.offset(max(0, offset)).limit(_size(limit))).mappings().all()
    heads = {m.number: m for m in _read(db, messages.c.number.in_([row["head"] for row in rows]))}
    proposed = defaultdict(list)
    links = (
        sa.select(evidence.c.cluster, evidence.c.proposal)
        .join_from(evidence, proposals.table, proposals.table.c.number == evidence.c.proposal)
        .where(evidence.c.cluster.in_([row["number"] for row in rows]))
        .where(proposals.table.c.state == "proposed")
    )
    for cluster, proposal in db.execute(links.distinct().order_by(evidence.c.proposal)):
        proposed[cluster].append(proposal)
    counted = sa.select(clusters.c.category, sa.func.count()).where(*where).group_by("category")
    categories = {row[0]: row[1] for row in db.execute(counted)}
    shown = [
        Cluster(
            **{name: row[name] for name in ("number", "count", "state", "first", "last", "by")},
            head=heads[row["head"]],
            at=None if row["lat"] is None else (row["lat"], row["lon"]),
            proposals=tuple(proposed[row["number"]]),
        )
        for row in rows
    ]
    return ClusterQueue(
        clusters=tuple(shown),
        total=sum(categories.values()),
        categories=categories,
        newest=tables.tally(db).get("triaged", 0),
        cursor=feed.head(db),
    )


def stored(db: sa.Connection, cluster: int, after: int, limit: int) -> list[StoredMessage]:
    own = messages.c.cluster == cluster if cluster else messages.c.cluster != ERASED
    return _read(db, own & (messages.c.number > after), _size(limit))


def decide(write: Write, chosen: ClusterFilter, state: str, note: str) -> list[int]:
    """Give clusters a state. Another officer's decision is overruled only by making them new."""
    if state not in get_args(ClusterState):
        raise BadInput(f"a cluster is one of {', '.join(get_args(ClusterState))}, not {state!r}")
    if not chosen.numbers and chosen.up_to is None:
        raise BadInput("name the clusters, or give a filter with the `up_to` of the queue you read")
    where = [*_conditions(chosen), clusters.c.state != state]
    if state != "new":
        taken = (clusters.c.state != "new") & (clusters.c.by != write.by)
        if chosen.numbers:
            clash = sa.select(*clusters.c["number", "state", "by"]).where(*where[:-1], taken)
            for row in write.db.execute(clash):
                if row.state != state or state == "taken":
                    raise Conflict(
                        f"{row.by} has {row.state} cluster {row.number}; nothing was changed: "
                        "leave it out, or make it new first"
                    )
        where.append(~taken)
    update = clusters.update().where(*where).values(state=state, by=write.by * (state != "new"))
    note = limits.note(note)
    changed = sorted(write.db.scalars(update.returning(clusters.c.number)))
    if changed:
        listed = " ".join(map(str, changed[:NUMBERS_LOGGED])) + " ..." * (len(changed) > 200)
        act = "reopened" if state == "new" else state
        audit.log(write, act, f"clusters {listed}", note=note, details={"count": len(changed)})
        feed.announce(write, "messages")
        feed.announce(write, "proposals")
    return changed


def few(numbers: Sequence[Any]) -> list[Any]:
    if len(numbers) > MAX_NUMBERS:
        raise BadInput(f"name at most {MAX_NUMBERS:,} at once")
    return list(numbers)


def _conditions(chosen: ClusterFilter) -> Iterator[sa.ColumnElement[bool]]:
    c = clusters.c
    lists = {c.number: chosen.numbers, c.state: chosen.states, c.category: chosen.categories}
    yield from (name.in_(few(values)) for name, values in lists.items() if values)
    if chosen.informative is not None:
        yield c.informative == chosen.informative
    if chosen.min_urgency:
        yield c.urgency >= chosen.min_urgency
    if chosen.max_urgency is not None:
        yield c.urgency <= chosen.max_urgency
    if chosen.placed is not None:
        yield c.lat.is_not(None) if chosen.placed else c.lat.is_(None)
    if chosen.since:
        yield c.last >= chosen.since
    if chosen.up_to is not None:
        # By its head too, for a cluster that has gained a more urgent message is unread.
        yield (c.number <= chosen.up_to) & (c.head <= chosen.up_to)
    words = limits.text(chosen.text, "the search", needed=False).split()
    held = [messages.c.text.icontains(word, autoescape=True) for word in words]
    if source := limits.text(chosen.source, "the source", needed=False):
        held.append(messages.c.source == source)
    if held:
        yield c.number.in_(sa.select(messages.c.cluster).where(*held))


def _size(limit: int) -> int:
    return limit if 0 < limit < PAGE else PAGE


def _read(db: sa.Connection, where: Any, limit: int = PAGE) -> list[StoredMessage]:
    query = sa.select(messages, statements.c.at, statements.c.triples).outerjoin_from(
        messages, statements, statements.c.message == messages.c.number
    )
    same = ("number", "cluster", "source", "author", "text", "time", "received", "stored")
    return [
        StoredMessage(
            **{name: row[name] for name in same},
            completed=row["at"] if row["informative"] else row["stored"],
            at=None if row["lat"] is None else (row["lat"], row["lon"]),
            triage=Triage(
                **{name: row[name] for name in ("informative", "category", "urgency")},
                places=tuple(NamedPlace(**place) for place in row["places"]),
            ),
            triples=tuple(
                Triple(**triple | {"modifiers": tuple(triple["modifiers"])})
                for triple in row["triples"] or ()
            ),
        )
        for row in db.execute(
            query.where(where).order_by(messages.c.number).limit(limit)
        ).mappings()
    ]
