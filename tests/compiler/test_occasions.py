"""Duties that wait for their occasion: a disaster, its end, the quiet season, a warning."""

from dataclasses import replace

import pytest

from stormplan.model.reading import Group, Ladder
from stormplan.model.review import Review
from stormplan.model.situation import Fact
from stormplan_compiler.reviewing.flags import empty_groups
from stormplan_compiler.terms import Terms
from tests.compiler.made import clause, compiled, duty, hour, ids, reading

ENDS = {"ends": True}
COLOURS = ("黄色预警", "橙色预警")


def waits(task):
    return {one.step.id: one.condition for one in task.waiting}


def aftermath(levels):
    clean = duty("clean", "环卫处 | 清理 | 街道", within="PT24H", timing=("灾后1天内",))
    power = duty("power", "供电局 | 恢复 | 供电", within="PT48H", timing=("2天内",))
    text = "灾后1天内环卫处清理街道，2天内供电局恢复供电。"
    return reading(clause(None, clean, power, text=text), levels=levels)


@pytest.mark.parametrize("levels", [(), ("II", "I")])
def test_work_after_the_disaster_waits_for_it_and_outlasts_the_response(levels):
    plan, level = aftermath(levels), next(iter(levels), None)
    assert waits(compiled(plan, level)) == {"clean": "灾后", "power": "灾后"}
    passed, ended = compiled(plan, level, passed=hour(5)), compiled(plan, level, ENDS)
    assert [step.timing.opens for step in passed.steps] == [hour(5)] * 2
    assert [step.timing.opens for step in ended.steps] == [hour(10)] * 2


@pytest.mark.parametrize(
    ("words", "fields", "text", "condition"),
    [
        ("各镇 | 报告 | 重大险情信息", {}, None, "发生重大险情时"),
        ("县政府 | 举行 | 发布会", {"condition": "特大灾害"}, None, "特大灾害"),
        ("县政府 | 举行 | 发布会", {}, "溃坝发生后，立即抢险，1小时内举行发布会。", "溃坝发生后"),
        ("Ports | report | any serious incident", {}, None, "in the event of any serious incident"),
        ("Ports | report | the incident action plan", {}, None, None),
        ("各镇 | 报告 | 转移人数", {}, None, None),
    ],
)
def test_a_deadline_that_runs_from_a_mishap_waits_for_one(words, fields, text, condition):
    plan = reading(clause("IV", duty("tell", words, within="PT1H", **fields), text=text))
    assert waits(compiled(plan, "IV")).get("tell") == condition


def test_a_text_without_levels_keeps_work_that_was_set_apart_for_the_quiet_season():
    plan = reading(
        clause(None, duty("drill", "各镇 | 组织 | 演练"), duty("move", "各镇 | 转移 | 群众")),
        clause(None, duty("kit", "居民 | 备好 | 手电"), phase="preparedness"),
        levels=(),
    )
    plan = replace(plan, duties=(replace(plan.duties[0], phase="preparedness"), *plan.duties[1:]))
    storm = compiled(plan, None)
    assert (ids(storm.steps), list(waits(storm))) == (["move", "kit"], ["drill"])
    assert ids(compiled(plan, "preparedness").steps) == ["drill", "kit"]


def test_a_body_is_not_presumed_to_report_to_itself():
    plan = reading(
        clause("IV", duty("meet", "市防指 | 召开 | 会议"), duty("pump", "市水利局 | 调度 | 水库")),
        clause("IV", duty("tell", "各级防指 | 报告 | 汛情", recipient="市防指")),
        clause("IV", duty("watch", "各级防指 | 巡查 | 堤防")),
    )
    own = [step.duty.id for step in compiled(plan, "IV").steps if step.actor == "市防指"]
    assert own == ["meet", "watch"]


def test_the_relevant_members_of_a_group_are_asked_for_in_the_review():
    plan = reading(
        clause(
            "IV",
            duty("check", "有关成员单位 | 排查 | 隐患"),
            duty("help", "有关部门 | 协助 | 抢险"),
        ),
        groups=(Group(name="成员单位", members=("市公安局", "市水利局")),),
    )
    review = Review(reading=plan)
    assert empty_groups(review, Terms(review)) == {"有关成员单位": ["check"]}
    assert any("有关成员单位" in warning for warning in compiled(plan, "IV").warnings)


def two_hazards(level=None, **fields):
    return reading(
        clause(level, duty("boats", "海事局 | 召回 | 渔船", **fields), hazard="typhoon"),
        clause(level, duty("pumps", "水务局 | 开启 | 泵站", **fields), hazard="flood"),
        scales=tuple(Ladder(hazard=h, levels=COLOURS) for h in ("typhoon", "flood") if level),
    )


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        (two_hazards("橙色预警"), "橙色预警"),
        (two_hazards(condition="发布橙色预警时"), "发布橙色预警时"),
    ],
)
def test_one_hazards_warning_does_not_confirm_anothers_of_the_same_name(plan, words):
    both = [{"level": "IV", "hazard": hazard} for hazard in ("typhoon", "flood")]
    assert waits(compiled(plan, *both)) == {"boats": f"台风：{words}", "pumps": f"洪水：{words}"}
    typhoon = compiled(plan, *both, facts=(Fact(condition=f"台风：{words}"),))
    assert (ids(typhoon.steps), typhoon.warnings) == (["boats"], ())
    unnamed = compiled(plan, *both, facts=(Fact(condition=words),))
    assert (ids(unnamed.steps), unnamed.warnings) == (["boats", "pumps"], ())


def test_what_is_left_of_a_policy_after_the_response_is_no_how_to_text():
    late = [
        duty(id, words, timing=("灾后",))
        for id, words in (("a", "| 清理 | 街道"), ("b", "| 恢复 | 供电"))
    ]
    first = clause(None, duty("c", "| 转移 | 群众"), item="1.", section="一")
    task = compiled(
        reading(first, clause(None, *late, item="1.", section="二"), levels=()), None, ENDS
    )
    assert (ids(task.steps), task.links) == (["a", "b"], ())
