"""Gauges that have a clone, and their newest advice."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "gauges",
        column("gauge", key=True),
        column("model", sa.LargeBinary),
        column("at", Moment, null=True),
        column("advice", sa.LargeBinary, null=True),
    )
