import random
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from redis import Redis

from stormplan.errors import BadInput
from stormplan.model.goals import CaseEvent
from stormplan_recognizer.streaming.store import MemoryStore, RedisStore
from stormplan_recognizer.streaming.tracker import WINDOW, Tracker
from tests.recognizer.made import ROUTES, recognition, wander


class Office:
    """A record, a model and any number of trackers on one store."""

    def __init__(self, store=None, method="default"):
        self.store, self.model = store or MemoryStore(), recognition(method)
        self.record, self.reads = defaultdict(list), 0

    def tracker(self):
        return Tracker(self.store, lambda names: dict.fromkeys(names, self.model), self.read, 60)

    def read(self, cases):
        self.reads += 1
        return [event for case in cases for event in self.record[case]]

    def take(self, *events, now=0.0):
        for event in events:
            self.record[event.case].append(event)
        return self.tracker().take(events, now)[-1]

    def sweep(self, now):
        names, answers = self.tracker().sweep(now)
        if names:
            self.tracker().swept(names, now)
        return answers


def events_of(trace, case="east"):
    return [
        CaseEvent(case=case, sequence=i, activity=step, model="m", declared="defend")
        for i, step in enumerate(trace, 1)
    ]


def clean(trace, method="default"):
    return Office(method=method).take(*events_of(trace))


@pytest.fixture
def redis(redis_server):
    with Redis.from_url(redis_server.url) as client:
        yield client


@pytest.fixture(params=["memory", "redis"])
def office(request):
    in_redis = request.param == "redis"
    return Office(RedisStore(request.getfixturevalue("redis")) if in_redis else None)


@settings(max_examples=60)
@given(st.integers(0, 999), st.integers(1, 12), st.sampled_from(["default", "paper"]))
def test_duplicate_late_and_shuffled_events_give_the_clean_answer(seed, length, method):
    rng, trace, office = random.Random(seed), wander(seed, length), Office(method=method)
    events = events_of(trace)
    events += rng.choices(events, k=4)
    rng.shuffle(events)
    while events:
        size = rng.randint(1, 3)
        answer, events = office.take(*events[:size]), events[size:]
    assert answer == clean(trace, method)
    assert answer["probabilities"] == office.model.recognize(trace)["probabilities"]


def test_events_in_order_read_the_record_only_when_the_case_opens(office):
    trace = wander(0, WINDOW + 20)
    answers = [office.take(event) for event in events_of(trace)]
    assert office.reads == 1
    assert answers[-1] == clean(trace)
    assert len(answers[-1]["matched"] + answers[-1]["unexpected"]) == WINDOW


def test_a_missing_event_is_awaited_then_flagged_and_still_counts_if_it_comes(office):
    first, second, third = events_of(ROUTES["defend"][:3])
    assert office.take(first, third)["awaited"] == [2]
    assert office.sweep(0.1) == []
    assert office.sweep(30)[0]["awaited"] == [2]
    (flagged,) = office.sweep(61)
    assert (flagged["awaited"], flagged["lost"], flagged["events"]) == ([], [2], 2)
    assert office.sweep(1000) == []
    assert office.take(second, now=1001) == clean(ROUTES["defend"][:3])


def test_a_record_that_lags_behind_the_bus_is_read_again(office):
    events = events_of(ROUTES["defend"])
    assert office.take(events[-1])["awaited"] == [1, 2, 3, 4]
    office.record["east"] += events
    office.tracker().sweep(1)  # by a replica that dies before it can publish
    assert office.sweep(1) == [clean(ROUTES["defend"])]


def test_a_retracted_step_is_as_if_never_taken(office):
    events = events_of(["warn", "open shelter", "fill bags", ""])
    office.take(*events[:3])
    answer = office.take(replace(events[3], retracts=2))
    assert answer == clean(["warn", "fill bags"]) | {"sequence": 4, "events": 4}


def test_an_open_case_moves_to_a_new_model(office):
    *before, last = events_of(ROUTES["defend"])
    office.take(*before)
    office.model = recognition("paper")
    assert office.take(last) == clean(ROUTES["defend"], "paper")


def test_an_absurd_sequence_number_costs_nothing(office):
    answer = office.take(CaseEvent(case="east", sequence=2**62, activity="warn", model="m"))
    assert (answer["events"], len(answer["awaited"])) == (1, 100)


def test_an_event_without_a_number_is_refused():
    with pytest.raises(BadInput, match="sequence number from 1"):
        Office().take(CaseEvent(case="east", activity="warn", model="m"))


def test_a_flushed_or_rolled_back_redis_changes_no_answer(redis):
    office, trace = Office(RedisStore(redis)), wander(3, 12)
    events = events_of(trace)
    office.take(*events[:3])
    snapshot = {key: redis.get(key) for key in redis.scan_iter()}
    redis.flushall()
    assert office.take(events[0]) == clean(trace[:3])
    office.take(*events[3:9])
    redis.mset(snapshot)
    assert office.take(*events[9:]) == clean(trace)


def test_equal_prefixes_share_one_alignment_by_model_version_and_all_expires(redis):
    office, start = Office(RedisStore(redis)), ["warn", "patrol"]
    events = [*events_of(start), *events_of(start, "west"), *events_of(["warn", "rest"], "north")]
    east, *_ = office.tracker().take(events, 0.0)
    assert len(redis.keys("*:prefix:default:*")) == 1
    office.model = SimpleNamespace(version="default")  # can align nothing itself
    assert office.take(*events_of(start, "south")) == east | {"case": "south"}
    office.model = recognition("paper")
    assert office.take(*events_of(start, "centre"))["weights"]
    assert all(redis.ttl(key) > 0 for key in redis.scan_iter())
