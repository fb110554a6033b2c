"""Public messages, their clusters and proposals, and the feeds' health."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "messages",
        column("number", sa.BigInteger, key=True),
        column("key"),
        column("cluster", sa.BigInteger),
        *(column(name) for name in ("source", "author")),
        *(column(name, Moment) for name in ("time", "received", "stored")),
        *(column(name, sa.Double, null=True) for name in ("lat", "lon")),
        column("informative", sa.Boolean),
        column("category"),
        column("urgency", sa.Double),
        column("places", sa.JSON),
        column("text"),
        sa.Index("messages_key", "key", unique=True),
        sa.Index("messages_cluster", "cluster"),
    )
    op.create_table(
        "statements",
        column("message", sa.BigInteger, key=True),
        column("at", Moment),
        column("triples", sa.JSON),
    )
    op.create_table(
        "clusters",
        column("number", sa.BigInteger, key=True),
        *(column(name, sa.BigInteger) for name in ("head", "count")),
        *(column(name) for name in ("state", "by")),
        column("informative", sa.Boolean),
        column("category"),
        column("urgency", sa.Double),
        *(column(name, Moment) for name in ("first", "last")),
        *(column(name, sa.Double, null=True) for name in ("lat", "lon")),
    )
    op.create_table("erasures", column("digest", key=True), column("at", Moment))
    op.create_table("tallies", column("name", key=True), column("count", sa.BigInteger))
    op.create_table(
        "proposals",
        column("number", sa.BigInteger, key=True),
        *map(column, ("incident", "digest", "kind", "subject", "statement", "state", "by")),
        column("at", Moment),
        sa.Index("proposals_digest", "digest", unique=True),
    )
    op.create_table(
        "evidence",
        *(column(name, sa.BigInteger, key=True) for name in ("message", "proposal")),
        column("cluster", sa.BigInteger),
        sa.Index("evidence_proposal", "proposal", "cluster"),
        sa.Index("evidence_cluster", "cluster"),
    )
    op.create_table(
        "scans",
        column("incident", key=True),
        *(column(name, sa.BigInteger) for name in ("amended", "after", "until")),
        column("duties"),
    )
    op.create_table("feeds", column("service", key=True), column("report", sa.LargeBinary))
