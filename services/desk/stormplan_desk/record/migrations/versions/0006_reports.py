"""Agencies' reports, and the advice on them."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "reports",
        column("id", key=True),
        column("incident"),
        column("actor"),
        column("by"),
        column("at", Moment),
        column("text"),
        column("marking", sa.LargeBinary),
        column("failure"),
        sa.Index("reports_incident", "incident"),
    )
