import gzip
import io
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

import pytest

import stormplan
from benchmarks.servers import eventually
from drill.night import PLAN
from drill.snapshot import all_messages, differences, snapshot
from stormplan.bus import Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.errors import BadInput, Conflict, Unauthenticated, Unavailable
from stormplan.model.messages import Post
from stormplan.model.situation import Declaration
from stormplan.v1.event_pb2 import CaseEvent, ClosedLog
from stormplan_desk.record import outside
from tests.desk.harbour import REVIEW, Night, paused
from tests.desk.test_record import first_change

SERVICES = ("--only", "advisor,compiler,desk,extractor,ingest,planner", "--hung-after", "600")
WEBHOOK = '[[source]]\nname = "sms"\nkind = "webhook"\n'


def backup_of(office):
    file = io.BytesIO()
    office.desk.backup(file)
    return file.getvalue()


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


def test_what_the_recognizer_had_not_answered_is_sent_again(office, new_office):
    night = Night.open(office.desk).settle()
    night.mark("inspect")
    night.amend(Declaration(ends=True))
    office.desk.close_incident(night.id, seen=night.revision)
    (log,) = eventually(lambda: office.gate.on("logs"))
    new = new_office()
    new.desk.restore(io.BytesIO(backup_of(office)))
    again = eventually(lambda: new.gate.on("logs"))[-1]
    assert (again.id, ClosedLog.FromString(again.payload).incident) == (log.id, night.id)
    sequences = {CaseEvent.FromString(one.payload).sequence for one in new.gate.on("events")}
    assert sequences == {1, 2}


def test_a_backup_without_the_bus_says_so_and_vouches_for_no_message(office, new_office):
    post = Post(id="1", text="Quay Road is flooded", author="ann")
    office.sp.ingest.submit([post], "sms")

    def down(subject):
        raise Unavailable("NATS is down")

    office.gate.unfinished = down
    (missing,) = office.desk.backup(file := io.BytesIO())
    assert missing == "the messages that wait on the bus: NATS is down"
    new = new_office()
    new.desk.restore(io.BytesIO(file.getvalue()))
    assert new.sp.ingest.submit([post], "sms").accepted == 1
    new.sp.ingest.submit([Post(author="ann", deleted=True)], "sms")
    assert new.desk.messages() == []


def test_a_ledger_that_outlived_the_record_takes_messages_again_and_erases_again(office):
    ingest, file = office.sp.ingest, io.BytesIO()
    early, late = Post(id="1", text="Quay Road is flooded"), Post(id="2", text="Pier 4 is closed")
    ingest.submit([early], "sms")
    office.desk.backup(file)
    ingest.submit([late, Post(id="1", deleted=True)], "sms")
    office.sp.close()
    for path in office.sp.transport.root.glob("desk/record.db*"):
        path.unlink()
    with stormplan.connect(data=office.sp.transport.root) as sp:
        sp.desk.restore(io.BytesIO(file.getvalue()))
        assert sp.desk.messages() == []
        assert sp.ingest.submit([early, late], "sms").accepted == 1
        assert [message.text for message in sp.desk.messages()] == [late.text]


def test_a_backup_goes_through_pipes(office, tmp_path):
    office.desk.upload(REVIEW, "harbour.md")
    command = [sys.executable, "-m", "stormplan"]
    data = subprocess.check_output([*command, "backup", "-", "--data", office.sp.transport.root])
    said = subprocess.check_output([*command, "restore", "-", "--data", tmp_path], input=data)
    assert b"documents: 1" in said


def test_every_subject_is_in_a_backup_or_is_sent_again_from_the_record():
    from_the_record = {"documents", "triples", "reviews", "domains", "plans", "reports", "feeds"}
    assert set(stormplan.catalog.consumers()) == {*outside.SUBJECTS, *from_the_record}


@contextmanager
def load(sp, source):
    """Keep sending messages, and give the texts that have been acknowledged."""
    sent, stop = [], Event()

    def send():
        while not stop.wait(0.02) and len(sent) < 300:
            post = Post(id=str(len(sent)), text=f"{source}: water at house {len(sent)}")
            sp.ingest.submit([post], source)
            sent.append(post.text)

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send)
        try:
            eventually(lambda: len(sent) > 10 or sending.done())
            yield sent
        finally:
            stop.set()
        sending.result()


