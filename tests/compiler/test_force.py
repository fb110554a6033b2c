from dataclasses import replace
from datetime import timedelta

import pytest

from stormplan.errors import BadInput
from stormplan.model.reading import Group, Ladder, Trigger, Unread
from stormplan.model.review import Review
from stormplan_compiler.levels import find_level, hours_from_landfall
from tests.compiler.made import LEVELS, clause, compiled, duty, hour, ids, reading

STAGES = ("Readiness", "Action")
FORECASTS = "监测预报单位 | 报送 | 监测预报信息"
PROVINCE = reading(
    clause(None, duty("watch", "成员单位 | 加强 | 值班")),
    clause(None, duty("drill", "省三防办 | 组织 | 演练"), phase="preparedness"),
    clause(
        "IV",
        duty("declare4", "省防总 | 启动 | 防台风IV级应急响应"),
        duty("chair4", "省三防办主任 | 主持召开 | 台风防御形势会商"),
        duty("deploy4", "省三防办主任 | 部署 | 防台风工作"),
        duty("teams4", "省防总 | 派出 | 工作组", modality="may"),
    ),
    clause(
        "IV",
        duty("six", FORECASTS, every="PT6H", recipient="省三防办"),
        duty("more", "监测预报单位 | 加密报送 |", modality="may"),
    ),
    clause("IV", duty("dikes", "省水利厅 | 巡查 | 水利工程")),
    clause("III", duty("three", FORECASTS, every="PT3H", recipient="省三防办")),
    clause("III", duty("boats", "渔船 | 出海 | 作业", modality="must_not")),
    clause(
        "II",
        duty("declare2", "省防总 | 启动 | 防台风Ⅱ级应急响应"),
        duty("chair2", "省防总总指挥 | 主持召开 | 台风防御形势会商"),
        duty("deploy2", "省防总总指挥 | 部署 | 防台风工作"),
        duty("teams2", "省防总 | 派出 | 工作组"),
    ),
    clause("II", duty("one", FORECASTS, every="PT1H", recipient="省三防办")),
    clause(
        "I",
        duty("live", "监测预报单位 | 提供 | 相关预测预报信息", recipient="省三防办"),
        text="监测预报单位实时向省三防办提供相关预测预报信息。",
    ),
    clause(None, duty("rebuild", "省住建厅 | 重建 | 房屋"), phase="recovery"),
)


def test_a_level_holds_its_own_duties_the_lower_ones_and_the_general_ones():
    task = compiled(PROVINCE, "II")
    assert {step.id: step.basis for step in task.steps} == {
        "watch": "response",
        "dikes": "carried",
        **dict.fromkeys(("declare2", "chair2", "deploy2", "teams2", "one"), "level"),
    }
    assert ids(task.restrictions) == ["boats"]


def test_a_higher_level_replaces_the_declaration_chair_interval_and_modality():
    replaced = {aside.duty.id: aside.by for aside in compiled(PROVINCE, "II").set_aside}
    assert replaced == {
        "declare4": "declare2",
        "chair4": "chair2",
        "deploy4": "deploy2",
        "teams4": "teams2",
        **dict.fromkeys(("six", "more", "three"), "one"),
    }


def test_reports_in_real_time_replace_periodic_ones():
    steps = compiled(PROVINCE, "I").steps
    assert [step.id for step in steps if step.actor == "监测预报单位"] == ["live"]


def test_a_lower_level_is_not_declared_again_where_the_higher_has_no_such_clause():
    assert "declare4" not in ids(compiled(PROVINCE, "III").steps)


@pytest.mark.parametrize(
    "says",
    [
        {"ladders": (Ladder(hazard=None, levels=LEVELS, inherits="每级包含以下级别"),)},
        {"clauses": (*PROVINCE.clauses, clause("II", text="在III级响应的基础上，做好以下工作")[0])},
    ],
)
def test_inheritance_that_the_text_states_is_not_marked_as_inferred(says):
    steps = compiled(replace(PROVINCE, **says), "II").steps
    assert next(step.basis for step in steps if step.id == "dikes") == "inherited"


