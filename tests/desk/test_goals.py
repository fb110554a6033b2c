import pytest

from benchmarks.servers import eventually
from stormplan.bus import Delivery, Outgoing
from stormplan.errors import Conflict
from stormplan.model.goals import GoalAnswer, StoredModel, levels_model
from stormplan.model.situation import Declaration
from stormplan.v1 import event_pb2, recognizer_pb2
from stormplan_desk.commands import showing
from tests.desk.harbour import REVIEW, Night


def work(night):
    inspect, repair = night.mark("inspect").step, night.mark("repair").step
    night.mark("repair", "open", note="wrong sluice")
    night.mark("sign", "skipped", note="no need")
    night.amend(Declaration(level="II"))
    return inspect, repair


def test_ticks_retractions_and_declarations_are_a_cases_events(each_office):
    night = Night.open(each_office.desk)
    inspect, repair = work(night)
    case = f"{night.id}/typhoon/Water Bureau"
    events = night.desk.case_events([case, f"{night.id}/typhoon/Police"])
    assert [(e.sequence, e.activity, e.retracts, e.declared) for e in events] == [
        (1, inspect, 0, "III"),
        (2, repair, 0, "III"),
        (3, "", 2, "III"),
        (4, "", 0, "II"),
    ]
    assert events[0].model == levels_model(night.document, "typhoon", "Water Bureau")
    eventually(lambda: len(each_office.gate.on("events")) == 4)
    assert {message.key for message in each_office.gate.on("events")} == {case}
    assert night.desk.incident_review(night.id) == (night.document, REVIEW)


def test_a_closed_incident_is_given_to_learn_from_and_a_drill_never(office):
    for drill in (True, False):
        night = Night.open(office.desk, drill=drill)
        inspect, _ = work(night)
        night.amend(Declaration(level="III"))
        night.amend(Declaration(ends=True))
        office.desk.close_incident(night.id, seen=night.revision)
    [message] = eventually(lambda: office.gate.on("logs"))
    log = event_pb2.ClosedLog.FromString(message.payload)
    assert log.incident == night.id
    assert [(case.goal, list(case.activities)) for case in log.cases] == [("II", [inspect])]


def test_events_are_stored_once_and_each_case_keeps_its_newest_answer(each_office):
    def answer(sequence, goal):
        one = recognizer_pb2.GoalAnswer(case="c", incident="i", sequence=sequence, goals=[goal])
        notice = recognizer_pb2.DriftNotice(kind="drift", feedback=3, model="m")
        return Outgoing("goals", recognizer_pb2.GoalUpdate(answers=[one], notices=[notice]), goal)

    desk, bus = each_office.desk, each_office.bus
    bus.publish([answer(2, "tie"), answer(1, "old")])
    bus.publish([answer(2, "new")])
    bus.publish([answer(1, "late")])
    assert [one.goals for one in desk.goals("i")] == [("new",)]
    assert (desk.goals("other"), len(desk.drift_notices())) == ([], 1)

    events = [event_pb2.CaseEvent(case="c", sequence=n, model="m") for n in (2, 1, 2)]
    events.append(event_pb2.CaseEvent(case="c", sequence=3))
    each_office.service.on_events([Delivery(event, "e") for event in events])
    assert [event.sequence for event in desk.case_events(["c"])] == [1, 2]


def test_goal_models_are_saved_together_and_never_over_a_newer_one(each_office):
    desk, first = each_office.desk, StoredModel(name="a", revision=1, data=b"1")
    desk.save_goal_models([first])
    with pytest.raises(Conflict):
        desk.save_goal_models([StoredModel(name="b", revision=1, data=b"1"), first])
    assert desk.goal_models({"a": 0, "b": 0}) == [first]
    assert desk.goal_models({"a": 1}) == []


def test_the_terminal_gives_a_lagging_agencys_steps_in_words(office):
    night = Night.open(office.desk).settle()
    missing = (night.items()["inspect"].step, "no longer in force")
    lags = {"declared": "III", "lagging": True, "missing": missing}
    answer = GoalAnswer(actor="Water Bureau", probabilities={}, goals=("IV",), **lags)
    head, step = showing.goals([answer], night.desk.board(night.id))
    assert "LAGS III" in head and "inspect the sea walls" in step
