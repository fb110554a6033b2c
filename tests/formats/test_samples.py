"""What each release wrote is still read, and what a later one will write is refused clearly."""

import base64
import gzip
import io
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
import redis
import sqlalchemy as sa

import stormplan
from benchmarks.harness import ROOT, STORMPLAN
from stormplan.bus import Outgoing
from stormplan.bus.envelope import seal, unseal
from stormplan.errors import BadInput
from stormplan.gateway.tokens import Tokens, digest
from stormplan.model.cloning import ClonerFile
from stormplan.model.goals import GoalFile
from stormplan.model.messages import Post
from stormplan_cloner.history import History
from stormplan_desk.accounts import Accounts
from stormplan_desk.record import outbox
from stormplan_desk.record.database import Database
from stormplan_extractor.engine import Engine
from stormplan_extractor.triage.triager import Triager
from stormplan_ingest.feeds import read_feeds
from stormplan_ingest.ledger import Ledger
from stormplan_planner.commands.situations import SituationFile
from stormplan_planner.output.record import read_record
from stormplan_recognizer.streaming.store import RedisStore
from tests.formats.rebuild import DOMAIN, PASSWORD, PLEA, PROBLEM, STORY

RELEASES = sorted(Path(__file__).with_name("samples").iterdir())
NEWER = "from a newer stormplan"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def samples(request):
    return request.param


@pytest.fixture
def sp(tmp_path, monkeypatch):
    """An empty data folder, where the samples' messages do not expire."""
    monkeypatch.setenv("STORMPLAN_MESSAGE_DAYS", "3650")
    with stormplan.connect(data=tmp_path) as client:
        yield client


def later(text, field):
    """Return a file as the next version might write it: with its number, and a new field."""
    changed, count = re.subn(rf'"{field}": ?\d+', f'"{field}": 99, "new": []', text, count=1)
    assert count
    return changed


def unzipped(sample, path, change=""):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.decompress(sample.read_bytes()))
    with closing(sqlite3.connect(path)) as db:
        db.executescript(change)
    return path


def holds_the_night(desk):
    (incident,) = desk.incidents()
    board, plan = desk.board(incident.id), desk.plan(incident.id)
    assert (incident.name, incident.standings[0].level, plan.task.level) == ("Typhoon", "I", "I")
    assert "done" in {item.state for item in board.items} and plan.plan.steps
    assert "海滨市" in desk.file(incident.document).decode()
    assert "市水务局" in {duty.actor for duty in desk.review(incident.document)[0].duties}
    assert [entry.act for entry in desk.audit(limit=3)] == ["uploaded", "read", "approved"]
    assert any(message.triples for message in desk.messages())
    assert desk.proposals(states=["confirmed"])[0].subject == "东港路"
    assert all(report.marking.feedback for report in desk.reports(incident.id))
    answers = desk.goals(incident.id)
    assert answers[0].probabilities and desk.case_events([answers[0].case])[0].activity
    watch = desk.storm_watch(incident.id, incident.opened)
    assert (watch.followed, watch.site.lat, len(watch.storm.fixes) > 5) == (True, 21.75, True)
    assert desk.alerts(past=True)[0].alert.identifier == "drill-3"
    (gauge,) = desk.gauge_clones(["upper"], models=True)
    assert gauge.advice.settings and History.load(gauge.history).newest.time == gauge.advice.time


def test_a_database_opens_with_all_that_it_held(samples, sp, tmp_path):
    path = unzipped(samples / "record.db.gz", tmp_path / "desk/record.db")
    holds_the_night(sp.desk)
    with closing(Database(path)) as record:
        accounts = Accounts(record)
        assert accounts.signed_in(accounts.sign_in("Lin", PASSWORD, "")).role == "officer"


def test_a_backup_restores_with_its_tokens_ledger_and_backlog(samples, sp, tmp_path):
    with (samples / "night.backup").open("rb") as file:
        sp.desk.restore(file)
    holds_the_night(sp.desk)
    desk = sp.transport.service("desk").service
    outbox.relay(desk.record, sp.transport.bus, outbox.backlog)
    assert sp.desk.messages()[-1].text == PLEA
    assert [(token.name, token.held) for token in sp.gateway.tokens()] == [("Water", True)]
    assert sp.ingest.submit([Post(id="plea", text=PLEA)], "sms").repeated == 1
    assert read_feeds(tmp_path / "feeds.toml").source[0].name == "sms"


