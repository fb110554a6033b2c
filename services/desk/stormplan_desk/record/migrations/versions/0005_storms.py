"""Storms, the incidents that follow them, and official alerts."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "storms",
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
    op.create_table(
        "followings",
        column("incident", key=True),
        column("storm"),
        column("landfall", Moment, null=True),
        column("data", sa.LargeBinary),
    )
    op.create_table(
        "office",
        column("id", sa.BigInteger, key=True),
        column("data", sa.LargeBinary),
    )
    op.create_table(
        "alerts",
        column("key", key=True),
        column("real", sa.Boolean),
        column("sent", Moment),
        column("until", Moment),
        column("source"),
        column("data", sa.LargeBinary),
        sa.Index("alerts_until", "until"),
    )
    op.create_table(
        "withdrawals",
        column("key", key=True),
        column("msg_type"),
        column("sent", Moment),
    )
