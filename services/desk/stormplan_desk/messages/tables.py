"""Where messages are kept.

Rows that hold text are only appended, or blanked where they lie. SQLite then never moves one to
another page, which could leave a copy behind that no erasure reaches.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from stormplan_desk.record.database import Moment, Write, column, metadata

T = TypeVar("T")
ERASED = 0
"""The cluster of a message that has been blanked."""

messages = sa.Table(
    "messages",
    metadata,
    column("number", sa.BigInteger, key=True),
    column("key"),
    column("cluster", sa.BigInteger),
    column("source"),
    column("author"),
    column("time", Moment),
    column("received", Moment),
    column("stored", Moment),
    column("lat", sa.Double, null=True),
    column("lon", sa.Double, null=True),
    column("informative", sa.Boolean),
    column("category"),
    column("urgency", sa.Double),
    column("places", sa.JSON),
    column("text"),
    sa.Index("messages_key", "key", unique=True),
    sa.Index("messages_cluster", "cluster"),
)
statements = sa.Table(
    "statements",
    metadata,
    column("message", sa.BigInteger, key=True),
    column("at", Moment),
    column("triples", sa.JSON),
)
# A cluster bears the number of its first message, and its head's triage.
clusters = sa.Table(
    "clusters",
    metadata,
    column("number", sa.BigInteger, key=True),
    column("head", sa.BigInteger),
    column("count", sa.BigInteger),
    column("state"),
    column("by"),
    column("informative", sa.Boolean),
    column("category"),
    column("urgency", sa.Double),
    column("first", Moment),
    column("last", Moment),
    column("lat", sa.Double, null=True),
    column("lon", sa.Double, null=True),
)
# Digests of what must not come back: a key, an origin, a pseudonym or a wording.
erasures = sa.Table("erasures", metadata, column("digest", key=True), column("at", Moment))
tallies = sa.Table("tallies", metadata, column("name", key=True), column("count", sa.BigInteger))


def tally(db: sa.Connection) -> dict[str, int]:
    """Return the counts that outlive the messages: triaged, processed, erased, and proposals."""
    return {row[0]: row[1] for row in db.execute(tallies.select())}


def add(write: Write, name: str, count: int) -> None:
    raised = tallies.update().filter_by(name=name).values(count=tallies.c.count + count)
    if count and not write.db.execute(raised).rowcount:
        write.db.execute(tallies.insert(), {"name": name, "count": count})


def insert(write: Write, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        write.db.execute(table.insert(), rows)


def pieces(values: Sequence[T], size: int = 5000) -> Iterator[Sequence[T]]:
    """Cut a list to what one statement can be given."""
    return (values[start : start + size] for start in range(0, len(values), size))
