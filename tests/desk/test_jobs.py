from datetime import timedelta

import pytest

from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.convert import to_proto
from stormplan.errors import Conflict
from stormplan.model.situation import Declaration
from stormplan.v1 import bus_pb2, flow_pb2, reading_pb2
from stormplan_desk import incidents
from stormplan_desk.record import jobs
from tests.desk.harbour import READING, REVIEW, Night


def sent(office, subject, count):
    """Wait until the desk has sent `count` messages and marked their jobs, and give the last."""
    eventually(lambda: len(office.gate.on(subject)) >= count)
    eventually(lambda: all(job.state != "queued" for job in office.desk.jobs()))
    assert len(office.gate.on(subject)) == count
    return office.gate.on(subject)[-1]


def hold(office):
    office.gate.mode, office.gate.sent = "held", []


def reading_for(message):
    reading = to_proto(reading_pb2.Reading, READING)
    return Outgoing(
        "triples", flow_pb2.ReadResult(ticket=message.message.ticket, reading=reading), "r"
    )


def death_of(message, service, reason):
    letter = bus_pb2.DeadLetter(
        subject=message.subject, service=service, reason=reason, payload=message.payload
    )
    return Outgoing("dead", letter, "d")


def test_an_upload_waits_for_the_bus_and_its_reading_is_taken_once(each_office):
    office, desk = each_office, each_office.desk
    office.gate.mode = "down"
    id = desk.upload(b"the plan", "harbour.md").id
    eventually(lambda: desk.jobs()[0].reason == "the bus is down")
    with pytest.raises(Conflict, match="still being read"):
        desk.approve(id, version=1)
    hold(office)
    office.service.context.wake()
    message = sent(office, "documents", 1)
    assert message.message.data == desk.file(id) == b"the plan"
    office.bus.publish([reading_for(message)] * 2)
    assert [entry.act for entry in desk.audit()] == ["uploaded", "read"]
    assert (desk.document(id).state, desk.review(id)[0].reading) == ("draft", READING)


def test_a_dead_letter_fails_its_job_visibly_and_a_retry_makes_the_old_answer_stale(office):
    hold(office)
    id = office.desk.upload(b"the plan", "harbour.md").id
    first = sent(office, "documents", 1)
    office.bus.publish([death_of(first, "extractor", "it is a scan")] * 2)
    [job] = office.desk.wait(document=id)
    assert (job.state, job.service) == ("failed", "extractor")
    assert office.desk.document(id).reason == "it is a scan"
    assert [entry.act for entry in office.desk.audit()] == ["uploaded", "failed"]
    office.desk.retry(job.id)
    second = sent(office, "documents", 2)
    assert second.id != first.id
    office.bus.publish([reading_for(first)])
    assert office.desk.document(id).state == "reading"
    office.bus.publish([reading_for(second)])
    assert office.desk.document(id).state == "draft"


def test_a_job_that_nobody_answers_fails_and_a_late_answer_is_still_taken(office, monkeypatch):
    hold(office)
    id = office.desk.upload(b"the plan", "harbour.md").id
    message = sent(office, "documents", 1)
    monkeypatch.setattr(jobs, "PATIENCE", timedelta())
    office.service.tidy()
    assert "no answer" in office.desk.document(id).reason
    office.bus.publish([reading_for(message)])
    assert (office.desk.document(id).state, office.desk.jobs()[0].state) == ("draft", "done")


def test_a_server_that_starts_sends_what_was_in_flight_again_under_the_same_id(office):
    hold(office)
    office.desk.upload(b"the plan", "harbour.md")
    first = sent(office, "documents", 1)
    office.service.warm()
    assert sent(office, "documents", 2).id == first.id


def test_a_plan_for_a_level_that_has_since_been_raised_is_rejected(office, night):
    hold(office)
    night.mark("inspect")
    old = sent(office, "reviews", 1)
    night.amend(Declaration(level="II"))
    new = sent(office, "reviews", 2)
    for message, revision in ((old, 2), (new, 4), (old, 4)):
        office.bus.publish([message])
        assert night.desk.plan(night.id).revision == revision
        assert "close" in night.items()


def test_ticks_made_while_a_plan_is_in_the_making_share_one_replanning(office, night):
    hold(office)
    night.mark("inspect")
    first = sent(office, "reviews", 1)
    night.mark("repair")
    night.mark("sign")
    office.bus.publish([first])
    assert [night.states()[duty] for duty in ("inspect", "repair", "sign")] == ["done"] * 3
    office.bus.publish([sent(office, "reviews", 2)])
    assert night.settle().desk.plan(night.id).revision == night.revision


def test_with_the_bus_down_a_declaration_still_gives_its_checklist(office, night):
    with office.bus_is("down"):
        night.amend(Declaration(level="II"))
        board, items = night.desk.board(night.id), night.items()
        assert (board.stale, board.job.state) == (False, "queued")
        assert items["hourly"].due == board.incident.standings[0].since + timedelta(hours=1)
        night.mark("close")
    assert night.settle().states()["close"] == "done"


def test_a_failed_replanning_leaves_the_last_plan_and_says_why(office, night):
    hold(office)
    night.mark("inspect")
    message = sent(office, "reviews", 1)
    junk = Outgoing("reviews", b"\xff", "j")
    office.bus.publish([death_of(junk, "compiler", "junk"), death_of(message, "recognizer", "odd")])
    assert night.desk.board(night.id).job.state == "running"
    office.bus.publish([death_of(message, "compiler", "out of memory")])
    board = night.desk.board(night.id)
    assert (board.job.state, board.job.reason, len(board.items)) == ("failed", "out of memory", 5)
    office.gate.mode = "open"
    night.mark("repair")
    assert night.settle().desk.plan(night.id).revision == night.revision


def test_an_incident_is_replanned_ahead_of_an_approvals_remaining_levels(office):
    hold(office)
    id = office.desk.upload(REVIEW, "harbour.md").id
    office.desk.approve(id, version=1)
    eventually(lambda: office.desk.jobs()[0].state == "running")
    incident = office.desk.open_incident(id, "Haiyan").id
    eventually(lambda: len(office.gate.sent) == 2)
    tickets = [message.message.ticket for message in office.gate.sent]
    assert [ticket.level or ticket.incident for ticket in tickets] == ["III", incident]
    with pytest.raises(Conflict, match="still being made"):
        office.desk.level_plan(id, "II")


def test_a_server_plans_an_open_incident_again_as_time_passes(office, monkeypatch):
    night, closed = Night.open(office.desk).settle(), Night.open(office.desk, drill=True).settle()
    office.desk.close_incident(closed.id, seen=closed.revision)
    office.service.warm()
    hold(office)
    monkeypatch.setattr(incidents, "REFRESH", timedelta())
    office.service.tidy()
    assert sent(office, "reviews", 1).message.ticket.incident == night.id
