from dataclasses import replace

import pytest

from stormplan.errors import BadInput
from stormplan.model.plan import Cause
from stormplan.model.situation import Capacity, Declaration, Fact, Tick
from tests.planner.cases import (
    HOUR,
    MINUTE,
    T0,
    duty,
    planned,
    review,
    situation,
    val_accepts_text,
)


def start(step):
    return step.occurrences[0].start


def kinds(task, plan):
    duties = {step.id: step.duty.id for step in task.steps}
    return {duties.get(change.step): change.kind for change in plan.differences}


def timed(sp, state, zone="", previous=None, modality="must", **timing):
    """Schedule one duty with this timing, and return its plan."""
    one = duty("one", "Office", "inspect", "the dam", modality=modality)
    task = sp.compiler.compile(review([one], (), {"one": 0.5}), state)
    (step,) = task.steps
    task = replace(task, steps=(replace(step, timing=replace(step.timing, **timing)),))
    return sp.planner.schedule(task, state, previous, zone)


def test_linked_steps_follow_each_other_and_val_accepts_the_plan(sp, tmp_path):
    task, plan, steps = planned(sp)
    assert [start(steps[id]) - T0 for id in ("survey", "repair", "reopen")] == [
        HOUR * n for n in (0, 1, 3)
    ]
    assert steps["repair"].after == (steps["survey"].id,)
    assert set(steps) == {"survey", "repair", "reopen", "forecast", "close"}
    assert plan.complete
    assert val_accepts_text(tmp_path, task.domain, task.problem, plan.actions)


def test_a_deadline_gives_the_steps_before_it_a_latest_safe_start(local):
    _, plan, steps = planned(local)
    assert steps["repair"].occurrences[0].due == T0 + 4 * HOUR
    assert steps["repair"].occurrences[0].latest_start == T0 + 2 * HOUR
    assert steps["survey"].occurrences[0].latest_start == T0 + HOUR
    assert plan.critical_path == tuple(steps[id].id for id in ("survey", "repair", "reopen"))


def test_a_condition_that_holds_brings_its_step_in_and_one_team_does_one_thing_at_a_time(sp):
    facts = (Fact(condition="if the river floods", at=T0),)
    _, _, steps = planned(sp, facts=facts, capacities=(Capacity(name="Water Office", teams=1),))
    assert start(steps["survey"]) == T0
    assert start(steps["pump"]) == T0 + HOUR


def test_an_agency_with_no_teams_is_refused(sp):
    with pytest.raises(BadInput, match="at least one team"):
        planned(sp, capacities=(Capacity(name="Water Office", teams=0),))


def test_an_outage_blocks_its_dependants_and_the_rest_is_a_valid_plan(sp, tmp_path):
    task, plan, steps = planned(sp, unavailable=("Water Office",))
    assert not plan.complete
    assert {id for id, step in steps.items() if step.state != "blocked"} == {"forecast", "close"}
    assert steps["survey"].causes == (Cause(kind="available", text="Water Office"),)
    assert steps["reopen"].causes == (
        Cause(kind="available", text="Water Office", through=steps["repair"].id),
    )
    assert val_accepts_text(tmp_path, task.domain, plan.partial_problem, plan.actions)
    assert not val_accepts_text(tmp_path, task.domain, task.problem, plan.actions)


def test_an_outage_at_the_head_of_a_long_chain_is_named_at_its_tail(local):
    duties = [duty(f"d{n}", "Office" if n else "Lab", "paint", f"pole {n}") for n in range(1200)]
    orders = [(f"d{n}", f"d{n + 1}") for n in range(1199)]
    _, _, steps = planned(local, review(duties, orders, {}), unavailable=("Lab",))
    assert steps["d1199"].causes[0].text == "Lab"


def test_a_replan_with_no_news_changes_nothing(sp):
    _, first, _ = planned(sp)
    _, again, _ = planned(sp, previous=first, now=T0 + 5 * MINUTE)
    assert again.differences == ()


def test_a_finished_step_stays_finished_and_the_rest_stay_where_they_were(local):
    _, first, before = planned(local)
    now = T0 + 5 * MINUTE
    ticks = (Tick(step=before["survey"].id, at=now),)
    task, plan, steps = planned(local, previous=first, now=now, ticks=ticks)
    assert steps["survey"].state == "done"
    assert steps["repair"].after == ()
    assert start(steps["repair"]) == start(before["repair"])
    assert kinds(task, plan) == {"survey": "done"}
    assert len(plan.actions) == len(first.actions) - 1


