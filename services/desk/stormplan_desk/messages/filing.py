"""Storing triaged messages, once each, and each in its cluster."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from stormplan.model.messages import ORIGIN_DIGITS, FeedMessage, TriagedMessage
from stormplan.model.triple import Triple
from stormplan_desk.messages import folding, tables
from stormplan_desk.messages.folding import Recent, Wording
from stormplan_desk.messages.proposing import Heard, Proposer
from stormplan_desk.messages.tables import ERASED, clusters, erasures, messages, statements
from stormplan_desk.record import feed
from stormplan_desk.record.database import Write

OPEN_FOR = timedelta(hours=12)
"""After so long without a copy, the same words are a new report."""
NEARBY_DEGREES = 0.01
RECALLED = 20_000
"""The clusters that a process which has just started can fold into."""
BLANK: dict[str, Any] = {
    **{"cluster": ERASED, "author": "", "text": "", "places": []},
    **{"lat": None, "lon": None, "category": "", "urgency": 0.0},
}

Row = dict[str, Any]
_TRIPLE = [field.name for field in fields(Triple)]


@dataclass(slots=True)
class _Open:
    """A cluster that a batch may add to."""

    row: Row
    head: Row
    wording: Wording
    stored: bool = True
    changed: bool = False


class Filer:
    """Used only inside a write, so by one thread at a time."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer
        self._recent = Recent()
        self._indexed = 0
        self._written: tuple[int, datetime] | None = None
        """The last number and the time of a write of ours, which may not have committed."""

    def catch_up(self, db: sa.Connection) -> int:
        """Index the clusters that other processes made, and return the last message's number."""
        if self._written:
            (number, at), self._written = self._written, None
            if db.scalar(sa.select(messages.c.stored).filter_by(number=number)) == at:
                self._indexed = number
        last = tables.tally(db).get("triaged", 0)
        if last > self._indexed:
            query = (
                sa.select(clusters.c.number, messages.c.text)
                .join_from(clusters, messages, clusters.c.head == messages.c.number)
                .where(clusters.c.number > self._indexed)
                .order_by(clusters.c.number.desc())
            )
            for number, text in reversed(db.execute(query.limit(RECALLED)).all()):
                self._recent.add(folding.sketch(folding.wording(text)), number)
        self._indexed = last
        return last

    def file(self, write: Write, batch: Sequence[TriagedMessage]) -> None:
        """A message comes when it is triaged, and again with its triples; in any order."""
        by_key = {one.message.key: one for one in sorted(batch, key=lambda one: one.complete)}
        query = (
            sa.select(*messages.c["key", "number", "cluster", "informative"], statements.c.message)
            .outerjoin_from(messages, statements, statements.c.message == messages.c.number)
            .where(messages.c.key.in_(list(by_key)))
        )
        known = {row.key: row for row in write.db.execute(query)}
        fresh = [one for key, one in by_key.items() if key not in known]
        fresh.sort(key=lambda one: one.message.received)
        rows = self._store(write, fresh)
        heard = [(row["number"], row["cluster"], one) for row, one in zip(rows, fresh, strict=True)]
        heard += [
            (row.number, row.cluster, by_key[key])
            for key, row in known.items()
            if by_key[key].complete and row.informative and row.message is None
        ]
        found = [
            {"message": number, "at": write.at, "triples": _plain(one.triples if cluster else ())}
            for number, cluster, one in heard
            if one.complete and one.triage.informative
        ]
        tables.insert(write, statements, found)
        tables.add(write, "processed", len(found) + sum(not row["informative"] for row in rows))
        self._proposer.hear(write, [_heard(*each, known) for each in heard if each[1] != ERASED])
        if heard:
            feed.announce(write, "messages")

    def _store(self, write: Write, fresh: Sequence[TriagedMessage]) -> list[Row]:
        if not fresh:
            return []
        last = self.catch_up(write.db)
        rows = [_row(write, number, one) for number, one in enumerate(fresh, last + 1)]
        wordings = [folding.wording(row["text"]) for row in rows]
        sketches = [folding.sketch(wording) for wording in wordings]
        erased = _erased(write.db, [one.message for one in fresh], wordings)
        opened = _open(write, {number for one in sketches for number in self._recent.find(one)})
        for row, wording, hashes in zip(rows, wordings, sketches, strict=True):
            if row["key"] in erased:
                row |= BLANK
                continue
            candidates = filter(None, map(opened.get, self._recent.find(hashes)))
            if home := next((one for one in candidates if _belongs(row, wording, one)), None):
                head, home.changed = join(home.row, row), True
                if head:
                    home.head, home.wording = row, wording
            else:
                home = opened[row["number"]] = _Open(founded(row), row, wording, stored=False)
            row["cluster"] = home.row["number"]
            self._recent.add(hashes, row["cluster"])
        tables.insert(write, messages, rows)
        tables.insert(write, clusters, [one.row for one in opened.values() if not one.stored])
        save(write, [one.row for one in opened.values() if one.stored and one.changed])
        tables.add(write, "triaged", len(rows))
        tables.add(write, "erased", len(erased))
        self._written = last + len(rows), write.at
        return rows