def finished(deployment, incident):
    """Return the record once all work has ended, without the load and the restores."""
    sp = deployment.client

    def idle():
        counts = deployment.wait_until_healthy().counts
        ours = ("waiting.desk", "waiting.extractor", "waiting.ingest")
        waiting = any(count for name, count in counts.items() if name.startswith(ours))
        done = counts["messages.processed"] >= counts["messages.accepted"] > 0 and not waiting
        return done and all(report.marking for report in sp.desk.reports(incident))

    eventually(lambda: sp.desk.wait() == [] and idle())
    record = snapshot(sp)
    # Only the last deployment has a recognizer.
    record["incidents"]["Typhoon"] |= dict.fromkeys(("goals", "events", "models"))
    audit = [entry | {"number": 0} for entry in record["audit"] if entry["act"] != "restored"]
    own = {
        part: {name: value for name, value in record[part].items() if "load" not in name}
        for part in ("messages", "clusters")
    }
    return record | own | {"audit": audit, "feeds": []}


def back_up_under_load(old, incident, name, cli, file):
    """Leave work of each kind in flight, and return the load's texts from before the backup."""
    sp, desk = old.client, old.client.desk
    with paused(old, "extractor", "planner", "advisor"), load(sp, f"load {name}") as sent:
        board = desk.board(incident)
        item = next(item for item in board.items if item.state == "planned")
        desk.mark(incident, item.step, seen=board.incident.revision)
        desk.upload(f"The Harbour Master shall close the {name} gate.".encode(), f"{name}.txt")
        desk.file_report(incident, item.actor, f"已{item.action}{item.object}。")
        plea = Post(id=name, text=f"Help, we are trapped at the {name} mill", author="ann")
        sp.ingest.submit([plea], "sms")
        eventually(lambda: [job.state for job in desk.jobs(unfinished=True)] == ["running"] * 2)
        before = list(sent)
        done = cli("backup", file, "--data", old.data)
    assert (done.returncode, done.stderr) == (0, "")
    return before


@pytest.mark.slow
def test_a_backup_under_load_restores_to_the_same_record_and_its_work_finishes(
    up, cli, postgres, monkeypatch, tmp_path
):
    """From SQLite into a running deployment on PostgreSQL, and from there into a new folder."""
    (tmp_path / "first").mkdir()
    (tmp_path / "first/feeds.toml").write_text(WEBHOOK)
    first = up(tmp_path / "first", *SERVICES)
    desk = first.client.desk
    plan = desk.upload(PLAN.read_bytes(), PLAN.name).id
    desk.wait()
    desk.approve(plan, version=1)
    incident = desk.open_incident(plan, "Typhoon").id
    desk.amend(incident, Declaration(level="II"), seen=1)
    token = first.client.gateway.create_token("Water", "viewer").secret
    with closing(JetStreamBus(first.secret("nats-url"), "test")) as bus:
        bus.publish([Outgoing("messages", b"\xff" * 600_000, "torn")])
    eventually(lambda: desk.wait() == [] and list(first.client.gateway.dead()))

    sent = back_up_under_load(first, incident, "north", cli, tmp_path / "first.backup")
    with monkeypatch.context() as patch:
        patch.setenv("STORMPLAN_DATABASE_URL", postgres.new_database())
        second = up(None, *SERVICES)
    assert cli("restore", tmp_path / "first.backup", "--data", second.data).returncode == 0
    records = finished(first, incident), finished(second, incident)
    assert list(differences(*records)) == []
    first.stop()

    sent += back_up_under_load(second, incident, "south", cli, tmp_path / "second.backup")
    assert cli("restore", tmp_path / "second.backup", "--data", tmp_path / "third").returncode == 0
    third = up(tmp_path / "third")
    sp = third.client
    assert list(differences(finished(second, incident), finished(third, incident))) == []
    eventually(lambda: sum(answer.events for answer in sp.desk.goals(incident)) == 2)
    texts = [message.text for message in all_messages(sp)]
    assert set(sent) <= set(texts) and len(texts) == len(set(texts))
    assert [letter.id for letter in eventually(lambda: list(sp.gateway.dead()))] == ["torn"]
    assert third.secret("webhook-sms") == first.secret("webhook-sms") and third.said["webhook"]

    sp.ingest.submit([Post(author="ann", deleted=True)], "sms")
    eventually(lambda: not any("trapped" in message.text for message in all_messages(sp)))
    with stormplan.connect(third.server, token=token) as agency:
        with pytest.raises(Unauthenticated):
            agency.desk.incidents()
        assert "Water" in cli("token", "admit", "--all", "--data", third.data).stdout
        assert agency.desk.incidents()[0].id == incident