@pytest.mark.parametrize(
    ("lower", "higher"),
    [
        (duty("a", "Port | open | the east gate"), duty("b", "Port | close | the east gate")),
        (duty("a", "Port | close | gate 3"), duty("b", "Port | close | gate 4")),
        (duty("a", "Port | close | the east gate"), duty("b", "Police | close | the east gate")),
        (duty("a", "Port | check | piers and cranes"), duty("b", "Port | check | piers")),
        (duty("a", "Port | check | piers"), duty("b", "Port | check | piers", condition="if wet")),
        (duty("a", "Port | check | piers", every="PT2H"), duty("b", "Port | check | piers")),
        (duty("a", "Port | check | piers", within="PT2H"), duty("b", "Port | check | piers")),
        (
            duty("a", "Port | report | damage", recipient="the Mayor"),
            duty("b", "Port | report | damage", recipient="the Governor"),
        ),
        (
            duty("a", "Port | report | water levels", every="PT6H"),
            duty("b", "Port | report | casualties", every="PT1H"),
        ),
        (
            duty("a", "Port | stop | all inbound tanker traffic at the outer harbour buoy"),
            duty("b", "Port | stop | all outbound tanker traffic at the outer harbour buoy"),
        ),
        (
            duty("a", "市水务局 | 报告 | 洪水预报结果", every="PT2H"),
            duty("b", "市水务局 | 报告 | 洪水监测结果", every="PT1H"),
        ),
        (duty("a", "区防指 | 落实 | 包保责任"), duty("b", "区防指 | 督导落实 | 包保责任")),
        (duty("a", "相关设区市市长 | 主持 | 会商"), duty("b", "副总指挥 | 主持 | 会商")),
        (duty("a", "省长 | 主持 | 会商"), duty("b", "市长 | 主持 | 会商")),
    ],
)
def test_a_duty_that_the_higher_level_does_not_cover_stays(lower, higher):
    assert "a" in ids(compiled(reading(clause("IV", lower), clause("II", higher)), "II").steps)


def test_a_levels_permission_does_not_weaken_a_general_duty():
    plan = reading(
        clause(None, duty("a", "Fire | rescue | people")),
        clause("IV", duty("b", "Fire | rescue | people", modality="may")),
    )
    assert ids(compiled(plan, "IV").steps) == ["a", "b"]


def test_a_general_duty_to_sign_for_some_levels_applies_only_at_those():
    plan = reading(clause(None, duty("a", "省三防办主任 | 签发 | IV级、III级应急响应的通知")))
    assert [ids(compiled(plan, level).steps) for level in LEVELS] == [["a"], ["a"], [], []]


def test_another_hazards_sections_under_shared_levels_are_listed_for_later():
    plan = reading(
        clause("IV", duty("a", "Port | recall | boats"), hazard="typhoon"),
        clause(None, duty("b", "Works | start | pumps"), hazard="flood", section="6"),
    )
    (stage,) = compiled(plan, "IV").later
    assert (stage.condition, stage.section) == ("a flood response is declared too", "6")


def test_a_duty_under_a_level_that_the_plan_lacks_applies_at_every_level():
    plan = reading(
        clause("V", duty("a", "Port | recall | boats")),
        clause("2", duty("b", "Port | shut | gates")),
    )
    assert [ids(compiled(plan, level).steps) for level in ("IV", "II")] == [["a"], ["a", "b"]]


def test_shared_levels_that_a_storm_triggers_default_to_typhoon():
    plan = reading(
        clause("IV", duty("a", "水利厅 | 调度 | 水库"), hazard="flood"),
        clause("IV", duty("b", "水利厅 | 调度 | 水源"), hazard="drought"),
        triggers=(Trigger(hazard=None, level="IV", quote="预报有热带风暴登陆"),),
    )
    assert compiled(plan, "IV").standings[0].hazard == "typhoon"


def test_a_prohibition_replaces_a_permission():
    plan = reading(
        clause("IV", duty("a", "Ferries | enter | the port", modality="may")),
        clause("II", duty("b", "Ferries | enter | the port", modality="must_not")),
    )
    task = compiled(plan, "II")
    assert (ids(task.steps), ids(task.restrictions)) == ([], ["b"])