def founded(message: Row) -> Row:
    """Return the cluster of one message."""
    cluster = {"number": message["number"], "count": 0, "state": "new", "by": ""}
    cluster |= {"first": message["received"], "last": message["received"], "lat": None, "lon": None}
    join(cluster, message)
    return cluster


def join(cluster: Row, message: Row) -> bool:
    """Add a message to a cluster, and return whether it becomes the head."""
    ranks = [(row.get("informative"), row.get("urgency")) for row in (message, cluster)]
    heads = not cluster["count"] or ranks[0] > ranks[1]
    if heads:
        cluster["head"] = message["number"]
        cluster |= {name: message[name] for name in ("informative", "category", "urgency")}
    placed = (p for p in (message, *message["places"]) if p["lat"] is not None)
    if (heads or cluster["lat"] is None) and (place := next(placed, None)):
        cluster["lat"], cluster["lon"] = place["lat"], place["lon"]
    cluster["count"] += 1
    cluster["last"] = max(cluster["last"], message["received"])
    return heads


def save(write: Write, rows: Sequence[Row]) -> None:
    if rows:
        update = clusters.update().where(clusters.c.number == sa.bindparam("which"))
        changes = [{"which": row["number"]} | row for row in rows]
        write.db.execute(update, [{k: v for k, v in c.items() if k != "number"} for c in changes])


def _belongs(message: Row, wording: Wording, cluster: _Open) -> bool:
    head = cluster.head
    relation = folding.relation(wording, cluster.wording)
    if relation is None or (wording.brief and message["author"] != head["author"]):
        return False
    spots = [(row["lat"], row["lon"]) for row in (message, head) if row["lat"] is not None]
    if len(spots) == 2 and math.dist(*spots) > NEARBY_DEGREES:
        return False
    if relation != "adds":
        return True
    # What an officer has dealt with must not swallow words that nobody has read.
    text = head["text"].casefold()
    known = all(place["text"].casefold() in text for place in message["places"])
    return known and cluster.row["state"] == "new"


def _open(write: Write, numbers: set[int]) -> dict[int, _Open]:
    head = ("text", "author", "lat", "lon")
    query = sa.select(clusters, *messages.c[head]).join_from(
        clusters, messages, clusters.c.head == messages.c.number
    )
    query = query.where(clusters.c.last > write.at - OPEN_FOR)
    found, names = {}, clusters.c.keys()
    for some in tables.pieces(sorted(numbers)):
        for values in write.db.execute(query.where(clusters.c.number.in_(some))):
            message = dict(zip(head, values[len(names) :], strict=True))
            row = dict(zip(names, values, strict=False))
            found[row["number"]] = _Open(row, message, folding.wording(message["text"]))
    return found


def _erased(db: sa.Connection, fresh: list[FeedMessage], wordings: list[Wording]) -> set[str]:
    """Return the keys of the messages whose erasure came before them."""
    digests = [
        (message.key, message.key[:ORIGIN_DIGITS], wording.digest, message.author)
        for message, wording in zip(fresh, wordings, strict=True)
    ]
    query = erasures.select().where(erasures.c.digest.in_({d for four in digests for d in four}))
    times = {row.digest: row.at for row in db.execute(query)}
    return {
        message.key
        for message, (*own, author) in zip(fresh, digests, strict=True)
        # Someone who had their messages erased may yet call for help.
        if not times.keys().isdisjoint(own)
        or (author in times and message.received <= times[author])
    }


def _row(write: Write, number: int, one: TriagedMessage) -> Row:
    message, triage = one.message, one.triage
    lat, lon = message.at or (None, None)
    return {
        **{"number": number, "key": message.key, "source": message.source},
        **{"author": message.author, "text": message.text, "lat": lat, "lon": lon},
        **{"time": message.time, "received": message.received, "stored": write.at},
        **{"informative": triage.informative, "category": triage.category},
        "urgency": triage.urgency,
        "places": [{"text": p.text, "lat": p.lat, "lon": p.lon} for p in triage.places],
    }


def _plain(triples: Iterable[Triple]) -> list[Row]:
    return [{name: getattr(triple, name) for name in _TRIPLE} for triple in triples]


def _heard(number: int, cluster: int, one: TriagedMessage, known: Container[str]) -> Heard:
    places = [place.text for place in one.triage.places]
    return Heard(number, cluster, one.message.text, places, one.triples, one.message.key in known)
