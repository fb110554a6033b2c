"""Whole plans in the styles of other provinces and countries, from their text on."""

import random
import tomllib
from functools import cache
from pathlib import Path

import pytest

from stormplan.model.situation import Fact
from stormplan_compiler.assessing.judging import NO_LEVELS, assess
from stormplan_extractor.structure import outline
from tests.compiler.made import compiled

FOLDER = Path(__file__).with_name("styles")
SITUATIONS = tomllib.loads((FOLDER / "situations.toml").read_text("utf-8"))


@cache
def outlined(name):
    return outline((FOLDER / name).read_bytes(), name)


def quotes(steps):
    return " ".join(step.duty.quote for step in steps)


@pytest.fixture
def read(local):
    return lambda name: local.extractor.read((FOLDER / name).read_bytes(), name)


@pytest.mark.parametrize("name", SITUATIONS)
def test_each_situation_gets_its_level(name):
    found = {text: assess(outlined(name), text).level or "" for text in SITUATIONS[name]}
    assert found == SITUATIONS[name]


@pytest.mark.parametrize(
    ("name", "signer"),
    [
        ("county_in_articles.txt", "县防指副指挥"),
        ("island_phases.md", "Prime Minister"),
        ("mine_colour_alerts.md", "Site Manager"),
        ("town_with_wind_signals.md", "Mayor"),
    ],
)
def test_the_signer_is_found_past_an_aside_or_in_a_list_of_levels(name, signer):
    assert assess(outlined(name), next(iter(SITUATIONS[name]))).signer == signer


def test_a_chinese_ladder_is_read_in_any_mix_of_the_usual_layouts():
    chance = random.Random(3)
    parts = (
        ("4.2.{n} ", "（{c}）", "{c}、"),
        ("{r}级应急响应", "{z}级响应（{k}色）", "防台风{r}级应急响应"),
        ("\n", "。", "\n启动条件\n", "\n启动标准："),
        ("", "满足以下任一条件：", "出现下列情况之一者，为{r}级响应：", "达到下列指标之一："),
        ("\n（1）发生洪水；\n（2）{t}。", "\n①发生洪水；\n②{t}。", "发生洪水；{t}。"),
    )
    storms = ("热带风暴", "强热带风暴", "台风", "强台风")
    for _ in range(25):
        form = "".join(map(chance.choice, parts)) + "\n省防指组织会商。\n"
        text = "某省防台风应急预案\n4 应急响应\n" + "".join(
            form.format(n=n + 1, c=c, r=r, z=z, k=k, t=f"预计48小时内有{storms[n]}登陆我省")
            for n, (c, r, z, k) in enumerate(
                zip("一二三四", "ⅣⅢⅡⅠ", "四三二一", "蓝黄橙红", strict=True)
            )
        )
        found = assess(outline(text.encode(), "plan.txt"), "12级台风预计10小时后登陆我省")
        assert found.level in ("II", "二级"), text


def test_conditions_that_end_a_level_or_time_a_duty_start_none():
    triggers = outlined("province_with_ending_conditions.txt").triggers
    assert [(t.level, t.quote[:2]) for t in triggers] == [
        (level, "预计") for level in ("IV", "III", "II", "I")
    ]


def test_a_plan_in_traditional_characters_is_assessed_and_quoted_in_them():
    trigger = "預計24小時內有強颱風登陸我縣。"
    text = f"某縣防颱風應變預案\n1 Ⅱ級響應\n預計颱風將影響我縣。\n2 Ⅰ級響應\n{trigger}\n"
    found = assess(outline(text.encode(), "plan.txt"), "中心風力達到15級，十個鐘頭後登陸")
    assert (found.level, found.trigger) == ("I", trigger)


def test_each_hazard_keeps_its_own_kind_of_levels():
    ladders = outlined("district_with_two_scales.txt").ladders
    assert [(ladder.hazard, ladder.levels[-1]) for ladder in ladders] == [
        ("flood", "II"),
        ("typhoon", "红色预警"),
    ]