def test_a_repeated_duty_is_listed_once():
    plan = reading(
        clause("IV", duty("a", "Home Dept. | Close | the beaches")),
        clause("IV", duty("b", "Home Department | shut | the beaches")),
    )
    (aside,) = compiled(plan, "IV").set_aside
    assert (aside.duty.id, aside.why, aside.by) == ("b", "duplicate", "a")


def test_preparedness_and_recovery_have_their_own_duties():
    assert ids(compiled(PROVINCE, "preparedness").steps) == ["drill"]
    ended = compiled(PROVINCE, "II", {"ends": True})
    assert (ids(ended.steps), ended.restrictions) == (["rebuild"], ())


def test_a_plan_without_levels_is_in_force_as_a_whole():
    plan = reading(
        clause(None, duty("a", "| store | water"), phase="preparedness"),
        clause(None, duty("b", "| photograph | the damage"), phase="recovery", hazard="flood"),
        levels=(),
    )
    assert ids(compiled(plan).steps) == ["a", "b"]
    with pytest.raises(BadInput, match="no response levels"):
        compiled(plan, "II")


@pytest.mark.parametrize("spelling", ["II", "ii", "Ⅱ", "2", "二级", "Ⅱ级应急响应", "level two"])
def test_a_level_is_found_in_any_usual_spelling(spelling):
    assert find_level(spelling, LEVELS) == "II"


def test_named_levels_and_timetable_rows_are_found():
    assert find_level("port condition xray", ["WHISKEY", "X-RAY"]) == "X-RAY"
    rows = ["0 – 24 Hours", "0 Hours", "0 + 24 Hours"]
    assert [find_level(row, rows) for row in ("0-24", "0", "0+24 hrs")] == rows
    assert [hours_from_landfall(row) for row in rows] == [timedelta(hours=n) for n in (-24, 0, 24)]
    assert hours_from_landfall("L1") is hours_from_landfall("0") is None


@pytest.mark.parametrize("level", [None, "V"])
def test_a_missing_or_unknown_level_lists_the_levels(level):
    with pytest.raises(BadInput, match="IV, III, II, I"):
        compiled(PROVINCE, level)


def test_the_hazard_is_typhoon_or_the_only_one_or_must_be_named():
    def plan(*hazards):
        clauses = [clause("IV", duty(h, f"Office | watch | the {h}"), hazard=h) for h in hazards]
        return reading(*clauses, ladders=tuple(Ladder(hazard=h, levels=LEVELS) for h in hazards))

    assert ids(compiled(plan("flood", "typhoon"), "IV").steps) == ["typhoon"]
    assert ids(compiled(plan("flood"), "IV").steps) == ["flood"]
    assert ids(compiled(plan("flood", "frost"), {"level": "IV", "hazard": "防冻"}).steps) == [
        "frost"
    ]
    with pytest.raises(BadInput, match="flood, frost"):
        compiled(plan("flood", "frost"), "IV")
    with pytest.raises(BadInput, match="use one of flood"):
        compiled(plan("flood"), {"level": "IV", "hazard": "typhoon"})


def test_a_clause_that_names_another_level_applies_there():
    words = "upon the setting of Port Condition YANKEE"
    plan = reading(
        clause("X-RAY", duty("go", "Vessels | depart | the port", condition=words)),
        clause(
            "X-RAY",
            duty("early", "Tugs | leave | their berths"),
            text="Tugs leave their berths upon the anticipation of the setting of YANKEE.",
        ),
        levels=("X-RAY", "YANKEE"),
    )
    assert (ids(compiled(plan, "X-RAY").steps), compiled(plan, "X-RAY").waiting) == (["early"], ())
    assert ids(compiled(plan, "YANKEE").steps) == ["go", "early"]


def test_preparing_for_a_higher_level_is_for_now():
    ready = duty("a", "Vessels | prepare | to depart", timing=("when YANKEE is set",))
    assert ids(compiled(reading(clause("X-RAY", ready), levels=("X-RAY", "YANKEE")), "X-RAY").steps)


