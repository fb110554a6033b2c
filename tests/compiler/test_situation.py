from datetime import timedelta

import pytest

from stormplan.errors import BadInput
from stormplan.model.reading import Group, Ladder
from stormplan.model.review import Detail, Review
from stormplan.model.situation import Capacity, Directive, Fact, Tick
from tests.compiler.made import LEVELS, clause, compiled, duty, hour, ids, reading

BOATS = "Fisheries | recall | all boats"
COAST = reading(
    clause("IV", duty("boats4", BOATS), duty("dikes", "Works | inspect | dikes"), hazard="typhoon"),
    clause("IV", duty("six", "Met | report | winds", every="PT6H"), hazard="typhoon"),
    clause(
        "II", duty("boats2", BOATS), duty("school", "Mayor | close | schools"), hazard="typhoon"
    ),
    clause("II", duty("one", "Met | report | winds", every="PT1H"), hazard="typhoon"),
    clause("IV", duty("pumps", "Works | start | pumps"), hazard="flood"),
    clause("IV", duty("dikes-flood", "Works | inspect | dikes"), hazard="flood"),
    clause(None, duty("bridge", "Police | close | the bridge", condition="If gusts pass 50 knots")),
    clause(None, duty("tally", "Mayor | count | losses"), phase="recovery"),
    ladders=tuple(Ladder(hazard=hazard, levels=LEVELS) for hazard in ("flood", "typhoon")),
)
FLOOD = {"level": "IV", "hazard": "flood"}


def changed(task):
    return {change.step.id: (change.kind, change.was and change.was.id) for change in task.changes}


def done(task):
    return [step.id for step in task.steps if step.done]


def test_a_conditional_duty_waits_until_its_condition_is_settled():
    (waiting,) = compiled(COAST, "IV").waiting
    assert waiting.condition == "If gusts pass 50 knots"
    holds = compiled(COAST, "IV", facts=(Fact(condition="gusts pass 50 knots.", at=hour(3)),))
    assert (holds.steps[-1].id, holds.steps[-1].timing.opens) == ("bridge", hour(3))
    ruled_out = compiled(COAST, "IV", facts=(Fact(condition="bridge", holds=False),))
    assert ruled_out.waiting == ()
    assert [(a.duty.id, a.why) for a in ruled_out.set_aside] == [("bridge", "ruled_out")]


def test_if_necessary_is_settled_for_one_duty_at_a_time():
    plan = reading(
        clause("IV", duty("a", "Port | convene | the board", condition="if necessary")),
        clause("IV", duty("b", "Port | call | the army", condition="if necessary")),
    )
    first = compiled(plan, "IV").waiting[0].condition
    assert ids(compiled(plan, "IV", facts=(Fact(condition=first),)).steps) == ["a"]


def test_words_that_are_no_condition_hold_back_no_duty_unless_an_officer_wrote_them():
    plan = reading(
        clause("IV", duty("a", "Port | stop | buses", condition="heading for the coast"))
    )
    assert ids(compiled(plan, "IV").steps) == ["a"]
    assert compiled(Review(reading=plan, edited=plan.duties), "IV").steps == ()


def test_a_condition_that_points_to_a_list_shows_the_list():
    plan = reading(
        clause(None, duty("a", "省防总 | 组织 | 救援", condition="当发生以下情况之一时")),
        clause(None, text="人员被困；", lead_in=0),
    )
    assert compiled(plan, "IV").waiting[0].condition == "当发生以下情况之一时: 人员被困；"


def test_a_deadline_from_an_event_waits_for_it_and_runs_from_it():
    report = duty("a", "区政府 | 报告 | 险情", within="PT1H", timing=("在险情发生后1小时内",))
    plan = reading(clause(None, report))
    assert compiled(plan, "IV").waiting[0].condition == "在险情发生后"
    (step,) = compiled(plan, "IV", "II", facts=(Fact(condition="险情发生", at=hour(4)),)).steps
    assert (step.timing.opens, step.timing.within) == (hour(4), timedelta(hours=1))


