"""Which messages fold, and what they claim. Every message here is invented."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.model.duty import Duty
from stormplan.model.reposts import core, without_credits
from stormplan.model.task import Step, Task, Waiting
from stormplan.model.triple import Triple
from stormplan_desk.messages import claims
from stormplan_desk.messages.folding import SHINGLES, Recent, relation, sketch, wording

EN = "Family of five on a roof at 12 Mango Street in Portside, water is rising fast"
ZH = "海滨市东湾村有十二名老人被困在小学二楼，水位还在上涨"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (EN, f"RT @user: {EN} https://t.example/x", "same"),
        (EN, f"PLS RT!! {EN.upper()} 🙏", "same"),
        (EN, f"RT @user: {EN[:-17]}…", "within"),
        (EN, f"{EN} #StormWatch", "adds"),
        (EN, EN.replace("rising", "risng"), "within"),
        (ZH, f"转发微博//@user:{ZH}", "same"),
        (ZH, f"求扩散！{ZH} #台风#", "adds"),
        (EN, EN.replace("12", "48"), None),
        (EN, EN.replace("five", "nine"), None),
        (EN, EN.replace("Mango", "Mangos"), None),
        (EN, EN.replace("Portside", "Upper Portside"), None),
        (EN, EN.replace("is rising", "is not rising"), None),
        (EN, EN.replace("is rising", "isn't rising"), None),
        (EN, f"FAKE: {EN}", None),
        (EN, f"{EN}. Rescued!", None),
        (EN, f"{EN}?", None),
        (f"{EN} at…", f"{EN} at Rizal Park", None),
        ("shelter A has room for more people", "shelter B has room for more people", None),
        ("the coast road is passable for trucks", "the coast road is impassable for trucks", None),
        ("north road open and south road shut", "north road shut and south road open", None),
        (ZH, ZH.replace("东湾", "西湾"), None),
        (ZH, ZH.replace("东湾", "东湾新"), None),
        (ZH, ZH.replace("十二", "二十"), None),
        (ZH, f"已获救：{ZH}", None),
    ],
)
def test_only_messages_that_say_the_same_fold(old, new, found):
    assert relation(wording(new), wording(old)) == found
    if found:
        recent = Recent(1024)
        recent.add(sketch(wording(old)), 7)
        assert recent.find(sketch(wording(new))) == [7]


WORDS = st.lists(st.sampled_from(EN.split()), min_size=1, max_size=20)


@settings(max_examples=60)
@given(WORDS, st.data(), st.sampled_from(["not", "99", "没"]))
def test_a_number_or_a_negation_put_anywhere_keeps_a_message_apart(words, data, extra):
    at = data.draw(st.integers(0, len(words)))
    old, new = (wording(" ".join(w)) for w in (words, [*words[:at], extra, *words[at:]]))
    assert relation(new, old) is None
    assert relation(old, new) is None


def test_a_repost_loses_the_name_that_it_credits_and_nothing_else():
    assert without_credits("RT @ana_1: go @Roxas gym via @b@c.example") == (
        "RT @user: go @Roxas gym via @user"
    )
    assert without_credits("好//@小明:水来了 @消防我们被困") == "好//@user:水来了 @消防我们被困"
    assert core("RT @user: see https://a.example/x 水深") == "see 水深"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Road X is blocked", [("out", "Road X")]),
        ("Police say shelter Y is full.", [("out", "shelter Y")]),
        ("The shelter at Lincoln High is now full", [("out", "shelter at Lincoln High")]),
        ("RT @user: #Marcos highway still closed", [("out", "Marcos highway")]),
        ("Landslide blocks the coastal road to Elm", [("out", "coastal road to Elm")]),
        ("Main St. is flooded, Route 9 has reopened", [("out", "Main St"), ("back", "Route 9")]),
        ("I-10 is no longer blocked", [("back", "I-10")]),
        ("The bridge is down", [("out", "bridge (Portside)")]),
        ("Marcos Highway is not blocked", []),
        ("Harbour Bridge will be closed. Is Main Street closed?", []),
        ("If Route 9 is flooded, turn back", []),
        ("They have not closed Harbour Bridge", []),
        ("Rumour that Harbour Bridge collapsed is false", []),
        ("Elm Street is full of people", []),
        ("山体滑坡导致G105国道中断", [("out", "G105国道")]),
        ("受台风影响，滨海大道因大风已封闭，请绕行。", [("out", "滨海大道")]),
        ("洪水冲毁了东江大桥", [("out", "东江大桥")]),
        ("第三中学安置点已满员，请前往其他安置点", [("out", "第三中学安置点")]),
        ("情侣南路目前恢复通行", [("back", "情侣南路")]),
        ("人民路没有封闭。东江大桥将于明天关闭。海滨路被淹了吗", []),
    ],
)
def test_an_outage_is_claimed_only_where_it_is_asserted(text, found):
    assert [claim[:2] for claim in claims.outages(text, ["Portside"])] == found


def test_a_road_with_no_name_and_no_place_is_not_proposed():
    assert not [*claims.outages("The road is blocked")]
    assert not [*claims.outages("多条道路中断")]


def test_a_chinese_plans_conditions_and_steps_are_recognised():
    duty = Duty(id="d", actor="市水务局", action="巡查", object="海堤", quote="")
    step = Step(id="s", duty=duty, actor="市水务局")
    waiting = Waiting(step=step, condition="发生山体滑坡时")
    expected = claims.Expectations(
        Task(domain="", problem="", language="zh", steps=(step,), waiting=(waiting,))
    )
    assert [c.subject for c in expected.conditions("东湾村山体滑坡了")] == ["发生山体滑坡时"]
    assert not [*expected.conditions("东湾村可能出现山体滑坡")]
    triple = Triple(line=1, subject="水务局", predicate="巡查", object="全部海堤")
    assert [c.subject for c in expected.steps("水务局已巡查全部海堤", [triple])] == ["s"]
    assert not [*expected.steps("请水务局巡查全部海堤", [triple])]


PIECES = [
    "Road",
    "is",
    "closed",
    "X",
    "路",
    "封闭",
    "的",
    "RT @a:",
    "http://",
    "…",
    "\n",
    ".",
    "#",
    "İ",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_is_the_same_as_itself_and_claims_only_named_things(text):
    assert relation(wording(text), wording(text)) == "same"
    assert all(claim.subject.strip() for claim in claims.outages(text))


def test_a_copy_is_found_after_one_slot_of_its_own_is_taken():
    recent, form = Recent(), "The wind tore the roof off the block and injured people at {}"
    own = sketch(wording(form.format(1)))
    recent.add(own, 1)
    # The triples are the same in texts that differ only in a number.
    recent.add([own[0], *own[-SHINGLES:]], 2)
    assert 1 in recent.find(own)