def test_a_step_not_ticked_in_its_time_pushes_those_after_it_and_shows_the_miss(local):
    _, first, _ = planned(local)
    task, plan, steps = planned(local, previous=first, now=T0 + 2 * HOUR)
    assert start(steps["repair"]) == T0 + 3 * HOUR
    assert steps["repair"].occurrences[0].late
    assert kinds(task, plan)["reopen"] == "moved"
    assert plan.critical_path == (steps["survey"].id, steps["repair"].id)


def test_an_outage_and_its_end_are_listed_as_differences(local):
    _, first, _ = planned(local)
    task, second, _ = planned(local, previous=first, unavailable=("Works Office",))
    assert kinds(task, second) == {"repair": "blocked", "reopen": "blocked"}
    task, third, _ = planned(local, previous=second)
    assert kinds(task, third) == {"repair": "unblocked", "reopen": "unblocked"}


def test_lowering_the_level_drops_its_steps(local):
    _, first, _ = planned(local)
    history = (Declaration(level="II", at=T0), Declaration(level="III", at=T0 + MINUTE))
    _, plan, _ = planned(local, previous=first, declarations=history, now=T0 + MINUTE)
    assert [change.kind for change in plan.differences] == ["dropped"] * len(first.steps)


def test_a_tick_covers_one_occurrence_and_the_next_falls_due(local):
    _, _, before = planned(local)
    assert [o.due - T0 for o in before["forecast"].occurrences] == [
        3 * n * HOUR for n in range(1, 9)
    ]
    ticks = (Tick(step=before["forecast"].id, at=T0 + HOUR),)
    forecast = planned(local, now=T0 + HOUR, ticks=ticks)[2]["forecast"]
    assert (forecast.occurrences[0].number, start(forecast)) == (1, T0 + 3 * HOUR)
    forecast = planned(local, now=T0 + 10 * HOUR, ticks=ticks)[2]["forecast"]
    assert (forecast.state, forecast.lapsed, forecast.occurrences[0].number) == ("overdue", 2, 3)


def test_times_of_day_are_kept_in_the_plans_zone_across_a_change_of_clocks(local):
    eve = T0.replace(month=10, day=31, hour=15)
    state = situation(declarations=(Declaration(level="II", at=eve),), now=eve)
    plan = timed(local, state, "America/New_York", clock=("07:00", "17:00"))
    dues = [occurrence.due for occurrence in plan.steps[0].occurrences]
    assert dues == [eve + 6 * HOUR, eve + 21 * HOUR]


@pytest.mark.parametrize(
    ("hours", "modality", "state"),
    [
        (30, "must", "planned"),
        (10, "must", "overdue"),
        (-1, "must", "missed"),
        (10, "may", "planned"),
    ],
)
def test_work_due_before_landfall_is_overdue_then_missed(local, hours, modality, state):
    landfall = T0 + hours * HOUR
    plan = timed(local, situation(landfall=landfall), modality=modality, latest=-24 * HOUR)
    assert plan.steps[0].state == state


def test_work_after_landfall_moves_with_it_either_way(local):
    first = timed(local, situation(landfall=T0 + 30 * HOUR), earliest=2 * HOUR)
    for hours in (20, 40):
        state = situation(landfall=T0 + hours * HOUR)
        (moved,) = timed(local, state, previous=first, earliest=2 * HOUR).differences
        assert (moved.was, moved.now) == (T0 + 32 * HOUR, T0 + (hours + 2) * HOUR)


def test_a_deadline_can_run_from_the_end_of_the_step_before(local):
    task, _, steps = planned(local)
    relative = [replace(s, timing=replace(s.timing, within_of_links=True)) for s in task.steps]
    plan = local.planner.schedule(replace(task, steps=tuple(relative)), situation())
    (repair,) = (step for step in plan.steps if step.id == steps["repair"].id)
    assert repair.occurrences[0].due == T0 + 5 * HOUR


def test_an_unknown_zone_is_refused(sp):
    with pytest.raises(BadInput, match="Asia/Shanghai"):
        planned(sp, zone="Mars/Olympus")


def test_the_baseline_blocks_the_steps_of_an_agency_that_is_out_and_loses_none(local):
    state = situation(unavailable=("Water Office",))
    task = local.compiler.compile(review(), state, "storyframer")
    steps = local.planner.schedule(task, state).steps
    assert {step.id for step in steps} == {step.id for step in task.steps}
    assert {step.actor for step in steps if step.state == "blocked"} == {"Water Office"}