def test_a_restated_duty_opens_again_and_a_carried_one_stays_done():
    ticks = tuple(Tick(step=step, at=hour(1)) for step in ("boats4", "dikes", "six"))
    assert done(compiled(COAST, "IV", ticks=ticks)) == ["boats4", "dikes"]
    raised = compiled(COAST, "IV", "II", ticks=ticks)
    assert (done(raised), raised.warnings) == (["dikes"], ())
    assert {s.id: s.timing.opens for s in raised.steps}["boats2"] == hour(10)


def test_a_tick_does_not_count_for_a_later_response():
    ticks = (Tick(step="dikes", at=hour(1)),)
    assert done(compiled(COAST, "IV", {"ends": True}, "IV", ticks=ticks)) == []


def test_a_duty_opens_again_when_its_condition_comes_true_again():
    def facts(*holds):
        return tuple(Fact(condition="bridge", holds=h, at=hour(2 * n)) for n, h in enumerate(holds))

    ticks = (Tick(step="bridge", at=hour(1)),)
    assert done(compiled(COAST, "IV", ticks=ticks, facts=facts(True, True))) == ["bridge"]
    assert done(compiled(COAST, "IV", ticks=ticks, facts=facts(True, False, True))) == []


def test_each_member_ticks_for_itself():
    review = Review(reading=COAST, groups=(Group(name="Works", members=("North", "South")),))
    north, _ = (step.id for step in compiled(review, "IV").steps if step.group)
    assert done(compiled(review, "IV", ticks=(Tick(step=north),))) == [north]


def test_raising_lists_what_is_new_changed_and_restated():
    assert compiled(COAST, "IV").changes == ()
    assert changed(compiled(COAST, "IV", "II")) == {
        "boats2": ("restated", "boats4"),
        "school": ("new", None),
        "one": ("changed", "six"),
    }


def test_lowering_lists_what_ends():
    assert changed(compiled(COAST, "II", "IV")) == {
        "boats4": ("restated", "boats2"),
        "school": ("ended", None),
        "six": ("changed", "one"),
    }


def test_converting_ends_one_hazards_duties_and_starts_the_others():
    task = compiled(COAST, "IV", {**FLOOD, "converts": "typhoon"})
    assert [(now.hazard, now.level) for now in task.standings] == [("flood", "IV")]
    assert changed(task) == {
        "pumps": ("new", None),
        "dikes-flood": ("restated", "dikes"),
        **dict.fromkeys(("boats4", "six"), ("ended", None)),
    }
    with pytest.raises(BadInput, match="no typhoon response to convert"):
        compiled(COAST, {**FLOOD, "converts": "typhoon"})


def test_a_second_hazard_adds_its_duties_and_undoes_no_tick():
    task = compiled(COAST, "IV", FLOOD, ticks=(Tick(step="dikes", at=hour(1)),))
    assert [(now.hazard, now.level) for now in task.standings] == [
        ("flood", "IV"),
        ("typhoon", "IV"),
    ]
    assert (ids(task.steps), done(task)) == (["boats4", "dikes", "six", "pumps"], ["dikes"])
    assert changed(task) == {"pumps": ("new", None)}


def test_ending_opens_recovery():
    kinds = changed(compiled(COAST, "IV", {"ends": True}))
    assert kinds.pop("tally") == ("new", None)
    assert set(kinds.values()) == {("ended", None)}


def test_an_unavailable_agency_or_route_is_missing_from_the_problem():
    plan = reading(
        clause("IV", duty("move", "Home Dept. | evacuate | islanders over the North Bridge")),
        clause("IV", duty("mend", "Works | repair | the North Bridge")),
        clause("IV", duty("feed", "Relief | distribute | food")),
    )
    review = Review(reading=plan, details=(Detail(duty="feed", uses=("Depot 2",)),))

    def unmet(*names):
        task = compiled(review, "IV", unavailable=names)
        return [(s.id, n.text) for s in task.steps for n in s.needs if n.atom not in task.problem]

    assert unmet() == []
    assert unmet("home department") == [("move", "Home Dept.")]
    assert unmet("North Bridge") == [("move", "North Bridge")]
    assert unmet("depot 2") == [("feed", "Depot 2")]


