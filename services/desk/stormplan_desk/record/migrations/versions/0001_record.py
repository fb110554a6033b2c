"""The audit log, the feed, the outbox, jobs and idempotency keys."""

import sqlalchemy as sa
from alembic import op

from stormplan_desk.record.database import Moment, column

revision = "0001"
down_revision = None

APPEND_ONLY = {
    "sqlite": [
        f"CREATE TRIGGER audit_no_{act} BEFORE {act} ON audit"
        " BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END"
        for act in ("update", "delete")
    ],
    "postgresql": [
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS"
        " $$ BEGIN RAISE EXCEPTION 'the audit log is append-only'; END $$",
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit"
        " FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}


def upgrade() -> None:
    op.create_table(
        "audit",
        column("number", sa.BigInteger, key=True),
        column("at", Moment),
        column("by"),
        column("act"),
        column("document"),
        column("incident"),
        column("drill", sa.Boolean),
        column("subject"),
        column("actor"),
        column("note"),
        column("details", sa.JSON),
        sa.Index("audit_incident", "incident", "number"),
    )
    op.create_table(
        "feed",
        column("cursor", sa.BigInteger, key=True),
        column("at", Moment),
        column("topic"),
        column("id"),
        column("document"),
        column("incident"),
    )
    op.create_table(
        "outbox",
        column("number", sa.BigInteger, key=True),
        column("id"),
        column("subject"),
        column("key"),
        column("trace"),
        column("payload", sa.LargeBinary),
    )
    op.create_table(
        "jobs",
        column("target", key=True),
        column("id"),
        column("kind"),
        column("document"),
        column("incident"),
        column("hazard", null=True),
        column("level", null=True),
        column("revision", sa.BigInteger),
        column("state"),
        column("service"),
        column("reason"),
        column("since", Moment),
        column("number", sa.BigInteger),
        column("trace"),
        sa.Index("jobs_id", "id", unique=True),
        sa.Index("jobs_number", "number"),
        sa.Index("jobs_state", "state"),
    )
    op.create_table(
        "answers",
        column("by", key=True),
        column("key", key=True),
        column("request", sa.LargeBinary),
        column("response", sa.LargeBinary),
        column("at", Moment),
        sa.Index("answers_at", "at"),
    )
    for statement in APPEND_ONLY[op.get_bind().dialect.name]:
        op.execute(statement)
