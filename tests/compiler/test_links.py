from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.model.pddl import read_task
from stormplan.model.reading import Group
from stormplan.model.review import Detail, Order, Review
from stormplan.model.situation import Fact, Tick
from tests.compiler.made import (
    clause,
    compiled,
    declared,
    duty,
    hour,
    ids,
    in_order,
    pairs,
    reading,
    val_accepts,
)

CITY = reading(
    clause("IV", duty("pass", "Office | forward | the wind forecast", recipient="Districts")),
    clause("IV", duty("send", "Met | send | the wind forecast", recipient="Office")),
    clause("IV", duty("move", "Police | move | residents to the shelters")),
    clause("IV", duty("open", "Welfare | open | the shelters")),
    clause(
        "IV",
        duty("spill", "Works | release | flood water"),
        text="With the approval of the Mayor, Works shall release flood water.",
    ),
    clause("IV", duty("allow", "Mayor | approve | releases of flood water")),
    clause("IV", duty("lock", "Port | lock | the piers", timing=("after the cranes are lashed",))),
    clause("IV", duty("lash", "Terminal | lash | the cranes")),
    clause("IV", duty("fuel", "Depot | fill | generators", timing=("before locking the piers",))),
    clause(
        "IV",
        duty("cut", "Grid | isolate | feeders"),
        duty("earth", "Grid | earth | the lines"),
        text="Grid shall isolate feeders and then earth the lines.",
    ),
)


def test_each_kind_of_link_is_found_with_its_reason():
    assert pairs(compiled(CITY, "IV")) == {
        ("send", "pass"): ("inferred", "information"),
        ("open", "move"): ("inferred", "shelter"),
        ("allow", "spill"): ("stated", "approval"),
        ("lash", "lock"): ("stated", "order"),
        ("fuel", "lock"): ("stated", "order"),
        ("cut", "earth"): ("stated", "order"),
    }


def test_information_approval_and_shelter_are_preconditions_in_their_own_terms():
    needs = {s.id: n.atom for s in compiled(CITY, "IV").steps for n in s.needs if n.kind == "link"}
    assert needs["pass"] == "(holds agency-office information-the-wind-forecast)"
    assert needs["move"] == "(in-service place-the-shelters)"
    assert needs["spill"].startswith("(approved ")


def test_val_accepts_the_linked_order_and_rejects_each_pair_swapped(tmp_path):
    task = compiled(CITY, "IV")
    steps = in_order(task)
    assert val_accepts(tmp_path, task.domain, task.problem, [step.atom for step in steps])
    for link in task.links:
        swapped = [step.atom for step in steps]
        first, second = (ids(steps).index(step) for step in (link.before, link.after))
        swapped[first], swapped[second] = swapped[second], swapped[first]
        assert not val_accepts(tmp_path, task.domain, task.problem, swapped)


def test_chinese_cues_name_the_body_whose_orders_come_first():
    plan = reading(
        clause("IV", duty("city", "市防指 | 部署 | 防台风工作")),
        clause("IV", duty("orders", "省防总 | 部署 | 防台风工作")),
        clause("IV", duty("go", "消防队 | 派出 | 队伍"), text="消防队根据省防总指令，派出队伍。"),
        clause("IV", duty("send", "省气象局 | 报送 | 预报信息", recipient="省防办")),
        clause(
            "IV",
            duty(
                "pass", "省防办 | 转发 | 预报信息", within="PT1H", timing=("收到预报信息后1小时内",)
            ),
        ),
    )
    task = compiled(plan, "IV")
    assert pairs(task) == dict.fromkeys(
        [("orders", "go"), ("send", "pass")], ("stated", "information")
    )
    assert task.steps[-1].timing.within_of_links


def test_an_evacuation_waits_for_its_order_where_the_plan_has_one():
    plan = reading(
        clause(
            "IV", duty("move", "区政府 | 转移 | 低洼地区居民"), duty("cars", "区政府 | 转移 | 车辆")
        ),
        clause("IV", duty("order", "市防指 | 发布 | 人员转移指令")),
    )
    assert pairs(compiled(plan, "IV")) == {("order", "move"): ("inferred", "approval")}


@pytest.mark.parametrize(
    "source", ["IMD | issue | cyclone bulletins", "Office | get | the weather report from IMD"]
)
def test_information_from_a_body_comes_from_its_own_step_or_the_one_that_fetches_it(source):
    tell = duty("b", "Police | warn | villages", timing=("after getting information from IMD",))
    plan = reading(clause("IV", duty("a", source)), clause("IV", tell))
    assert pairs(compiled(plan, "IV")) == {("a", "b"): ("stated", "information")}


