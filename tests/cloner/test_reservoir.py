import json
import statistics
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.cloning import reservoirs
from stormplan.errors import BadInput
from stormplan.model.cloning import ClonerFile, CloneSettings, Knowledge
from stormplan_cloner.model import load
from stormplan_cloner.reservoir import balance, tuning
from stormplan_cloner.reservoir.records import read_days
from tests.cloner import lake

JUNE = date(2010, 6, 1)


def test_a_clone_repeats_its_operator_on_other_years(sp, reservoir):
    figures = sp.cloner.evaluate(reservoir, lake.table(lake.lines(2, seed=1))).figures
    assert figures["nse_release"] > 0.95
    assert figures["nse_storage"] > 0.9
    assert 0.6 < figures["band_coverage"] < 0.95


@pytest.mark.slow
def test_real_reservoirs_are_cloned_better_than_by_the_harmonic_rule(local, shared):
    scores = []
    for _, capacity, training, test in reservoirs():
        clone = local.cloner.learn(training, replace(lake.SETTINGS, capacity=capacity))
        scores.append(local.cloner.evaluate(clone, test).figures)
        assert len(clone.strategies[0].leaves) <= 12
    assert statistics.median(one["nse_release"] for one in scores) > 0.566
    assert statistics.median(one["nse_storage"] for one in scores) > 0.639


def test_release_never_falls_with_any_input(reservoir):
    assert {sign for leaf in reservoir.strategies[0].leaves for sign in leaf.signs.values()} == {1}


@settings(max_examples=40)
@given(st.floats(0, 110), st.lists(st.floats(-50, 500), min_size=1, max_size=20))
def test_a_run_keeps_the_water_balance_and_its_bounds(local, reservoir, storage, inflows):
    for day in local.cloner.run(reservoir, lake.inflows(inflows), storage):
        water = max(storage + day.inflow, 0)
        assert day.storage == storage
        assert 0 <= day.release <= water
        storage = water - day.release
        assert storage <= lake.CAPACITY + 1e-9


@settings(max_examples=40)
@given(st.floats(0, 100), st.floats(0, 100), st.floats(-5, 300), st.dates())
def test_advice_is_possible_and_grows_with_storage(local, reservoir, one, two, inflow, today):
    releases = []
    for storage in sorted([one, two]):
        state = {"storage": storage, "inflow": inflow}
        (setting,) = local.cloner.advise(reservoir, state, today=today).settings
        assert 0 <= setting.low <= setting.value <= setting.high <= max(storage + inflow, 0)
        releases.append(setting.value)
    assert releases[0] <= releases[1] + 1e-9


def test_a_run_does_not_look_at_later_inflows(local, reservoir):
    calm, storm = (local.cloner.run(reservoir, lake.inflows([1] * 9 + [v]), 50) for v in (1, 90))
    assert calm[:9] == storm[:9]


def test_advice_names_its_rule_and_says_when_it_guesses(sp, reservoir):
    usual = sp.cloner.advise(reservoir, {"Storage": 45, "inflow": 0.8}, today=JUNE)
    assert "release = " in usual.settings[0].rule
    assert usual.outside == ()
    assert "29 of the last 30 days" in usual.notes[-1]
    flood = sp.cloner.advise(reservoir, {"storage": 45, "inflow": 80}, today=JUNE, earlier=[9] * 40)
    assert flood.outside[0].startswith("inflow is 80, and the traces have only")
    assert flood.state["inflow_7d"] == pytest.approx((80 + 6 * 9) / 7)
    assert not any("assumed" in note for note in flood.notes)


def test_a_forecast_projects_storage_and_warns_of_a_spill(sp):
    limited = replace(lake.SETTINGS, knowledge=Knowledge(limits={"release": (0.5, 4)}))
    clone = sp.cloner.learn(lake.table(lake.lines(1)), limited)
    advice = sp.cloner.advise(clone, {"storage": 60, "inflow": 1}, forecast=lake.inflows([30, 30]))
    assert [day.date.day for day in advice.projection] == [31, 1, 2]
    assert [day.spills for day in advice.projection] == [False, False, True]
    assert advice.projection[1].release == 4
    assert "On this forecast the reservoir is full, and spills, on 2010-06-02." in advice.notes