def test_a_warning_that_is_met_is_shown_beside_the_level_and_never_as_it():
    found = assess(outlined("province_by_event_grade.txt"), "省气象台发布台风橙色预警")
    assert (found.level, [other.level for other in found.others]) == (None, ["橙色预警"])


def test_a_forecast_does_not_meet_a_trigger_for_observed_winds(shared):
    plan = outline((shared / "data/plans/en/bangladesh.pdf").read_bytes(), "bangladesh.pdf")
    found = assess(plan, "Models forecast winds of 130 km/h in the coastal districts in 36 hours.")
    assert found.level in ("Readiness", "Action")
    assert "2021" not in (found.signer_quote or "")
    landed = "The cyclone has just made landfall, with winds of 130 km/h observed at the coast."
    assert assess(plan, landed).level == "Observational"


def test_duties_under_a_warning_wait_for_it_and_bring_in_the_lower_warnings(read):
    plan = read("province_by_event_grade.txt")
    assert "停课" in quotes(item.step for item in compiled(plan, "IV").waiting)
    confirmed = compiled(plan, "IV", facts=(Fact(condition="橙色预警"),))
    for task in (confirmed, compiled(plan, "IV", "橙色预警")):
        for words in ("停课", "关闭涉海景区", "每6小时", "督促渔船回港"):
            assert words in quotes(task.steps)
        assert "每12小时" not in quotes(task.steps)
        warnings = {item.condition for item in task.waiting if "预警" in item.condition}
        assert (warnings, task.warnings) == ({"红色预警"}, ())
    ended = compiled(plan, "IV", "橙色预警", {"ends": True})
    assert [standing.phase for standing in ended.standings] == ["recovery"]


def test_a_signal_that_starts_a_level_joins_it_and_alone_says_that_no_level_is_declared(read):
    plan = read("town_with_wind_signals.md")
    blue = compiled(plan, "blue")
    assert "kindergarten" in quotes(blue.steps)
    assert "forced evacuation" not in quotes(blue.steps)
    alone = compiled(plan, "Signal No. 3")
    assert "forced evacuation" in quotes(alone.steps)
    assert "none is declared" in alone.warnings[0]


def test_an_order_that_opens_with_its_levels_trigger_does_not_wait_for_it(read):
    task = compiled(read("port_without_definitions.md"), "Zulu")
    assert "closed to all vessel traffic" in quotes(task.steps)
    assert [item.condition for item in task.waiting] == ["when sustained winds reach 25 knots"]


def test_the_all_clear_carries_nothing_forward(read):
    steps = quotes(compiled(read("island_phases.md"), "Phase V").steps)
    assert "clear the main roads" in steps
    assert "under cover" not in steps


def test_a_plan_without_levels_says_so_and_shows_its_thresholds():
    threshold = "Help is released when winds above 118 km/h are forecast."
    plan = outline(f"# Cyclone protocol\n\n{threshold}\n".encode(), "plan.md")
    found = assess(plan, "A cyclone with 150 km/h winds lands in two days")
    assert (found.level, found.unjudged) == (None, (NO_LEVELS, threshold))


def test_a_level_without_a_condition_stays_unjudged_whatever_its_name_or_duties():
    text = (
        "# Typhoon plan\n\n## Blue Alert\n\nStaff shall report.\n\n## Red Alert\n\n"
        "When winds reach 40 knots, the Police shall close the bridges.\n"
    )
    found = assess(outline(text.encode(), "plan.md"), "Blue warning; 50 knots here in 3 hours")
    assert (found.level, found.unjudged) == ("Blue Alert", ("Red Alert", text.splitlines()[-1]))


@pytest.mark.parametrize(
    ("name", "words", "level"),
    [
        ("port_area_in_a_table.md", "停止装卸作业", "二级"),
        ("parish_phases_with_hours.md", "clear drains", "Phase II"),
        ("city_with_an_attention_level.txt", "做好防御准备", "关注级"),
    ],
)
def test_a_duty_beside_a_start_condition_stays_a_duty_of_its_level(name, words, level):
    (clause,) = (clause for clause in outlined(name).clauses if words in clause.text)
    assert (clause.kind, clause.levels) == ("body", (level,))
