"""Erasure and expiry. Nothing that was made from a message's words outlives them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import takewhile

import sqlalchemy as sa

from stormplan.errors import BadInput, NotFound
from stormplan.model.messages import KEY_DIGITS, ORIGIN_DIGITS, Erasure
from stormplan_desk import limits
from stormplan_desk.messages import filing, folding, proposals, queue, tables
from stormplan_desk.messages.tables import ERASED, clusters, erasures, messages, statements
from stormplan_desk.record import audit, feed
from stormplan_desk.record.database import Write

EXPIRED_AT_ONCE = 1000


def at_source(write: Write, erasure: Erasure) -> int:
    """Erase what was deleted where it was posted, whether or not it has reached us yet."""
    found = _by_authors(write, erasure.authors, erasure.at)
    keys = [key for key in erasure.keys if len(key) >= ORIGIN_DIGITS]
    for key in keys:
        versions = messages.c.key.between(key.ljust(KEY_DIGITS, "0"), key.ljust(KEY_DIGITS, "f"))
        found += _numbers(write.db, versions)
    _remember(write, keys, erasure.at)
    return _erase(write, found)


def on_request(
    write: Write, numbers: Sequence[int], whole: Sequence[int], authors: Sequence[str]
) -> int:
    if not (numbers or whole or authors):
        raise BadInput("say what to erase: messages, clusters or authors")
    last = tables.tally(write.db).get("triaged", 0)
    if unknown := [number for number in (*numbers, *whole) if not 0 < number <= last]:
        raise NotFound(f"there is no message or cluster {unknown[0]}")
    authors = [limits.text(author, "a pseudonym") for author in queue.few(authors)]
    found = _numbers(write.db, messages.c.number.in_(queue.few(numbers)))
    found += _by_authors(write, authors, write.at)
    members = messages.c.cluster.in_(queue.few(whole))
    texts = write.db.scalars(sa.select(messages.c.text).where(members).distinct())
    wordings = [folding.wording(text) for text in texts]
    _remember(write, (wording.digest for wording in wordings if not wording.brief), write.at)
    count = _erase(write, found + _numbers(write.db, members))
    asked = {"messages": len(numbers), "clusters": len(whole), "authors": len(authors)}
    audit.log(write, "erased", f"{count} message{'s' * (count != 1)}", details=asked)
    return count


def expired(db: sa.Connection, before: datetime, most: int = EXPIRED_AT_ONCE) -> list[int]:
    oldest = sa.select(*messages.c["number", "stored"]).order_by(messages.c.number).limit(most)
    return [row.number for row in takewhile(lambda r: r.stored < before, db.execute(oldest).all())]


def expire(write: Write, before: datetime) -> int:
    if numbers := expired(write.db, before):
        _blank(write, numbers)
        write.db.execute(statements.delete().where(statements.c.message <= numbers[-1]))
        write.db.execute(messages.delete().where(messages.c.number <= numbers[-1]))
    return len(numbers)


def _numbers(db: sa.Connection, where: sa.ColumnElement[bool]) -> list[int]:
    return list(db.scalars(sa.select(messages.c.number).where(where, messages.c.cluster != ERASED)))


def _by_authors(write: Write, authors: Sequence[str], until: datetime) -> list[int]:
    if not (authors := [author for author in authors if author]):
        return []
    _remember(write, authors, until)
    return _numbers(write.db, messages.c.author.in_(authors) & (messages.c.received <= until))


def _remember(write: Write, digests: Iterable[str], at: datetime) -> None:
    for some in tables.pieces(sorted(set(digests))):
        among = erasures.c.digest.in_(some)
        write.db.execute(erasures.delete().where(among, erasures.c.at < at))
        later = set(write.db.scalars(sa.select(erasures.c.digest).where(among)))
        tables.insert(write, erasures, [{"digest": d, "at": at} for d in some if d not in later])


def _erase(write: Write, numbers: Sequence[int]) -> int:
    numbers = sorted(set(numbers))
    for some in tables.pieces(numbers):
        keys = write.db.scalars(sa.select(messages.c.key).where(messages.c.number.in_(some)))
        _remember(write, keys, write.at)
        _blank(write, some)
    tables.add(write, "erased", len(numbers))
    return len(numbers)


def _blank(write: Write, numbers: Sequence[int]) -> None:
    db, these = write.db, messages.c.number.in_(numbers)
    touched = set(db.scalars(sa.select(messages.c.cluster).where(these))) - {ERASED}
    db.execute(messages.update().where(these), filing.BLANK)
    db.execute(statements.update().where(statements.c.message.in_(numbers)), {"triples": []})
    proposals.withdraw(write, numbers)
    _rebuild(write, touched)
    feed.announce(write, "erasure")


def _rebuild(write: Write, numbers: set[int]) -> None:
    """Give each cluster the head, count and place of the messages that are left in it."""
    m = messages.c
    rank = (m.informative.desc(), m.urgency.desc(), m.number)
    ranked = sa.select(
        m.number,
        sa.func.row_number().over(partition_by=m.cluster, order_by=rank).label("rank"),
        sa.func.count().over(partition_by=m.cluster).label("members"),
        sa.func.min(m.received).over(partition_by=m.cluster).label("first"),
        sa.func.max(m.received).over(partition_by=m.cluster).label("last"),
    )
    left = ranked.where(m.cluster.in_(numbers)).subquery()
    heads = sa.select(messages, *left.c["members", "first", "last"]).where(
        m.number == left.c.number, left.c.rank == 1
    )
    rows = []
    for head in write.db.execute(heads).mappings():
        row = filing.founded(dict(head)) | {"number": head["cluster"], "count": head["members"]}
        del row["state"], row["by"]
        rows.append(row | {"first": head["first"], "last": head["last"]})
    filing.save(write, rows)
    emptied = numbers - {row["number"] for row in rows}
    write.db.execute(clusters.delete().where(clusters.c.number.in_(emptied)))