def test_a_condition_beside_a_level_still_holds_the_duty_back():
    plan = reading(
        clause(None, duty("a", "省长 | 请求 | 支援", condition="I级响应启动后；当决口时"))
    )
    assert compiled(plan, "II").waiting == ()
    assert compiled(plan, "I").waiting[0].condition == "当决口时"


def storm_section(number, title, *duties, **fields):
    return clause(None, *duties, section=f"5.{number}", headings=("热带气旋", title), **fields)


ISLAND = reading(
    storm_section(1, "热带低压可能登陆", duty("notice", "省三防办 | 发出 | 通知")),
    storm_section(2, "强热带风暴可能登陆", duty("classes", "省教育厅 | 发出 | 停止上课通知")),
    storm_section(2, "强热带风暴可能登陆", duty("crops", "省农业厅 | 抢收 | 农作物")),
    storm_section(3, "台风等级以上热带气旋可能登陆", text="省教育厅按照本预案5.2条规定做好工作。"),
    storm_section(4, "超强台风可能登陆", duty("army", "省军区 | 派出 | 部队")),
    storm_section(
        5,
        "热带气旋解除阶段",
        duty("loss", "各市县 | 报告 | 损失", within="PT10H", timing=("台风离开本岛后10个小时内",)),
    ),
    triggers=(
        Trigger(hazard=None, level="IV", quote="热带低压将登陆"),
        Trigger(hazard=None, level="II", quote="强热带风暴将登陆"),
        Trigger(hazard=None, level="I", quote="台风及以上热带气旋将登陆"),
    ),
)


def test_a_section_headed_by_a_trigger_joins_that_triggers_level():
    assert ids(compiled(ISLAND, "III").steps) == ["notice"]
    assert [(s.id, s.basis) for s in compiled(ISLAND, "II").steps][1] == ("classes", "trigger")


def test_a_section_whose_class_triggers_no_level_waits_on_its_heading():
    (waiting,) = compiled(ISLAND, "I").waiting
    assert (waiting.step.id, waiting.condition) == ("army", "超强台风可能登陆")


def test_a_lone_heading_that_names_the_hazard_is_no_storm_class():
    plan = reading(
        storm_section(1, "台风灾害", duty("a", "省教育厅 | 停课 |")), triggers=ISLAND.triggers
    )
    assert ids(compiled(plan, "IV").steps) == ["a"]


def test_a_cross_reference_brings_in_the_citing_bodys_duties_alone():
    steps = {step.id: step for step in compiled(ISLAND, "I").steps}
    assert (steps["classes"].basis, steps["classes"].cited_by) == ("cited", "5.3")
    assert steps["crops"].basis == "carried"


def test_cross_references_chain_and_may_loop():
    plan = reading(
        clause("IV", text="Carry out the measures in section 7.1.", section="4"),
        clause(
            None,
            duty("a", "Port | close | the gate"),
            text="Port shall close the gate. Act in accordance with section 7.2.",
            section="7.1",
            phase="preparedness",
        ),
        clause(
            None,
            duty("b", "Port | lash | the cranes"),
            text="Port shall lash the cranes. Act in accordance with section 7.1.",
            section="7.2",
            phase="preparedness",
        ),
    )
    assert ids(compiled(plan, "IV").steps) == ["a", "b"]


def test_a_cross_reference_to_nothing_is_reported():
    plan = reading(clause("IV", text="省教育厅按照本预案9.9条规定做好工作。", section="4.1"))
    assert "9.9" in compiled(plan, "IV").warnings[0]


def test_the_section_for_after_the_storm_opens_when_it_has_passed():
    before = compiled(ISLAND, "I")
    assert "loss" not in ids(before.steps)
    assert [(stage.section, stage.duties) for stage in before.later] == [("5.5", 1)]
    after = compiled(ISLAND, "I", passed=hour(30))
    (loss,) = (step for step in after.steps if step.id == "loss")
    assert (loss.timing.opens + loss.timing.within, after.later) == (hour(40), ())