def test_the_compiled_loop_agrees_with_the_rule_and_with_its_own_derivatives(reservoir):
    model, days = load(reservoir.data, ""), read_days(lake.table(lake.lines(1, seed=2)))
    function, empty = (
        model.rules[0].function,
        balance.seen(model.reservoir, days.first, days.inflow),
    )
    problem = tuning._Problem(function, empty, days, lake.CAPACITY)
    compiled = problem.errors(problem.start, days.storage)[0] / problem.scale[0] + days.release
    assert compiled == pytest.approx(
        function(empty + days.storage[:, None] * balance.STORED).clip(0)
    )
    step = np.random.default_rng(0).normal(0, 1e-9, len(problem.start))
    change = problem.loss(problem.start + step) - problem.loss(problem.start - step)
    assert change == pytest.approx(4 * problem.local(problem.start)[0] @ step, rel=0.02)


def test_order_repeats_and_spelling_do_not_change_the_clone(local, reservoir):
    rows = [row.replace(",", ";").replace(".", ",") for row in reversed(lake.lines())]
    text = "\r\n".join(["水库日报", "", "日期;入库水量;蓄水量;Outflow", *rows, rows[0]])
    assert local.cloner.learn(ClonerFile(text.encode("gbk")), lake.SETTINGS).data == reservoir.data


def test_gaps_are_left_out_and_counted(local):
    rows = lake.lines()
    rows[5] = rows[5].rsplit(",", 1)[0] + ",NA"
    clone = local.cloner.learn(lake.table(rows[:100] + rows[130:]), lake.SETTINGS)
    assert clone.notes == ("31 of 1,460 days have a gap and are left out.",)


def test_a_reservoir_that_never_changes_is_cloned(local):
    rows = [f"{row[:10]},2,50,2" for row in lake.lines(1)]
    clone = local.cloner.learn(lake.table(rows), lake.SETTINGS)
    assert local.cloner.run(clone, lake.inflows([2, 2]), 50)[1].release == pytest.approx(2)


def _flows_in(unit, rows):
    cells = (row.split(",") for row in rows)
    return [f"{day},{float(a) / unit},{storage},{float(b) / unit}" for day, a, storage, b in cells]


@pytest.mark.parametrize(
    ("change", "capacity", "message"),
    [
        (lambda rows: rows, None, "needs its --capacity"),
        (lambda rows: rows, 10, "does not fit a capacity of 10"),
        (lambda rows: rows[:20], 100, "has 20 complete days"),
        (lambda rows: [*rows, "2001-01-02,9,9,9"], 100, "comes twice with different values"),
        (lambda rows: [*rows, "2009-01-02,1,-999,1"], 100, 'storage: "-999" is negative'),
        (lambda rows: [*rows, "2009-01-02,1,50,-999"], 100, 'release: "-999" is more than'),
        (lambda rows: [*rows, "2009-01-02,-999,50,1"], 100, 'inflow: "-999" is a code for a gap'),
        (lambda rows: _flows_in(0.0864, rows), 100, "volumes a day"),
        (lambda rows: _flows_in(1.9835, rows), 100, "volumes a day"),
    ],
)
def test_records_that_would_mislead_are_refused(local, change, capacity, message):
    asked = CloneSettings(system="reservoir", capacity=capacity)
    with pytest.raises(BadInput, match=message):
        local.cloner.learn(lake.table(change(lake.lines(1))), asked)


def test_a_loggers_code_for_a_gap_is_no_inflow(local, reservoir):
    with pytest.raises(BadInput, match="code for a gap"):
        local.cloner.run(reservoir, lake.inflows([1, -9999, -0.5]), 50)
    with pytest.raises(BadInput, match="inflow is -999, which is no measurement"):
        local.cloner.advise(reservoir, {"storage": 50, "inflow": -999})
    assert len(local.cloner.run(reservoir, lake.inflows([-80, -99, 1]), 50)) == 3


def test_a_run_refuses_a_missing_day(sp, reservoir):
    with pytest.raises(BadInput, match="no inflow for 2010-06-02"):
        sp.cloner.run(reservoir, lake.inflows([1, "", 1]), 50)


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model.update(version=2),
        lambda model: model.update(rules=[]),
        lambda model: model["reservoir"]["usual_inflow"].pop(),
        lambda model: model["rules"][0]["function"]["leaves"][0]["weights"].pop(),
        lambda model: model["rules"][0]["function"]["terms"][1].append(99),
    ],
)
def test_a_damaged_clone_is_refused(local, reservoir, damage):
    damage(model := json.loads(reservoir.data))
    with pytest.raises(BadInput, match=r"dam: (not a clone|has format 2)"):
        local.cloner.run(ClonerFile(json.dumps(model).encode(), "dam"), lake.inflows([1]), 50)
