"""An official plan in, a validated response plan out, through the real tagger."""

import json
from pathlib import Path

import pytest

from benchmarks.judges import downward_solves, val_accepts
from stormplan.model.situation import Declaration, Situation
from tests.planner.cases import val_accepts_text

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"

pytestmark = pytest.mark.slow


def plan_of(sp, file, level):
    review = sp.compiler.open_review(file.read_bytes(), file.name)
    situation = Situation(declarations=(Declaration(level=level),))
    task = sp.compiler.compile(review, situation)
    return task, sp.planner.schedule(task, situation)


@pytest.fixture(scope="module")
def guangdong(local, shared):
    return plan_of(local, shared / "data/plans/zh/guangdong.txt", "II")


@pytest.fixture(scope="module")
def gujarat(local, shared):
    return plan_of(local, shared / "data/plans/en/gujarat.pdf", "0 + 24 Hours")


@pytest.mark.parametrize(("name", "level"), [("uscg_165_781.md", "ZULU"), ("haibin.md", "II")])
def test_each_example_gives_files_that_fast_downward_solves_and_val_accepts(
    cli, tmp_path, name, level
):
    done = cli("plan", EXAMPLES / name, "--level", level, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    record = json.loads((tmp_path / "plan.json").read_text(encoding="utf-8"))
    actions = (tmp_path / "plan.txt").read_text().splitlines()
    assert record["level"] == level
    assert [step["atom"] for step in record["steps"]] == actions
    assert done.stdout.count("☐") == len(actions) + len(record["waiting"]) > 10
    assert downward_solves(tmp_path)
    assert val_accepts(*(tmp_path / file for file in ("domain.pddl", "problem.pddl", "plan.txt")))


def test_at_zulu_the_port_is_still_closed_to_inbound_ships_and_stacks_are_limited(local):
    task, _ = plan_of(local, EXAMPLES / "uscg_165_781.md", "ZULU")
    shown = (*task.steps, *task.restrictions, *(waiting.step for waiting in task.waiting))
    assert any("closed to inbound" in step.duty.quote for step in shown)
    assert any("four tiers" in step.duty.quote for step in task.restrictions)


def test_guangdongs_forecast_units_report_only_hourly_and_other_hazards_stay_out(guangdong):
    task, _ = guangdong
    intervals = {
        s.duty.every for s in task.steps if s.duty.actor == "监测预报单位" and s.duty.every
    }
    assert intervals == {"PT1H"}
    shown = (*task.steps, *task.restrictions, *(waiting.step for waiting in task.waiting))
    assert not [step for step in shown if step.duty.section.startswith(("4.4", "4.6", "4.7"))]


@pytest.mark.parametrize("name", ["guangdong", "gujarat"])
def test_val_rejects_a_real_plan_with_a_stated_or_an_inferred_link_swapped(request, tmp_path, name):
    task, plan = request.getfixturevalue(name)
    atoms = {step.id: step.atom for step in task.steps}
    assert val_accepts_text(tmp_path, task.domain, task.problem, plan.actions)
    for reason in ("stated", "inferred"):
        links = [link for link in task.links if link.reason == reason]
        assert links, f"no {reason} link"
        for link in (links[0], links[-1]):
            swap = {atoms[link.before]: atoms[link.after], atoms[link.after]: atoms[link.before]}
            swapped = [swap.get(action, action) for action in plan.actions]
            assert not val_accepts_text(tmp_path, task.domain, task.problem, swapped)


@pytest.mark.parametrize("name", ["guangdong", "gujarat"])
def test_every_step_in_force_is_planned_after_its_links(request, name):
    task, plan = request.getfixturevalue(name)
    steps = {step.id: step for step in plan.steps}
    assert steps.keys() == {step.id for step in task.steps}
    for link in task.links:
        assert link.before in steps[link.after].after
        assert steps[link.before].occurrences[0].end <= steps[link.after].occurrences[0].start