def test_a_step_draws_on_a_member_that_is_not_out():
    review = Review(reading=CITY, groups=(Group(name="Met", members=("Radar", "Buoys")),))
    task = compiled(review, "IV", unavailable=("Radar",))
    actors = {step.id: step.actor for step in task.steps}
    assert [actors[link.before] for link in task.links if link.after == "pass"] == ["Buoys"]


def test_work_before_landfall_never_waits_for_work_after_it():
    plan = reading(
        clause("T-24", duty("move", "Police | move | residents to the shelters")),
        clause("T+24", duty("open", "Welfare | open | the shelters")),
        levels=("T-24", "T+24"),
    )
    assert compiled(plan, "T+24").links == ()


def test_an_officer_adds_and_strikes_links():
    orders = (Order(before="move", after="cut"), Order(before="open", after="move", struck=True))
    links = pairs(compiled(Review(reading=CITY, orders=orders), "IV"))
    assert links["move", "cut"] == ("added", "order")
    assert ("open", "move") not in links


def test_an_officers_order_wins_over_the_texts_and_a_loop_of_hers_is_reported():
    orders = (Order(before="earth", after="cut"), Order(before="cut", after="earth"))
    task = compiled(Review(reading=CITY, orders=orders), "IV")
    assert [pair for pair in pairs(task) if "cut" in pair] == [("earth", "cut")]
    assert "loop" in task.warnings[0]


def test_an_order_after_a_deleted_duty_is_reported():
    review = Review(reading=CITY, orders=(Order(before="move", after="cut"),), deleted=("move",))
    assert "was deleted" in compiled(review, "IV").warnings[0]


def test_an_order_follows_a_duty_to_the_version_that_replaces_it():
    plan = reading(
        clause("IV", duty("a", "Port | recall | all boats"), duty("b", "Port | close | the gate")),
        clause("II", duty("a2", "Port | recall | all boats")),
    )
    review = Review(reading=plan, orders=(Order(before="a", after="b"),))
    assert list(pairs(compiled(review, "II"))) == [("a2", "b")]


def test_an_officers_fact_comes_from_a_duty_or_is_asked_of_the_situation():
    details = (
        Detail(duty="cut", preconditions=("Generators are fuelled",)),
        Detail(duty="fuel", effects=("generators are fuelled",)),
    )
    review = Review(reading=CITY, details=details)
    assert pairs(compiled(review, "IV"))["fuel", "cut"] == ("added", "fact")
    without = replace(review, deleted=("fuel",))
    assert [w.condition for w in compiled(without, "IV").waiting] == ["Generators are fuelled"]
    assert compiled(without, "IV", facts=(Fact(condition="generators are fuelled"),)).waiting == ()


def test_what_an_officer_puts_after_a_waiting_step_waits_too():
    plan = reading(
        clause("IV", duty("a", "Works | breach | the levee", condition="if the river tops 9 m")),
        clause("IV", duty("b", "Works | mark | the gap")),
    )
    task = compiled(Review(reading=plan, orders=(Order(before="a", after="b"),)), "IV")
    assert [waiting.condition for waiting in task.waiting] == ["if the river tops 9 m"] * 2


def test_a_step_can_follow_every_member_of_a_large_group(tmp_path):
    group = Group(name="Terminal", members=tuple(f"Berth {n}" for n in range(7)))
    review = Review(reading=CITY, groups=(group,), orders=(Order(before="lash", after="cut"),))
    task = compiled(review, "IV")
    assert sum(link.after == "cut" for link in task.links) == 7
    assert val_accepts(tmp_path, task.domain, task.problem, [s.atom for s in in_order(task)])


def test_a_ticked_provider_frees_its_dependants(tmp_path):
    task = compiled(CITY, "IV", ticks=(Tick(step="open"), Tick(step="lash")))
    assert "open" not in ids(in_order(task))
    assert val_accepts(tmp_path, task.domain, task.problem, [s.atom for s in in_order(task)])


def test_one_tick_of_a_recurring_step_frees_its_dependants_for_good(local):
    plan = replace(CITY, duties=tuple(replace(d, every="PT1H") for d in CITY.duties[:2]))
    situation = declared("IV", now=hour(2), ticks=(Tick(step="send"),), unavailable=("Met",))
    task = local.compiler.compile(Review(reading=plan), situation)
    states = {step.id: step.state for step in local.planner.schedule(task, situation).steps}
    assert (states["send"], states["pass"] == "blocked") == ("blocked", False)


