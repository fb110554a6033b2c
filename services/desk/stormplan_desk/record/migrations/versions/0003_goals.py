"""Cases' events, goals and goal models."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "events",
        column("case", key=True),
        column("sequence", sa.BigInteger, key=True),
        column("incident"),
        column("data", sa.LargeBinary),
        sa.Index("events_incident", "incident"),
    )
    op.create_table(
        "goals",
        column("case", key=True),
        column("incident"),
        column("sequence", sa.BigInteger),
        column("events", sa.BigInteger),
        column("data", sa.LargeBinary),
        sa.Index("goals_incident", "incident"),
    )
    op.create_table(
        "drifts",
        column("model", key=True),
        column("feedback", sa.BigInteger, key=True),
        column("kind", key=True),
        column("text"),
        column("at", Moment),
    )
    op.create_table(
        "goal_models",
        column("name", key=True),
        column("revision", sa.BigInteger),
        column("data", sa.LargeBinary),
    )