def test_the_section_for_after_the_storm_outlives_a_conversion():
    flood = {"level": "III", "hazard": "flood", "converts": "typhoon"}
    typhoon = {"level": "I", "hazard": "typhoon"}
    assert "loss" in ids(compiled(ISLAND, typhoon, flood, passed=hour(5)).steps)


def test_each_member_of_a_group_has_its_own_step():
    groups = (
        Group(name="监测预报单位", members=("省气象局", "省水文局")),
        Group(name="省防总", members=("省教育厅",)),
        Group(name="成员单位"),
    )
    task = compiled(replace(PROVINCE, groups=groups), "II")
    reports = [step for step in task.steps if step.duty.id == "one"]
    assert [(s.actor, s.group) for s in reports] == [(m, "监测预报单位") for m in groups[0].members]
    assert len({step.id for step in reports}) == 2
    assert next(step.actor for step in task.steps if step.id == "teams2") == "省防总"
    assert task.warnings == ("“成员单位”没有成员名单，其任务未分到各成员单位。",)


def test_only_unread_clauses_that_would_be_in_force_are_shown():
    unread = (
        Unread(quote="low", level="IV"),
        Unread(quote="high", level="I"),
        Unread(quote="drought", level="IV", hazard="drought"),
        Unread(quote="page 3 has no text"),
        Unread(quote="dismissed"),
    )
    review = Review(reading=replace(PROVINCE, unread=unread), dismissed=("dismissed",))
    task = compiled(review, {"level": "II", "hazard": "typhoon"})
    assert [clause.quote for clause in task.unread] == ["low", "page 3 has no text"]


@pytest.mark.parametrize("spelling", ["2", "opcon 2", "OPCON 2 (48 hours out)", "OPCON 2: Warning"])
def test_a_level_is_named_by_its_number_or_its_whole_title(spelling):
    plan = reading(
        clause("OPCON 2", duty("a", "Police | close | roads")), levels=("OPCON 2", "OPCON 1")
    )
    assert compiled(plan, spelling).level == "OPCON 2"


@pytest.mark.parametrize(
    "condition", ["当发布台风预警时", "当台风可能影响我省时", "有热带气旋影响和洪水灾害时"]
)
def test_a_condition_that_a_storm_is_coming_holds_in_a_typhoon_response_alone(condition):
    plan = reading(clause(None, duty("a", "海事局 | 督促 | 船只回港避风", condition=condition)))
    assert ids(compiled(plan, {"level": "IV", "hazard": "typhoon"}).steps) == ["a"]
    assert ids(compiled(plan, {"level": "IV", "hazard": "drought"}).steps) == []


def test_a_clause_for_when_a_trigger_is_reached_applies_from_that_level():
    send = duty("a", "Office | send | letters", condition="If the action trigger is reached")
    plan = reading(clause(None, send), levels=("Readiness", "Action"))
    assert (ids(compiled(plan, "Readiness").steps), compiled(plan, "Readiness").waiting) == ([], ())
    assert ids(compiled(plan, "Action").steps) == ["a"]


def test_yearly_work_and_another_hazards_reports_stay_off_a_storms_checklist():
    yearly = duty("a", "省防指 | 调整 | 专班组成人员", every="P365D")
    dry = duty("b", "各市防指 | 报告 | 工作情况", timing=("省抗旱应急响应期间",))
    plan = reading(clause(None, yearly, dry))
    assert ids(compiled(plan, {"level": "IV", "hazard": "typhoon"}).steps) == []
    assert ids(compiled(plan, {"level": "IV", "hazard": "drought"}).steps) == ["b"]
    assert ids(compiled(plan, "preparedness").steps) == ["a"]


def test_a_closure_ends_what_a_lower_level_left_open_but_no_shelter():
    plan = reading(
        clause(
            "IV", duty("a", " | open | to all commercial traffic"), duty("b", " | open | shelters")
        ),
        clause("I", duty("c", " | closed | the port to all traffic")),
    )
    assert ids(compiled(plan, "I").steps) == ["b", "c"]


