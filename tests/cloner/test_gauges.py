from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.servers import eventually
from stormplan.errors import Forbidden, NotFound
from stormplan.model.messages import GaugeReading

NOON = datetime(2020, 6, 1, 12, tzinfo=UTC)


def send(sp, gauge, day, **values):
    reading = GaugeReading(gauge=gauge, time=NOON + timedelta(day), values=values)
    sp.ingest.submit([reading], "test")


def newest(sp, gauge, day):
    def answered():
        advice = sp.desk.gauge_clones([gauge])[0].advice
        return advice if advice and advice.time == NOON + timedelta(day) else None

    eventually(answered)
    return answered()


def test_each_reading_is_answered_with_the_days_before_in_mind(sp, reservoir):
    assert sp.cloner.deploy("upper", reservoir) == ["storage", "inflow"]
    for day in range(7):
        send(sp, "upper", day, storage=50, inflow=day)
    send(sp, "another", 0, storage=50, inflow=99)
    advice = newest(sp, "upper", 6)
    assert advice.state["inflow_7d"] == pytest.approx(3)
    asked = sp.cloner.advise(reservoir, advice.state, today=advice.time.date(), earlier=range(6))
    assert advice.settings == asked.settings
    assert sp.desk.gauge_clones(["another"]) == []


def test_a_late_reading_or_a_wrong_clock_does_not_hold_back_the_newest(local, reservoir):
    local.cloner.deploy("late", reservoir)
    for day in (50_000, 2, 1):
        send(local, "late", day, storage=50, inflow=1)
    assert local.desk.gauge_clones(["late"])[0].advice.time == NOON + timedelta(2)


def test_a_reading_that_cannot_be_used_replaces_the_advice_with_the_cause(local, reservoir):
    local.cloner.deploy("broken", reservoir)
    send(local, "broken", 0, storage=50, inflow=1)
    send(local, "broken", 1, inflow=1)
    advice = newest(local, "broken", 1)
    assert advice.settings == ()
    assert advice.notes == ("No advice: the state lacks storage; it needs storage, inflow.",)


def test_only_an_officer_deploys_and_the_log_says_who(sp, connect_as, reservoir):
    with pytest.raises(Forbidden):
        connect_as("guest", "viewer").cloner.deploy("lower", reservoir)
    connect_as("lin", "officer").cloner.deploy("lower", reservoir)
    assert ("lin", "deploy clone") in [
        (e.by, e.act) for e in sp.desk.audit() if e.subject == "lower"
    ]
    sp.cloner.deploy("lower", None)
    with pytest.raises(NotFound):
        sp.cloner.deploy("lower", None)


@pytest.mark.slow
def test_readings_cross_the_real_bus_and_history_is_kept_in_redis(deployment, reservoir):
    sp = deployment.client
    sp.cloner.deploy("real", reservoir)
    send(sp, "real", 0, storage=50, inflow=2)
    assert "29 of the last 30" in newest(sp, "real", 0).notes[-1]
    send(sp, "real", 1, storage=51, inflow=2)
    assert "28 of the last 30" in newest(sp, "real", 1).notes[-1]
