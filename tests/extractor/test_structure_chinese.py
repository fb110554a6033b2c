"""Chinese plans in the layouts of different offices."""

from pathlib import Path
from textwrap import dedent

import pytest

from stormplan_extractor.structure import outline

EXAMPLES = Path(__file__).parents[2] / "examples"


def read(text, name="预案.txt"):
    return outline(dedent(text).encode(), name)


def find(reading, words):
    (clause,) = [clause for clause in reading.clauses if words in clause.text]
    return clause


def test_the_example_has_levels_triggers_phases_and_a_group():
    reading = outline((EXAMPLES / "haibin.md").read_bytes(), "haibin.md")
    assert (reading.title, reading.language) == ("海滨市防台风应急预案", "zh")
    assert reading.levels == ["IV", "III", "II", "I"]
    assert reading.ladders[0].inherits == "每级应急响应行动包含较低级别的应急响应行动。"
    assert [t.level for t in reading.triggers] == ["IV", "IV", "III", "III", "II", "II", "I", "I"]
    assert reading.groups[0].members == ("市气象局", "市水文局", "市海洋局")
    school = find(reading, "停课")
    assert (school.section, school.item, school.levels) == ("4.4.2", "（4）", ("II",))
    assert school.headings == ("应急响应", "II级应急响应", "响应行动")
    phases = [find(reading, words).phase for words in ("演练", "报告险情", "停课", "恢复供电")]
    assert phases == ["preparedness", "response", "level", "recovery"]


def test_a_county_plan_numbered_in_chinese_nests_four_deep():
    reading = read("""\
        东港县防台风应急预案
        一、组织体系
        （一）县防指成员单位职责
        1.县水利局：负责水库调度。
        2.县教育局
        （1）负责校舍安全。
        （2）组织师生转移。
        二、应急响应
        （一）Ⅳ级响应
        1、启动条件
        县气象台发布台风蓝色预警。
        2、响应行动
        （1）县防办加强值班。
        （2）各乡镇做好以下工作：
        ①通知渔船回港；
        ②检查危房。
        （二）Ⅲ级（较大）响应
        1、启动条件：县气象台发布台风黄色预警。
        2、响应行动：县防指召开会商会议。
        三、善后工作
        县民政局发放救灾物资。
        """)
    assert reading.levels == ["IV", "III"]
    assert [(t.level, t.quote[-5:]) for t in reading.triggers] == [
        ("IV", "蓝色预警。"),
        ("III", "黄色预警。"),
    ]
    assert find(reading, "师生").actors == ("县教育局",)
    assert reading.clauses[find(reading, "危房").lead_in].text == "各乡镇做好以下工作："
    assert (find(reading, "会商").kind, find(reading, "会商").levels) == ("body", ("III",))
    assert find(reading, "救灾物资").phase == "recovery"
    assert reading.groups[0].members == ("县水利局", "县教育局")


def test_a_regulation_in_articles_cites_them_as_sections():
    reading = read("""\
        东港市防御台风规定
        第一章 总 则
        第一条 为了防御台风，制定本规定。
        第二章 应急响应
        第二条 台风黄色预警信号生效期间，应当采取下列措施：
        （一）学校停课；
        （二）景区关闭。
        第三条 台风红色预警信号生效期间，应当采取下列措施：
        （一）用人单位停工。
        第四条 违反本规定第二条规定的，依法处理。
        """)
    assert reading.levels == ["黄色", "红色"]
    assert (find(reading, "景区").section, find(reading, "景区").levels) == ("第二条", ("黄色",))
    assert find(reading, "依法处理").levels == ()