def test_whoever_calls_the_meeting_and_attends_it_does_so_once_at_the_highest_level():
    def meeting(level, chair):
        parts = (
            duty(f"call {level}", f"{chair} | 组织 | 会商"),
            duty(f"sit {level}", "专家 | 参加 | "),
        )
        return clause(level, *parts)

    plan = reading(meeting("IV", "省防办主任"), meeting("III", "省防指副指挥"))
    assert ids(compiled(plan, "III").steps) == ["call III", "sit III"]


def test_a_rows_work_is_due_when_the_next_row_starts():
    rows = ("72 hours before landfall", "H-48", "H+24")
    plan = reading(
        *(clause(row, duty(row, f"Police | inspect | bridge {n}")) for n, row in enumerate(rows)),
        levels=rows,
    )
    latest = [step.timing.latest for step in compiled(plan, "H+24").steps]
    assert latest == [timedelta(hours=-48), timedelta(), None]


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("3-7 days prior to forecast landfall", -72),
        ("On or before 72 hrs (3 days) prior to landfall", -72),
        ("台风登陆前6～12小时", -6),
        ("在台风登陆6小时前", -6),
    ],
)
def test_a_range_before_landfall_is_due_at_its_later_end(words, hours):
    work = "Police | close | roads" if words.isascii() else "各镇 | 转移 | 危险区域人员"
    (step,) = compiled(reading(clause("IV", duty("a", work, timing=(words,)))), "IV").steps
    assert step.timing.latest == timedelta(hours=hours)


def test_a_time_before_the_winds_arrive_falls_well_before_that_time_before_landfall():
    timing = ("6 hours before the onset of tropical storm force winds",)
    plan = reading(clause("IV", duty("a", "Police | evacuate | the island", timing=timing)))
    task = compiled(plan, "IV", landfall=hour(40))
    assert task.steps[0].timing.latest == timedelta(hours=-18)
    assert "12 hours before landfall" in task.warnings[0]


def test_the_steps_of_signing_a_lower_level_do_not_carry_forward():
    signing = (
        duty("propose", "省防办 | 提出 | 启动IV级应急响应的建议"),
        duty("check", "副总指挥 | 审核 | "),
        duty("report", "气象局 | 报告 | 台风动态"),
    )
    plan = reading(clause("IV", *signing))
    assert ids(compiled(plan, "IV").steps) == ["propose", "check", "report"]
    assert ids(compiled(plan, "III").steps) == ["report"]


def test_those_who_attend_a_replaced_meeting_go_with_it():
    def meeting(level, chair, guests):
        chairs = duty(f"chair{level}", f"省防指{chair} | 主持 | 会商")
        return clause(level, chairs, duty(f"attend{level}", f"{guests} | 参加 | "))

    plan = reading(meeting("IV", "秘书长", "联络员"), meeting("II", "指挥长", "各成员"))
    assert ids(compiled(plan, "II").steps) == ["chairII", "attendII"]


def test_a_bare_verb_is_listed_once_where_a_higher_level_repeats_its_sentence():
    said = "各主管部门做好防洪工程调度、抢险救灾和人员避险转移安置，提前研判，{}采取停工措施。"
    plan = reading(
        clause("IV", duty("low", "各主管部门 | 研判 | "), text=said.format("及时")),
        clause("III", duty("other", "各主管部门 | 研判 | "), text="各主管部门收集雨情并研判。"),
        clause("II", duty("high", "各主管部门 | 研判 | "), text=said.format("果断")),
    )
    assert ids(compiled(plan, "II").steps) == ["other", "high"]


@pytest.mark.parametrize(
    "words",
    [
        {"timing": ("Upon action activation of the framework",)},
        {"condition": "in the event that the action trigger is activated"},
    ],
)
def test_a_duty_upon_a_levels_activation_belongs_to_that_level(words):
    plan = reading(clause(None, duty("pay", "Fund | pay | grants", **words)), levels=STAGES)
    assert [ids(compiled(plan, level).steps) for level in STAGES] == [[], ["pay"]]


def test_a_levels_duty_does_not_wait_for_its_trigger_to_be_confirmed_again():
    warn = duty("warn", "Fund | warn | farmers", condition="If the trigger is reached (at sea)")
    assert ids(compiled(reading(clause("Action", warn), levels=STAGES), "Action").steps) == ["warn"]
