"""The policy alone, on a clock of the test's own."""

from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stormplan.hosting.scaling import Limits, Policy

TICK = 5
RATE = 300
"""Messages a second that a replica finishes."""


@st.composite
def limits(draw):
    fewest = draw(st.integers(1, 3))
    return Limits(
        fewest=fewest,
        most=fewest + draw(st.integers(0, 8)),
        backlog=draw(st.sampled_from([1, 100, 2000])),
        rise=draw(st.integers(0, 30)),
        calm=draw(st.integers(30, 120)),
    )


spells = st.tuples(st.none() | st.integers(0, 30) | st.integers(0, 50_000), st.integers(1, 40))
lags = st.lists(spells, max_size=30).map(lambda each: [lag for lag, n in each for _ in range(n)])


def moves(limits, lags, replicas):
    """Return (time, before, after) for each change."""
    policy, found = Policy(limits), []
    for tick, lag in enumerate(lags):
        if (wanted := policy.decide(tick * TICK, lag, replicas)) != replicas:
            found.append((tick * TICK, replicas, replicas := wanted))
    return found


def night(arrivals, seconds, limits=None):
    """Close the loop: return each moment's (replicas, lag)."""
    policy, replicas, lag, history = Policy(limits or Limits(most=8)), 1, 0, []
    for now in range(0, seconds, TICK):
        lag = max(0, lag + round((arrivals(now) - RATE * replicas) * TICK))
        replicas = policy.decide(now, lag, replicas)
        history.append((replicas, lag))
    return history


@given(limits(), lags, st.integers(1, 20))
def test_the_first_decision_and_all_later_ones_are_within_the_bounds(limits, lags, replicas):
    policy = Policy(limits)
    for tick, lag in enumerate(lags):
        replicas = policy.decide(tick * TICK, lag, replicas)
        assert limits.fewest <= replicas <= limits.most


@given(limits(), lags)
def test_no_change_follows_another_before_its_wait(limits, lags):
    for (earlier, _, _), (time, before, after) in pairwise(moves(limits, lags, limits.fewest)):
        assert time - earlier >= (limits.rise if after > before else limits.calm)
        assert before - 1 <= after <= 2 * before


@given(limits(), lags)
def test_each_change_rests_on_a_known_backlog_throughout_its_wait(limits, lags):
    for time, before, after in moves(limits, lags, limits.fewest):
        wait = limits.rise if after > before else limits.calm
        seen = lags[(time - wait) // TICK : time // TICK + 1]
        assert None not in seen
        if after > before:
            assert min(seen) > limits.backlog * before
        else:
            assert max(seen) <= limits.backlog * after / 4


def test_a_spike_that_one_replica_clears_in_time_adds_none():
    assert {replicas for replicas, _ in night(lambda now: 1200 * (now == 60), 600)} == {1}


def test_a_burst_gets_every_replica_and_all_but_one_go_after_it():
    history = night(lambda now: 6000 * (now < 60), 3600)
    assert history[90 // TICK][0] == 8
    assert history[-1] == (1, 0)
    turns = [after - before for (before, _), (after, _) in pairwise(history) if after != before]
    assert turns == [1, 2, 4, *[-1] * 7]


@pytest.mark.parametrize("seed", range(20))
def test_a_steady_load_settles_to_a_trial_removal_an_hour_and_never_falls_far_behind(seed):
    random = Random(seed)
    load = random.uniform(1.1, 7) * RATE
    history = night(lambda now: load * random.uniform(0.5, 1.5), 12 * 3600)
    late = history[4 * 3600 // TICK :]
    assert sum(after > before for (before, _), (after, _) in pairwise(late)) <= 8
    assert max(lag for _, lag in late) < 60 * load


def test_the_wait_is_short_again_for_the_next_storm():
    def storms(now):
        return 500 if now < 4 * 3600 else 6000 * (0 <= now - 24 * 3600 < 60)

    assert night(storms, 25 * 3600)[-1] == (1, 0)