@pytest.mark.parametrize(
    ("titles", "levels"),
    [
        (["Ⅰ级应急响应", "Ⅱ级应急响应"], ["II", "I"]),
        (["防台风 IV 级响应", "防台风 III 级响应"], ["IV", "III"]),
        (["四级响应", "三级响应"], ["四级", "三级"]),
        (["4级应急响应", "3级应急响应"], ["IV", "III"]),
        (["一般（Ⅳ级）", "较大（Ⅲ级）"], ["IV", "III"]),
        (["一般台风灾害（Ⅳ级）应急响应", "应急响应（Ⅲ级）"], ["IV", "III"]),
        (["台风红色预警", "台风蓝色预警"], ["蓝色", "红色"]),
        (["蓝色预警（Ⅳ级）响应", "黄色预警（Ⅲ级）响应"], ["IV", "III"]),
        (["台风登陆前48小时", "台风登陆前24小时", "台风登陆后12小时"], None),
        (["台风消息阶段", "台风警报阶段", "台风紧急警报阶段"], ["消息", "警报", "紧急警报"]),
        (["上一级指挥机构", "12级台风的防御"], []),
    ],
)
def test_levels_are_named_and_ordered_least_severe_first(titles, levels):
    sections = "".join(f"4.{n} {title}\n市防办加强值班。\n" for n, title in enumerate(titles, 1))
    assert read(f"防台风预案\n{sections}").levels == (titles if levels is None else levels)


def test_warnings_are_not_the_ladder_where_there_are_response_levels():
    reading = read("""\
        防台风预案
        3.1 Ⅳ级预警
        气象局发布消息。海洋局发布海浪警报。
        3.2 Ⅲ级预警
        气象局发布警报。
        4.1 Ⅱ级应急响应
        学校停课。
        4.2 Ⅰ级应急响应
        工厂停工。
        """)
    assert reading.levels == ["II", "I"]
    assert [scale.levels for scale in reading.scales] == [("IV级预警", "III级预警")]
    assert find(reading, "发布消息").levels == ("IV级预警",)


def test_conditions_listed_apart_from_the_actions_reach_their_levels():
    reading = read("""\
        防台风预案
        4.1 响应分级
        （1）Ⅳ级：预计72小时内有热带风暴影响我市。
        （2）Ⅲ级：预计48小时内有台风影响我市。
        4.2 响应行动
        4.2.1 Ⅳ级
        市防办值班。
        4.2.2 Ⅲ级
        市防指会商。
        """)
    assert [(t.level, t.quote[:4]) for t in reading.triggers] == [
        ("IV", "预计72"),
        ("III", "预计48"),
    ]
    assert (find(reading, "会商").kind, find(reading, "会商").levels) == ("body", ("III",))


def test_conditions_that_must_all_hold_are_one_trigger():
    reading = read("""\
        防旱预案
        4.1 Ⅳ级应急响应
        同时满足以下条件时，启动Ⅳ级应急响应：
        （1）连续30天无雨；
        （2）水库蓄水不足三成。
        """)
    (trigger,) = reading.triggers
    assert "无雨" in trigger.quote and "三成" in trigger.quote


def test_flood_levels_serve_typhoons_where_typhoons_have_none_of_their_own():
    reading = read("""\
        防汛抗旱应急预案
        4.1 防汛Ⅳ级应急响应
        台风影响我市时，市防办值班。
        4.2 抗旱Ⅳ级应急响应
        市水务局送水。
        """)
    assert (find(reading, "值班").hazard, find(reading, "送水").hazard) == (None, "drought")
    assert [ladder.hazard for ladder in reading.ladders] == [None, "drought"]


def test_broken_lines_are_mended_and_run_together_headings_parted():
    reading = read("""\
        防台风预案
        1 总则 1.1 目的
        2 应急响应 2.1 Ⅳ级应急响应
        1 总则 1.1 目的 为防御台风，制定本预案。
        2 应急响应 2.1Ⅳ级应急响应
        （1）宣传部门统筹线上和线下，跟进开展全省防

        灾减灾宣传报道。 （2）重点单位做好以下工作：
        市水务局巡查海堤。
        市教育局按照本预案2.1条规定停课。
        """)
    assert [clause.text for clause in reading.clauses[1:]] == [
        "总则",
        "目的",
        "为防御台风，制定本预案。",
        "应急响应",
        "Ⅳ级应急响应",
        "宣传部门统筹线上和线下，跟进开展全省防灾减灾宣传报道。",
        "重点单位做好以下工作：",
        "市水务局巡查海堤。",
        "市教育局按照本预案2.1条规定停课。",
    ]


def test_text_wrapped_at_a_fixed_width_reads_as_the_unwrapped_text():
    source = (EXAMPLES / "haibin.md").read_text("utf-8").replace("#", "")
    lines = [line.strip() for line in source.splitlines() if line]
    wrapped = [line[start : start + 24] for line in lines for start in range(0, len(line), 24)]
    assert read("\n".join(wrapped)) == read("\n".join(lines))


