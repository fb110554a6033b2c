from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from redis import Redis

from benchmarks.servers import eventually
from stormplan.errors import Conflict, Forbidden, NotFound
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


def test_the_advice_is_the_same_in_whatever_order_the_readings_come(local, reservoir):
    advice = []
    for gauge, days in (("ordered", (0, 1, 2, 3)), ("shuffled", (2, 3, 0, 1, 0))):
        local.cloner.deploy(gauge, reservoir)
        for day in days:
            send(local, gauge, day, storage=50, inflow=1 + 3 * day)
        advice.append(replace(newest(local, gauge, 3), gauge=""))
    assert advice[0] == advice[1]


def test_a_replica_cannot_overwrite_a_history_that_it_has_not_read(sp, reservoir):
    sp.cloner.deploy("shared", reservoir)
    sp.desk.save_gauge_histories({"shared": (b"", b"one's"), "no clone": (b"", b"lost")})
    with pytest.raises(Conflict):
        sp.desk.save_gauge_histories({"shared": (b"", b"the other's")})
    assert sp.desk.gauge_clones(["shared"], models=True)[0].history == b"one's"


def test_a_deployment_that_is_sent_again_with_its_key_is_logged_once(sp, reservoir):
    for _ in range(2):
        sp.cloner.deploy("twice", reservoir, key="deploy twice")
    assert sum(entry.subject == "twice" for entry in sp.desk.whole_audit()) == 1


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
def test_readings_cross_the_real_bus_and_their_history_outlives_redis(up, reservoir):
    deployment = up(None, "--only", "cloner,desk,ingest")
    sp = deployment.client
    sp.cloner.deploy("real", reservoir)
    send(sp, "real", 0, storage=50, inflow=2)
    assert "29 of the last 30" in newest(sp, "real", 0).notes[-1]
    Redis.from_url(deployment.secret("redis-url")).flushall()
    send(sp, "real", 1, storage=51, inflow=2)
    assert "28 of the last 30" in newest(sp, "real", 1).notes[-1]
