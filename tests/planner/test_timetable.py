from dataclasses import replace
from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan_planner.scheduling.jobs import Job, cost, ready
from stormplan_planner.scheduling.load import Load
from stormplan_planner.scheduling.timetable import critical_path, latest_starts, timetable

H = 3600


@st.composite
def work(draw, most=9):
    jobs = []
    for number in range(draw(st.integers(1, most))):
        hours = st.integers(0, 12).map(lambda n: n * H)
        jobs.append(
            Job(
                duration=H * draw(st.integers(0, 3)),
                release=draw(st.just(0) | hours),
                due=draw(st.none() | hours),
                after=sorted(draw(st.sets(st.sampled_from(range(number)), max_size=2)))
                if number
                else [],
                holds=sorted(draw(st.sets(st.sampled_from("ab")))),
            )
        )
    return jobs, {"a": 1, "b": draw(st.integers(1, 2))}


def assert_feasible(jobs, teams, starts):
    for job, start in zip(jobs, starts, strict=True):
        assert start >= job.release
        assert all(start >= starts[other] + jobs[other].duration for other in job.after)
        for name in teams:
            busy = [
                other
                for other, begun in zip(jobs, starts, strict=True)
                if name in other.holds and begun <= start < begun + other.duration
            ]
            assert len(busy) <= teams[name]


@settings(max_examples=40)
@given(work())
def test_a_timetable_keeps_links_and_teams_and_stays_put_when_nothing_changes(case):
    jobs, teams = case
    starts = timetable(jobs, teams)
    assert_feasible(jobs, teams, starts)
    again = [replace(job, was=start) for job, start in zip(jobs, starts, strict=True)]
    assert timetable(again, teams) == starts


@settings(max_examples=40)
@given(work(most=5))
def test_no_order_of_the_jobs_misses_fewer_deadlines_or_is_less_late(case):
    jobs, teams = case
    found = cost(jobs, timetable(jobs, teams))[:2]
    for order in permutations(range(len(jobs))):
        if all(order.index(a) < order.index(n) for n in order for a in jobs[n].after):
            load, starts = Load(teams), [0] * len(jobs)
            for n in order:
                starts[n] = load.book(jobs[n], ready(jobs, jobs[n], starts))
            assert found <= cost(jobs, starts)[:2]


def test_cp_sat_leaves_a_team_idle_for_the_urgent_job_that_list_scheduling_would_miss():
    jobs = [
        Job(duration=4 * H, due=7 * H, holds="a"),
        Job(duration=1 * H, release=H, due=5 * H, holds="a"),
        Job(duration=2 * H, release=4 * H, due=8 * H, holds="a"),
        Job(duration=1 * H, release=3 * H, due=7 * H, holds="a"),
    ]
    assert cost(jobs, timetable(jobs, {"a": 1})).missed == 0


def test_new_work_goes_into_a_gap_and_moves_nothing():
    jobs = [Job(duration=H, holds="a", was=n * H) for n in (0, 1, 3)] + [Job(duration=H, holds="a")]
    assert timetable(jobs, {"a": 1}) == [0, H, 3 * H, 2 * H]


def test_urgent_new_work_displaces_one_job_of_two_hundred():
    jobs = [Job(duration=H, holds="a", was=n * H) for n in range(200)]
    starts = timetable([*jobs, Job(duration=H, holds="a", due=H)], {"a": 1})
    assert starts[-1] == 0
    assert sum(job.was != start for job, start in zip(jobs, starts, strict=False)) == 1


def test_latest_safe_starts_leave_room_for_the_other_work_of_one_team():
    jobs = [Job(duration=H, due=6 * H, holds="a") for _ in range(3)] + [Job(duration=H)]
    latest = latest_starts(jobs, {"a": 1}, timetable(jobs, {"a": 1}))
    assert sorted(latest[:3]) == [3 * H, 4 * H, 5 * H]
    assert latest[3] is None


def test_the_critical_path_runs_through_a_shared_team_to_the_late_job():
    jobs = [
        Job(duration=2 * H, holds="a"),
        Job(duration=H, holds="a"),
        Job(duration=H, after=[1], due=3 * H),
        Job(duration=9 * H),
    ]
    assert critical_path(jobs, [0, 2 * H, 3 * H, 0], range(4)) == [0, 1, 2]