def test_a_newer_database_or_backup_is_refused(samples, sp, tmp_path):
    change = "UPDATE alembic_version SET version_num = '9999'"
    path = unzipped(samples / "night.backup", tmp_path / "later/record.db", change)
    with pytest.raises(BadInput, match=NEWER):
        sp.desk.restore(io.BytesIO(gzip.compress(path.read_bytes())))
    with (
        closing(Database(path)) as record,
        pytest.raises(BadInput, match=NEWER),
        record.read() as db,
    ):
        db.execute(sa.select(1))


def test_a_message_that_waits_on_the_bus_is_still_addressed_and_understood(samples, sp):
    for stored in json.loads((samples / "bus.json").read_bytes()):
        received = unseal(base64.b64decode(stored["payload"]), stored["headers"], "")
        message = Outgoing(stored["subject"], *received)
        assert seal(message).address == stored["address"]
        sp.transport.bus.publish([message])
    assert [(m.source, m.text) for m in sp.desk.messages()][-1] == ("sms", PLEA)


def test_what_redis_holds_is_read(samples, redis_server):
    stored = json.loads((samples / "redis.json").read_bytes())
    with redis.Redis.from_url(redis_server.url) as server:
        server.mset({key: base64.b64decode(value) for key, value in stored.items()})
        name = next(key for key in stored if ":case:" in key).partition(":case:")[2]
        (case,) = RedisStore(server).load([name])
    assert case.name == name and case.sequence > 0


def test_tokens_open(samples, tmp_path):
    text, path = (samples / "tokens.json").read_text(), tmp_path / "gateway/tokens.json"
    path.parent.mkdir()
    path.write_text(text)
    secret = json.loads((samples / "known.json").read_bytes())["token"]
    assert Tokens(tmp_path).valid()[digest(secret)].actors == ("市水务局",)
    path.write_text(later(text, "format"))
    with pytest.raises(BadInput, match=NEWER):
        Tokens(tmp_path).valid()


def test_a_ledger_opens(samples, sp, tmp_path):
    sample = samples / "ledger.db.gz"
    unzipped(sample, tmp_path / "ingest/ledger.db")
    assert sp.ingest.submit([Post(id="plea", text=PLEA)], "sms").repeated == 1
    with pytest.raises(BadInput, match=NEWER):
        Ledger(unzipped(sample, tmp_path / "later.db", "PRAGMA user_version = 99"))


def test_a_feeds_file_opens(samples, tmp_path):
    assert read_feeds(samples / "feeds.toml").location == (21.75, 111.95)
    (path := tmp_path / "feeds.toml").write_text("format = 99\nnew = []")
    with pytest.raises(BadInput, match=NEWER):
        read_feeds(path)


@pytest.mark.parametrize("name", ["review.xlsx", "review.csv", "review.yaml"])
def test_a_review_file_opens_with_its_edit(samples, local, name):
    data = (samples / name).read_bytes()
    (edited,) = local.compiler.open_review(data, name).edited
    assert (edited.actor, edited.within) == ("市水务局", "PT2H")
    if not name.endswith("xlsx"):
        with pytest.raises(BadInput, match=NEWER):
            local.compiler.open_review(
                data.replace(b"stormplan-review 1", b"stormplan-review 99"), name
            )


def test_a_plan_and_its_situation_are_read_back(samples):
    plan, state = ((samples / name).read_text("utf-8") for name in ("plan.json", "situation.json"))
    assert len(read_record(plan, "plan.json").steps) > 5
    situation = SituationFile(state, "situation.json").situation(UTC, datetime.now(UTC))
    assert (
        situation.landfall == read_record(plan, "").landfall == datetime(2027, 9, 9, 12, tzinfo=UTC)
    )
    assert (situation.declarations[0].level, situation.unavailable) == ("III", ("跨海大桥",))
    for read, text in ((read_record, plan), (SituationFile, state)):
        with pytest.raises(BadInput, match=NEWER):
            read(later(text, "version"), "later.json")