def test_what_matches_nothing_is_reported():
    task = compiled(
        COAST,
        "IV",
        facts=(Fact(condition="it snows"),),
        ticks=(Tick(step="nope"),),
        unavailable=("Navy",),
        capacities=(Capacity(name="works", teams=2),),
    )
    assert [w in " ".join(task.warnings) for w in ("it snows", "nope", "Navy")] == [True] * 3
    assert task.capacities == (Capacity(name="Works", teams=2),)


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("在台风登陆前6小时", "latest", timedelta(hours=-6)),
        ("登陆前", "latest", timedelta()),
        ("台风登陆后", "earliest", timedelta()),
        ("每日8时、18时前", "clock", ("08:00", "18:00")),
        ("每8小时", "clock", ()),
        ("two days before landfall", "latest", timedelta(days=-2)),
        ("as early as eight hours prior to the arrival of gales", "earliest", timedelta(hours=-8)),
        ("by 6 pm", "clock", ("18:00",)),
        ("round the clock", "continuous", True),
    ],
)
def test_times_are_read_from_the_duty(words, field, value):
    who = "Port | close | gates" if words.isascii() else "港务局 | 关闭 | 闸门"
    (step,) = compiled(reading(clause("IV", duty("a", who, timing=(words,)))), "IV").steps
    assert getattr(step.timing, field) == value


def test_a_timetables_rows_before_landfall_are_due_by_it():
    rows = ("0 – 24 Hours", "0 + 24 Hours")
    clauses = (
        clause(row, duty(row, f"Police | {v} | roads")) for row, v in zip(rows, "ab", strict=True)
    )
    before, after = (s.timing for s in compiled(reading(*clauses, levels=rows), "0+24").steps)
    assert (before.latest, after.earliest, after.latest) == (timedelta(), timedelta(), None)


def test_a_duration_is_assumed_until_an_officer_gives_one():
    review = Review(reading=COAST, details=(Detail(duty="boats4", duration=timedelta(hours=5)),))
    timings = {step.id: step.timing for step in compiled(review, "II").steps}
    assert (timings["boats2"].duration, timings["boats2"].assumed) == (timedelta(hours=5), False)
    assert timings["dikes"].assumed


def test_an_interval_that_is_no_duration_is_reported():
    plan = reading(clause("IV", duty("a", "Met | report | winds", every="PT0S")))
    assert "PT0S" in compiled(plan, "IV").warnings[0]


def test_a_flood_warnings_duties_wait_in_a_typhoon_where_the_two_share_their_levels():
    plan = reading(
        clause("IV", duty("boats", "海事局 | 召回 | 船只"), hazard="typhoon"),
        clause(
            None, duty("rain", "各镇 | 转移 | 群众", condition="发布暴雨预警时"), hazard="flood"
        ),
        clause(
            None, duty("dry", "各镇 | 组织 | 送水", condition="发布旱情预警时"), hazard="drought"
        ),
    )
    task = compiled(plan, "IV")
    assert [waiting.step.id for waiting in task.waiting] == ["rain"]
    assert [stage.condition for stage in task.later] == ["另行启动抗旱应急响应"]
    assert "rain" in ids(compiled(plan, "IV", facts=(Fact(condition="发布暴雨预警时"),)).steps)


def test_proposing_the_end_waits_during_the_response_and_is_gone_after_it():
    plan = reading(
        clause(None, duty("end", "市防办 | 提出 | 响应终止建议"), phase="recovery"),
        clause(None, duty("mend", "各镇 | 修复 | 水毁工程"), phase="recovery"),
    )
    assert [(w.step.id, w.condition) for w in compiled(plan, "IV").waiting] == [
        ("end", "拟终止应急响应时")
    ]
    assert ids(compiled(plan, "IV", {"ends": True}).steps) == ["mend"]


def test_raising_a_declared_warning_keeps_the_ticks_of_the_one_below():
    colours = Ladder(hazard=None, levels=("蓝色预警", "橙色预警"))
    plan = reading(clause("蓝色预警", duty("check", "各镇 | 检查 | 堤防")), scales=(colours,))
    task = compiled(plan, *colours.levels, ticks=(Tick(step="check", at=hour(1)),))
    assert task.steps[0].done


def test_an_order_to_hold_back_outlasts_an_escalation_that_repeats_the_duty():
    order = Directive(text="Do not recall the boats", withheld=("boats4",))
    task = compiled(COAST, "IV", "II", directives=(order,))
    (boats,) = (step for step in task.steps if step.id == "boats2")
    assert any(order.text in need.text for need in boats.needs)
    assert not task.warnings
