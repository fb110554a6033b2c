"""The first released schema. Leave it as it is: a change is a new file."""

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
    op.create_table("admissions", column("login", key=True))
    op.create_table(
        "alerts",
        column("key", key=True),
        column("real", sa.Boolean),
        column("sent", Moment),
        column("until", Moment),
        column("source"),
        column("stored", Moment),
        column("data", sa.LargeBinary),
        sa.Index("alerts_until", "until"),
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
        "answers",
        column("by", key=True),
        column("key", key=True),
        column("request", sa.LargeBinary),
        column("response", sa.LargeBinary),
        column("at", Moment),
        sa.Index("answers_at", "at"),
    )
    op.create_table(
        "audit",
        column("number", sa.BigInteger, key=True),
        column("at", Moment),
        *map(column, ("by", "act", "document", "incident")),
        column("drill", sa.Boolean),
        *map(column, ("subject", "actor", "note")),
        column("details", sa.JSON),
        sa.Index("audit_incident", "incident", "number"),
    )
    op.create_table(
        "backlog",
        column("number", sa.BigInteger, key=True),
        *map(column, ("id", "subject", "key", "trace")),
        column("payload", sa.LargeBinary),
    )
    op.create_table(
        "checklists",
        column("incident", key=True),
        column("revision", sa.BigInteger),
        column("amended", sa.BigInteger),
        column("task", sa.LargeBinary),
    )
    op.create_table(
        "clusters",
        column("number", sa.BigInteger, key=True),
        column("head", sa.BigInteger),
        column("count", sa.BigInteger),
        *map(column, ("state", "by")),
        column("informative", sa.Boolean),
        column("category"),
        column("urgency", sa.Double),
        column("first", Moment),
        column("last", Moment),
        column("lat", sa.Double, null=True),
        column("lon", sa.Double, null=True),
    )
    op.create_table("console_settings", column("name", key=True), column("value"))
    op.create_table(
        "documents",
        column("id", key=True),
        *map(column, ("name", "title", "language")),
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
        "drifts",
        column("model", key=True),
        column("feedback", sa.BigInteger, key=True),
        column("kind", key=True),
        column("text"),
        column("at", Moment),
    )
    op.create_table("erasures", column("digest", key=True), column("at", Moment))
    op.create_table(
        "events",
        column("case", key=True),
        column("sequence", sa.BigInteger, key=True),
        column("incident"),
        column("data", sa.LargeBinary),
        sa.Index("events_incident", "incident"),
    )
    op.create_table(
        "evidence",
        column("message", sa.BigInteger, key=True),
        column("proposal", sa.BigInteger, key=True),
        column("cluster", sa.BigInteger),
        sa.Index("evidence_cluster", "cluster"),
        sa.Index("evidence_proposal", "proposal", "cluster"),
    )
    op.create_table(
        "feed",
        column("cursor", sa.BigInteger, key=True),
        column("at", Moment),
        *map(column, ("topic", "id", "document", "incident")),
    )
    op.create_table("feeds", column("service", key=True), column("report", sa.LargeBinary))
    op.create_table("files", column("document", key=True), column("data", sa.LargeBinary))
    op.create_table(
        "followings",
        column("incident", key=True),
        column("storm"),
        column("landfall", Moment, null=True),
        column("data", sa.LargeBinary),
    )
    op.create_table(
        "gauges",
        column("gauge", key=True),
        column("model", sa.LargeBinary),
        column("at", Moment, null=True),
        column("advice", sa.LargeBinary, null=True),
        column("history", sa.LargeBinary, null=True),
    )
    op.create_table(
        "goal_models",
        column("name", key=True),
        column("revision", sa.BigInteger),
        column("data", sa.LargeBinary),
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
        "jobs",
        column("target", key=True),
        *map(column, ("id", "kind", "document", "incident")),
        column("hazard", null=True),
        column("level", null=True),
        column("revision", sa.BigInteger),
        *map(column, ("state", "service", "reason")),
        column("since", Moment),
        column("number", sa.BigInteger),
        column("trace"),
        sa.Index("jobs_id", "id", unique=True),
        sa.Index("jobs_number", "number"),
        sa.Index("jobs_state", "state"),
    )
    op.create_table(
        "marks",
        column("incident", key=True),
        column("step", key=True),
        column("occurrence", sa.Integer, key=True),
        *map(column, ("state", "note", "by")),
        column("at", Moment),
        column("revision", sa.BigInteger),
    )
    op.create_table(
        "messages",
        column("number", sa.BigInteger, key=True),
        column("key"),
        column("cluster", sa.BigInteger),
        *map(column, ("source", "author")),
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
        sa.Index("messages_cluster", "cluster"),
        sa.Index("messages_key", "key", unique=True),
    )
    op.create_table("office", column("id", sa.BigInteger, key=True), column("data", sa.LargeBinary))
    op.create_table(
        "outbox",
        column("number", sa.BigInteger, key=True),
        *map(column, ("id", "subject", "key", "trace")),
        column("payload", sa.LargeBinary),
    )
    op.create_table(
        "parcels",
        column("number", sa.BigInteger, key=True),
        *map(column, ("service", "name")),
        column("needs_bus", sa.Boolean),
        column("data", sa.LargeBinary),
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
        "proposals",
        column("number", sa.BigInteger, key=True),
        *map(column, ("incident", "digest", "kind", "subject", "statement", "state", "by")),
        column("at", Moment),
        sa.Index("proposals_digest", "digest", unique=True),
    )
    op.create_table("readings", column("document", key=True), column("data", sa.LargeBinary))
    op.create_table(
        "reports",
        column("id", key=True),
        *map(column, ("incident", "actor", "by")),
        column("at", Moment),
        column("text"),
        column("marking", sa.LargeBinary),
        column("failure"),
        column("job", sa.LargeBinary),
        sa.Index("reports_incident", "incident"),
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
        "scans",
        column("incident", key=True),
        column("amended", sa.BigInteger),
        column("after", sa.BigInteger),
        column("until", sa.BigInteger),
        column("duties"),
    )
    op.create_table(
        "sessions", column("digest", key=True), column("login"), column("until", Moment)
    )
    op.create_table(
        "statements",
        column("message", sa.BigInteger, key=True),
        column("at", Moment),
        column("triples", sa.JSON),
    )
    op.create_table(
        "storms",
        column("key", key=True),
        *map(column, ("id", "name", "agency")),
        column("until", Moment),
        column("source"),
        column("received", Moment),
        column("latest", sa.LargeBinary),
        column("data", sa.LargeBinary),
        sa.Index("storms_until", "until"),
    )
    op.create_table("tallies", column("name", key=True), column("count", sa.BigInteger))
    op.create_table(
        "users",
        column("login", key=True),
        *map(column, ("name", "role")),
        column("actors", sa.JSON),
        column("hash"),
    )
    op.create_table(
        "withdrawals",
        column("key", key=True),
        column("msg_type"),
        column("sent", Moment),
        column("stored", Moment),
    )
    for statement in APPEND_ONLY[op.get_bind().dialect.name]:
        op.execute(statement)
