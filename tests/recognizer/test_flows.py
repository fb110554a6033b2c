import pytest

import stormplan
from benchmarks.goals_bus import Replicas
from benchmarks.servers import eventually
from stormplan.bus import Outgoing
from stormplan.model.goals import levels_model
from stormplan.model.situation import Declaration
from stormplan.v1 import event_pb2
from stormplan_recognizer.model import load
from tests.recognizer.made import HISTORY, REVIEW, ROUTES, log_of, wander
from tests.recognizer.test_adaptation import SWAPPED


@pytest.fixture
def alone(tmp_path):
    with stormplan.connect(data=tmp_path) as client:
        yield client


def test_on_its_first_night_the_desk_flags_a_district_that_lags(alone):
    desk = alone.desk
    document = desk.upload(REVIEW, "district.md").id
    desk.approve(document, version=1)
    incident = desk.open_incident(document, "Yagi").id

    def seen():
        desk.wait(document=document)
        return desk.incident(incident).revision

    def steps():
        return {item.duty: item.step for item in desk.board(incident).items}

    def answer(events):
        return eventually(lambda: [a for a in desk.goals(incident) if a.events == events])[0]

    desk.amend(incident, Declaration(level="III"), seen=seen())
    for duty in ("inspect", "repair", "log"):
        desk.mark(incident, seen=seen(), step=steps()[duty], state="done")
    assert not answer(3).lagging
    desk.amend(incident, Declaration(level="II"), seen=seen())
    assert (answer(4).goals, answer(4).lagging, seen() > 0) == (("III",), True, True)
    assert answer(4).missing == (steps()["close"], steps()["recall"])
    for duty in ("close", "recall"):
        desk.mark(incident, seen=seen(), step=steps()[duty], state="done")
    assert (answer(6).goals, answer(6).lagging) == (("II",), False)

    desk.amend(incident, Declaration(ends=True), seen=seen())
    desk.close_incident(incident, seen=seen())
    name = levels_model(document, "typhoon", "East District")
    (example,) = eventually(lambda: load(desk.goal_models({name: 0})[0].data, name).history)
    assert (example.goal, len(example.trace)) == ("II", 5)


def test_a_closed_log_adapts_its_model_once_however_often_it_is_delivered(alone):
    alone.recognizer.deploy("towns", alone.recognizer.learn(log_of(HISTORY)))
    cases = [
        event_pb2.ClosedCase(model="towns", goal=e.goal, activities=e.trace) for e in SWAPPED * 8
    ]
    alone.transport.bus.publish([Outgoing("logs", event_pb2.ClosedLog(cases=cases), "one")] * 2)
    assert load(alone.desk.goal_models({"towns": 0})[0].data, "towns").memory.feedback == 16
    assert sorted(notice.kind for notice in alone.desk.drift_notices()) == ["drift", "relearned"]
    assert alone.recognizer.recognize("towns", ROUTES["defend"]).goals == ("evacuate",)


@pytest.mark.slow
def test_killing_a_replica_and_redis_midway_changes_no_final_answer(tmp_path, local):
    model = local.recognizer.learn(log_of(HISTORY))
    traces = {f"town-{seed}": wander(seed, 9) for seed in range(60)}
    with Replicas(tmp_path) as replicas:
        replicas.up.client.recognizer.deploy("towns", model)
        replicas.add()
        replicas.send(traces, "towns", range(3))
        replicas.wait_for(traces, 3)
        replicas.send(traces, "towns", range(3, 6))
        replicas.kill_added()
        replicas.up.kill("redis")
        replicas.send(traces, "towns", range(6, 9))
        answers = replicas.wait_for(traces, 9)
    for case, trace in traces.items():
        clean = local.recognizer.recognize(model, trace)
        assert (answers[case].probabilities, answers[case].matched, answers[case].costs) == (
            clean.probabilities,
            clean.matched,
            clean.costs,
        )