def test_a_how_to_text_is_taken_in_turn_with_a_schema_for_each_verb():
    plan = reading(
        clause(None, duty("a", "| Pierce | the coconut"), item="1."),
        clause(None, duty("b", "| Drain | the water"), item="2."),
        levels=(),
    )
    task = compiled(plan)
    assert [step.schema for step in task.steps] == ["do-pierce", "do-drain"]
    assert pairs(task) == {("a", "b"): ("inferred", "order")}


def test_a_policys_numbered_items_are_not_a_sequence():
    plan = reading(
        clause(None, duty("a", "Works | clear | drains"), item="1."),
        clause(
            None, duty("b", "Police | patrol | beaches"), duty("c", "| save | water"), item="2."
        ),
        clause(None, duty("d", "| test | sirens"), item="3."),
        levels=(),
    )
    assert compiled(plan).links == ()
    items = [
        ("1.", "一", "| 落实 | 责任"),
        ("2.", "一", "| 健全 | 机构"),
        ("1.", "二", "| 建设 | 平台"),
    ]
    clauses = (clause(None, duty(words, words), item=n, section=part) for n, part, words in items)
    assert compiled(reading(*clauses, levels=())).links == ()


def test_the_baseline_has_can_and_has_predicates_and_no_order(tmp_path):
    task = compiled(CITY, "IV", method="storyframer")
    assert (task.links, len(task.steps)) == ((), len(CITY.duties))
    assert "(can-verb-lock ?who)" in task.domain
    assert val_accepts(tmp_path, task.domain, task.problem, [s.atom for s in task.steps[::-1]])


TEXT = st.text(max_size=12) | st.sampled_from(["start", ") (done x", "a\n(b", "; x", "省", "and"])
DUTIES = st.fixed_dictionaries(
    {
        "actor": st.none() | TEXT,
        "action": TEXT | st.sampled_from(["report", "open", "evacuate", "approve", "monitor"]),
        "object": TEXT | st.sampled_from(["the shelters", "wind and rain", "people to shelters"]),
        "modality": st.sampled_from(["must", "must", "may", "must_not"]),
        "condition": st.none() | st.none() | TEXT,
    }
)


@pytest.mark.parametrize("method", ["stormplan", "storyframer"])
@settings(max_examples=60)
@given(
    written=st.lists(st.tuples(st.sampled_from([None, "IV", "II"]), DUTIES), max_size=8),
    orders=st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=8),
)
def test_any_text_gives_sound_pddl_and_no_duty_is_lost(method, written, orders):
    plan = reading(*(clause(level, {"id": f"d{n}", **d}) for n, (level, d) in enumerate(written)))
    orders = tuple(Order(before=f"d{a}", after=f"d{b}") for a, b in orders)
    task = compiled(Review(reading=plan, orders=orders), "II", method=method)
    parsed = read_task(task.domain, task.problem)
    assert (parsed.warnings, len(parsed.goal.parts)) == ((), len(in_order(task)))
    assert task.domain.isascii()
    shown = (*task.steps, *task.restrictions, *(w.step for w in task.waiting), *task.set_aside)
    expected = [d.id for d in plan.duties if method == "stormplan" or d.level != "IV"]
    assert sorted(item.duty.id for item in shown) == expected


def test_a_meetings_result_comes_from_the_meeting_and_not_from_a_passing_mention():
    system = "省、市、县、乡镇、村五级互联互通的计算机通信网络、异地视频会商系统，及时传输防汛信息"
    plan = reading(
        clause(None, duty("a", f" | 完善 | {system}")),
        clause(
            "IV", duty("b", "省防总 | 发布 | 防御通知"), text="根据会商结果，省防总发布防御通知"
        ),
    )
    assert pairs(compiled(plan, "IV")) == {}


def test_information_that_several_bodies_give_out_links_to_none_of_them():
    act = clause("IV", duty("c", "各镇 | 采取 | 应急措施"), text="根据预警信息，各镇采取应急措施")
    sources = [
        clause(None, duty(id, f"{body} | 发布 | 预警信息"))
        for id, body in (("a", "气象局"), ("b", "住建局"))
    ]
    assert pairs(compiled(reading(*sources, act), "IV")) == {}
    assert set(pairs(compiled(reading(sources[0], act), "IV"))) == {("a", "c")}


def test_a_proposal_is_checked_and_then_approved():
    signing = clause(
        "II",
        duty("propose", "市防办 | 提出 | 分洪建议"),
        duty("check", "副指挥长 | 审核 | "),
        duty("approve", "指挥长 | 批准 | "),
        text="市防办提出分洪建议，副指挥长审核，指挥长批准。",
    )
    assert set(pairs(compiled(reading(signing), "II"))) == {
        ("propose", "check"),
        ("check", "approve"),
    }
