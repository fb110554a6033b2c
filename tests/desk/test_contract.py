"""The desk behaves alike in process and over gRPC."""

import io
from contextlib import closing
from dataclasses import replace
from uuid import uuid4

import pytest

from stormplan.errors import BadInput, Conflict, Forbidden, NotFound
from stormplan.model.situation import Declaration
from tests.desk.harbour import REVIEW, Night


def test_a_night_runs_from_approval_to_handover(sp):
    night = Night.open(sp.desk, drill=True, zone="Asia/Shanghai").settle()
    assert night.states() == {
        "inspect": "planned",
        "repair": "planned",
        "sign": "planned",
        "report": "planned",
        "pump": "waiting",
    }
    night.mark("inspect", note="no cracks")
    stored = night.settle().desk.plan(night.id)
    assert "(define (domain" in stored.task.domain
    assert (stored.plan.zone, len(stored.plan.actions)) == ("Asia/Shanghai", 3)
    assert sp.desk.level_plan(night.document, "ii").task.level == "II"
    assert {"Police", "Fire Brigade", "Welfare Office"} <= set(sp.desk.actors())

    handover = sp.desk.handover(night.id)
    assert [entry.act for entry in handover.entries] == ["opened", "declared", "done"]
    assert all(entry.drill for entry in handover.entries)
    assert handover.board.items[-1].mark.note == "no cracks"
    assert [clause.section for clause in handover.board.unread] == ["2"]
    assert sp.desk.close_incident(night.id, seen=night.revision).closed
    with pytest.raises(Conflict, match="was closed"):
        night.mark("repair")


def test_an_agency_marks_only_its_own_duties_and_decides_nothing(sp, connect_as):
    night = Night.open(sp.desk)
    police = connect_as("pat", "agency", ["Police"]).desk
    assert night.mark("sign", "blocked", by=police, note="no pen").by == "pat"
    with pytest.raises(Forbidden, match="pat cannot act for Water Bureau"):
        night.mark("inspect", by=police)
    with pytest.raises(Forbidden):
        police.amend(night.id, Declaration(level="II"), seen=night.revision)
    with pytest.raises(Forbidden):
        night.mark("sign", by=connect_as("val", "viewer", ["Police"]).desk)
    with pytest.raises(Forbidden):
        connect_as("olga", "officer").desk.backup(io.BytesIO())
    assert night.states()["inspect"] == "planned"


def test_a_write_sent_again_with_its_key_happens_once(sp, connect_as):
    key = uuid4().hex
    first = sp.desk.upload(REVIEW, "a.md", key=key)
    assert sp.desk.upload(REVIEW, "a.md", key=key) == first
    assert connect_as("olga", "officer").desk.upload(REVIEW, "a.md", key=key).id != first.id
    with pytest.raises(BadInput, match="used for another request"):
        sp.desk.upload(replace(REVIEW, orders=()), "a.md", key=key)

    night = Night.open(sp.desk, level=None)
    declare = {"seen": 1, "key": uuid4().hex}
    declared = night.amend(Declaration(level="3"), **declare)
    assert night.amend(Declaration(level="3"), **declare) == declared
    tick = {"seen": 2, "key": uuid4().hex}
    assert night.mark("sign", **tick) == night.mark("sign", **tick)
    acts = [entry.act for entry in sp.desk.audit(incident=night.id)]
    assert acts == ["opened", "declared", "done"]


def test_watch_resumes_from_a_boards_cursor_without_a_gap(sp):
    night = Night.open(sp.desk).settle()
    cursor = sp.desk.board(night.id).cursor
    first = night.mark("inspect")
    with closing(sp.desk.watch(cursor, incident=night.id, topics=["step"])) as notices:
        changes = (notice for notice in notices if notice.topic != "alive")
        missed = next(changes)
        second = night.mark("repair")
        assert [missed.id, next(changes).id] == [first.step, second.step]
    with closing(sp.desk.watch(missed.cursor, incident=night.id, topics=["step"])) as notices:
        assert [next(notices).topic, next(notices).id] == ["alive", second.step]


def test_unknown_things_and_bad_values_are_named(sp):
    with pytest.raises(NotFound, match="no document 'x'"):
        sp.desk.review("x")
    with pytest.raises(NotFound, match="no incident 'x'"):
        sp.desk.board("x")
    with pytest.raises(BadInput, match=r"a.md: is empty"):
        sp.desk.upload(b"", "a.md")
    with pytest.raises(BadInput, match="NUL"):
        sp.desk.upload(b"text", "a\0.md")
    with pytest.raises(BadInput, match="not a stormplan backup"):
        sp.desk.restore(io.BytesIO(b"text"))