def test_a_closing_note_names_who_is_responsible():
    reading = read(
        "防台风预案\n1.加固塔吊。（责任单位：市住建局、各区政府；配合单位：市公安局）\n2.清理沟渠。"
    )
    assert [clause.actors for clause in reading.clauses[1:]] == [("市住建局", "各区政府"), ()]


def test_groups_and_short_names_come_from_their_definitions():
    reading = read("""\
        防台风预案
        市政府设立市“三防”指挥部（以下简称“市三防指”），指挥全市工作。
        市气象局、市水文局（以下统称预报单位）每天报告。
        抢险救援力量由市消防救援支队、武警支队和民兵组成。
        防御物资包括沙袋、水泵和帐篷。
        """)
    assert [(a.short, a.full) for a in reading.abbreviations] == [("市三防指", "市“三防”指挥部")]
    assert {group.name: group.members for group in reading.groups} == {
        "预报单位": ("市气象局", "市水文局"),
        "抢险救援力量": ("市消防救援支队", "武警支队", "民兵"),
    }


def test_guangdong_has_a_ladder_for_each_hazard(shared):
    reading = outline((shared / "data/plans/zh/guangdong.txt").read_bytes(), "guangdong.txt")
    assert {ladder.hazard: ladder.levels for ladder in reading.ladders} == dict.fromkeys(
        ("flood", "typhoon", "drought", "frost"), ("IV", "III", "II", "I")
    )
    hourly = [c for c in reading.clauses if "每1小时" in c.text]
    assert [(c.hazard, c.levels) for c in hourly] == [("flood", ("II",)), ("typhoon", ("II",))]
    assert sum(trigger.hazard == "typhoon" for trigger in reading.triggers) == 12


@pytest.mark.parametrize(
    "name", ["anhui", "beijing", "hainan", "henan", "national_relief", "shandong"]
)
def test_each_level_of_a_published_plan_has_triggers_and_duties(shared, name):
    reading = outline((shared / f"data/plans/zh/{name}.txt").read_bytes(), f"{name}.txt")
    assert reading.levels in (["IV", "III", "II", "I"], ["四级", "三级", "二级", "一级"])
    assert {trigger.level for trigger in reading.triggers} >= set(reading.levels)
    for level in reading.levels:
        assert sum(c.kind == "body" and c.levels == (level,) for c in reading.clauses) >= 4


def test_a_district_plan_gives_each_paragraph_its_own_body_and_level():
    reading = read("""\
        防台风预案
        5.1 Ⅳ级应急响应
        （1）区防办
        加强值班；
        通知各街道。
        （2）成员单位
        区公安分局、区交警大队：维护秩序。
        （3）监测预报单位每 6 小时报送一次信息，视情加密。
        区自然资源局加强督促、指导做好地质灾害隐患点的巡
        查，派出技术队伍。
        5.2 Ⅰ级应急响应
        符合下列条件之一的，启动I级响应：（1）强台风登陆；（2）超强台风影响。
        响应措施：（1）全区停工；（2）停运公交。
        """)
    assert find(reading, "各街道").actors == ("区防办",)
    assert find(reading, "秩序").actors == ("区公安分局", "区交警大队")
    assert find(reading, "报送").text.startswith("监测预报单位每 6 小时")
    assert find(reading, "巡查").kind == "body"
    assert [trigger.quote for trigger in reading.triggers] == ["强台风登陆；", "超强台风影响。"]
    assert (find(reading, "停运").kind, find(reading, "停运").levels) == ("body", ("I",))


def test_the_members_are_those_listed_and_those_whose_duties_are_given():
    reading = read("""
        2.1 县防指
        2.1.1 县防指组成
        县长任指挥长，县水利局局长任副指挥长。县公安局、县民政局、县财政局等单位负责同志为成员。
        2.1.2 成员单位职责
        县公安局负责维护治安。
        县民政局负责安置群众。
        县水利局负责调度水库。
    """)
    assert reading.groups[0].members == ("县公安局", "县民政局", "县财政局", "县水利局")
