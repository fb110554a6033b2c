import gzip
import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.errors import BadInput, Conflict, Unavailable
from stormplan_desk.record import audit, feed, outbox
from stormplan_desk.record.database import Database, metadata
from tests.desk.harbour import REVIEW, Night


def backup_of(office):
    file = io.BytesIO()
    office.desk.backup(file)
    return file.getvalue()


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


@pytest.mark.parametrize(("source", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_restored_record_is_the_same_and_finishes_its_work(new_office, source, target):
    old, new = new_office(source), new_office(target)
    night = Night.open(old.desk).settle()
    old.gate.mode = "held"
    tick = {"seen": night.revision, "key": "once"}
    mark = night.mark("inspect", **tick)
    eventually(lambda: old.desk.board(night.id).job.state == "running")
    cursor, data = old.desk.board(night.id).cursor, backup_of(old)

    assert new.desk.restore(io.BytesIO(data))["incidents"] == 1
    *entries, last = new.desk.audit()
    assert (entries, last.act) == (old.desk.audit(), "restored")
    assert (new.desk.documents(), new.desk.incidents()) == (
        old.desk.documents(),
        old.desk.incidents(),
    )
    restored = Night(new.desk, night.document, night.id).settle()
    assert new.desk.plan(night.id).revision == mark.revision
    assert restored.mark("inspect", **tick) == mark
    assert first_change(new.desk, cursor).topic == "reset"
    with pytest.raises(Conflict, match="not empty"):
        new.desk.restore(io.BytesIO(data))


def test_a_backup_under_load_holds_one_moment(each_office, new_office):
    night, stop = Night.open(each_office.desk).settle(), Event()
    each_office.gate.mode = "held"
    step, seen = night.items()["sign"].step, night.revision

    def keep_marking(seen):
        while not stop.is_set():
            seen = night.desk.mark(
                night.id, step, "blocked", seen=seen, note=str(seen + 1)
            ).revision

    with ThreadPoolExecutor() as pool:
        load = pool.submit(keep_marking, seen)
        eventually(lambda: night.revision > seen or load.done())
        try:
            data = backup_of(each_office)
        finally:
            stop.set()
        load.result()
    new = new_office()
    new.desk.restore(io.BytesIO(data))
    restored = Night(new.desk, night.document, night.id).settle()
    entries = new.desk.audit(incident=night.id)
    assert entries == night.desk.audit(incident=night.id, limit=len(entries))
    assert restored.items()["sign"].mark.note == entries[-1].note == str(restored.revision)


def test_a_damaged_or_newer_backup_is_refused_and_leaves_the_record_empty(
    office, new_office, tmp_path
):
    office.desk.upload(REVIEW, "harbour.md")
    data, new = backup_of(office), new_office()
    path = tmp_path / "newer.db"
    path.write_bytes(gzip.decompress(data))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    flipped = data[:-6] + bytes([data[-6] ^ 1]) + data[-5:]
    for bad, message in [
        (data[:-20], "cut short"),
        (flipped, "not a stormplan backup"),
        (b"", "not a stormplan backup"),
        (gzip.compress(path.read_bytes()), "newer stormplan"),
    ]:
        with pytest.raises(BadInput, match=message):
            new.desk.restore(io.BytesIO(bad))
    assert new.desk.audit() == []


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
