from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.errors import BadInput, Conflict, Unavailable
from stormplan_desk.record import audit, feed, outbox
from stormplan_desk.record.database import Database, metadata
from tests.desk.harbour import REVIEW


def first_change(desk, cursor):
    with closing(desk.watch(cursor)) as notices:
        return next(notice for notice in notices if notice.topic != "alive")


def test_the_migrations_give_the_tables_that_the_code_declares(each_office):
    with each_office.record.read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
    # A sequence would not follow a restore.
    assert [t.name for t in metadata.sorted_tables if t.autoincrement_column is not None] == []


def test_the_database_refuses_to_change_the_audit_log(each_office):
    each_office.desk.upload(REVIEW, "harbour.md")
    for statement in (audit.entries.delete(), audit.entries.update().values(by="nobody")):
        with (
            pytest.raises(sa.exc.DBAPIError, match="append-only"),
            each_office.record.write("test") as write,
        ):
            write.db.execute(statement)
    assert [entry.number for entry in each_office.desk.audit(before=9)] == [2, 1]
    assert [entry.act for entry in each_office.desk.audit(after=1, limit=1)] == ["read"]


def test_a_message_is_sent_only_if_its_transaction_commits(each_office):
    each_office.gate.mode = "held"
    with pytest.raises(Conflict), each_office.service.writing() as write:
        outbox.send(write, [Outgoing("logs", b"rolled back", "")])
        raise Conflict
    with each_office.service.writing() as write:
        outbox.send(write, [Outgoing("logs", data, "") for data in (b"first", b"second")])
    sent = eventually(lambda: each_office.gate.on("logs"))
    assert [message.payload for message in sent] == [b"first", b"second"]


def test_a_watcher_sees_another_desks_writes_and_is_reset_when_too_far_behind(
    each_office, new_office, monkeypatch
):
    desk, other = each_office.desk, new_office(like=each_office).desk
    with closing(desk.watch()) as notices:
        start = next(notices).cursor
        id = other.upload(REVIEW, "harbour.md").id
        assert next(notice for notice in notices if notice.topic != "alive").id == id
    monkeypatch.setattr(feed, "KEPT", 1)
    with each_office.record.write("test") as write:
        feed.prune(write)
    assert first_change(desk, start).topic == first_change(desk, 10**6).topic == "reset"


def test_the_desk_outlives_a_restart_of_postgresql(new_office, postgres):
    desk = new_office("postgresql").desk
    id = desk.upload(REVIEW, "harbour.md").id
    with pytest.raises(BadInput, match="NUL"):
        desk.document("a\0b")
    postgres.stop()
    try:
        with pytest.raises(Unavailable, match="database is unavailable"):
            desk.approve(id, version=1)
    finally:
        postgres.start()
    assert desk.approve(id, version=1).state == "approved"


@pytest.mark.parametrize(
    "url", ["mysql://ann:hunter2@db/x", "ann:hunter2", "postgresql://a:hunter2@b:c/d"]
)
def test_a_wrong_database_url_is_refused_without_showing_its_password(url):
    with pytest.raises(BadInput, match="must read postgresql://") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)