def test_a_goal_model_opens(samples, local):
    data = (samples / "goals.model").read_bytes()
    answer = local.recognizer.recognize(GoalFile(data=data, name="goals"), ["warn", "stock"])
    assert answer.goals == ("shelter",)
    newer = GoalFile(data=later(gzip.decompress(data).decode(), "version").encode(), name="goals")
    with pytest.raises(BadInput, match=NEWER):
        local.recognizer.recognize(newer, ["warn"])


def test_a_clone_opens(samples, local):
    text, state = (samples / "reservoir.clone").read_text(), {"storage": 600, "inflow": 20}
    (setting,) = local.cloner.advise(ClonerFile(text.encode(), "clone"), state).settings
    assert setting.value == pytest.approx(25, abs=3)
    with pytest.raises(BadInput, match=NEWER):
        local.cloner.advise(ClonerFile(later(text, "version").encode(), "clone"), state)


def test_a_grader_opens(samples, local):
    text, story = (samples / "grader.json").read_text(), "".join(STORY)
    marking = local.advisor.advise(story, [story, STORY[0]], grader=text.encode())
    assert [one.grade for one in marking.feedback] == ["good", "poor"]
    with pytest.raises(BadInput, match=NEWER):
        local.advisor.advise(story, [story], grader=later(text, "format").encode())


def test_an_order_model_opens(samples, local):
    def follow(model):
        return local.planner.follow(DOMAIN, PROBLEM, "Zorble boat 2.", finish=False, model=model)

    sample = samples / "orders.npz"
    assert [step.action for step in follow(sample.read_bytes()).steps] == ["(moor b2)"]
    np.savez(newer := io.BytesIO(), format=99)
    with pytest.raises(BadInput, match=NEWER):
        follow(newer.getvalue())


def test_accepted_orders_are_learned_from(samples, cli, tmp_path):
    accepted, out = samples / "accepted.jsonl", ("--out", tmp_path / "orders.npz")
    done = cli("follow", "train", "pddl", accepted, *out, "--json")
    assert json.loads(done.stdout)["demonstrations"] == 1
    (newer := tmp_path / "later.jsonl").write_text(later(accepted.read_text(), "format"))
    assert NEWER in cli("follow", "train", "pddl", newer, *out).stderr


def test_the_folders_of_a_tagger_and_of_triage_open(samples, tmp_path):
    shutil.unpack_archive(samples / "models.zip", tmp_path)
    with closing(Engine(tmp_path / "tagger", threads=1)) as engine:
        expected = json.loads((tmp_path / "embedding.json").read_bytes())
        assert engine.embed([PLEA])[0] == pytest.approx(expected, abs=0.02)
        assert len(engine.model.tagger.tag([PLEA], "duties")) == 1
        (triage,) = Triager(engine, tmp_path / "triage").triage([PLEA])
        assert (triage.informative, triage.category) == (True, "requests_or_urgent_needs")
        for name, load in {"tagger": Engine, "triage": lambda at: Triager(engine, at)}.items():
            manifest = tmp_path / name / "manifest.json"
            manifest.write_text(later(manifest.read_text(), "format"))
            with pytest.raises(BadInput, match=NEWER):
                load(manifest.parent)


def test_no_change_to_the_protos_breaks_what_is_stored_or_a_callers_code(samples, tmp_path):
    def breaking(folder):
        against = ("--against", samples / "protos.binpb.gz")
        buf = [STORMPLAN.with_name("buf"), "breaking", *against]
        return subprocess.run(buf, cwd=folder, capture_output=True, text=True)

    done = breaking(ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    path = shutil.copytree(ROOT / "proto", tmp_path / "proto") / "stormplan/v1/bus.proto"
    path.write_text(path.read_text().replace("bytes payload = 5", "bytes payload = 50"))
    assert "DeadLetter" in breaking(tmp_path).stdout
