"""Documents, reviews, incidents and their plans."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "documents",
        column("id", key=True),
        column("name"),
        column("title"),
        column("language"),
        column("size", sa.BigInteger),
        column("version", sa.BigInteger),
        column("approved", sa.BigInteger),
        column("duties", sa.Integer),
        column("unread", sa.Integer),
        column("ladders", sa.LargeBinary),
        column("by"),
        column("at", Moment),
    )
    op.create_table(
        "files",
        column("document", key=True),
        column("data", sa.LargeBinary),
    )
    op.create_table(
        "readings",
        column("document", key=True),
        column("data", sa.LargeBinary),
    )
    op.create_table(
        "reviews",
        column("document", key=True),
        column("version", sa.BigInteger, key=True),
        column("by"),
        column("at", Moment),
        column("note"),
        column("corrections", sa.LargeBinary),
    )
    op.create_table(
        "incidents",
        column("id", key=True),
        column("name"),
        column("drill", sa.Boolean),
        column("document"),
        column("version", sa.BigInteger),
        column("zone"),
        column("revision", sa.BigInteger),
        column("amended", sa.BigInteger),
        column("standings", sa.LargeBinary),
        column("situation", sa.LargeBinary),
        column("by"),
        column("opened", Moment),
        column("closed", Moment, null=True),
    )
    op.create_table(
        "amendments",
        column("incident", key=True),
        column("revision", sa.BigInteger, key=True),
        column("things", sa.JSON),
        column("by"),
        column("at", Moment),
    )
    op.create_table(
        "marks",
        column("incident", key=True),
        column("step", key=True),
        column("occurrence", sa.Integer, key=True),
        column("state"),
        column("note"),
        column("by"),
        column("at", Moment),
        column("revision", sa.BigInteger),
    )
    op.create_table(
        "plans",
        column("target", key=True),
        column("document"),
        column("revision", sa.BigInteger),
        column("actors", sa.JSON),
        column("plan", sa.LargeBinary),
        column("task", sa.LargeBinary),
    )
    op.create_table(
        "checklists",
        column("incident", key=True),
        column("revision", sa.BigInteger),
        column("amended", sa.BigInteger),
        column("task", sa.LargeBinary),
    )
