"""`stormplan assess`: start conditions against situations."""

import json
import math
import random
import tomllib
from pathlib import Path

import pytest

from stormplan.errors import BadInput
from stormplan.model.assessment import Weather
from stormplan.model.language import language_of
from stormplan.model.language.figures import plain
from stormplan.model.reading import Clause, Ladder, Reading, Trigger
from stormplan_compiler.assessing.judging import assess
from stormplan_compiler.assessing.parsing import parse

EXAMPLES = Path(__file__).parents[2] / "examples"
PLANS = tomllib.loads(Path(__file__).with_name("scenarios.toml").read_text("utf-8"))
SCENARIOS = [
    (name, situation, level or None)
    for name, written in PLANS.items()
    for situation, level in written["situations"].items()
]
NESTED = {
    "IV": ["预报未来72小时内，有中心风力8级及以上热带气旋对我市造成较大影响。"],
    "III": ["预报未来48小时内，有中心风力14级及以上台风影响我市。", "其他需要启动的情况。"],
    "II": ["预报未来24小时内，有中心风力14级及以上台风登陆我市。"],
    "I": ["沿海潮位达到红色警戒潮位。", "其他需要启动I级应急响应的情况。"],
}


def plan(levels, title="", hazard=None, clauses=()):
    return Reading(
        title=title,
        language=language_of(" ".join(quote for quotes in levels.values() for quote in quotes)),
        ladders=(Ladder(hazard=hazard, levels=tuple(levels)),),
        triggers=tuple(
            Trigger(hazard=hazard, level=level, quote=quote)
            for level, quotes in levels.items()
            for quote in quotes
        ),
        clauses=tuple(Clause(text=text) if isinstance(text, str) else text for text in clauses),
    )


@pytest.mark.parametrize(("name", "situation", "level"), SCENARIOS)
def test_each_usual_wording_gets_its_level(name, situation, level):
    assert assess(plan(PLANS[name]["levels"], PLANS[name]["title"]), situation).level == level


@pytest.mark.parametrize("key", ["zh_guangdong", "zh_hainan", "en_uscg", "en_gujarat"])
def test_the_keys_scenarios_get_their_levels(local, shared, key):
    key = json.loads((shared / "data/keys" / f"{key}.json").read_text("utf-8"))
    document = shared / "data" / key["document"]
    reading = local.extractor.read(document.read_bytes(), document.name, duties=False)
    for scenario in key["scenarios"]:
        assert assess(reading, scenario["situation"]).level == scenario["level"], scenario


def test_a_time_that_is_not_given_is_assumed_but_never_picks_the_higher_level():
    port = PLANS["port"]["levels"]
    found = assess(plan(port), "Gale force winds are expected at the port.")
    assert (found.level, found.assumed) == ("WHISKEY", ("within 72 h",))
    assert found.unjudged == tuple(port[level][0] for level in ("ZULU", "YANKEE", "X-RAY"))


def test_a_trigger_that_the_situation_rules_out_is_not_listed_as_unjudged():
    found = assess(plan(NESTED), "15级强台风将在40小时后登陆我市，潮位达到蓝色警戒潮位")
    assert (found.level, found.trigger, found.unjudged) == ("III", NESTED["III"][0], ())


def test_a_storm_that_may_not_weaken_leaves_the_higher_trigger_unjudged():
    found = assess(plan(NESTED), "15级强台风将减弱为热带风暴，20小时后登陆我市")
    assert found.level == "IV"
    assert NESTED["II"][0] in found.unjudged


def test_a_situation_that_is_not_understood_leaves_every_trigger_unjudged():
    found = assess(plan(NESTED), "外面情况不太好")
    assert found.level is None
    assert found.unjudged == tuple(quotes[0] for quotes in reversed(NESTED.values()))


def test_a_strength_that_is_guessed_from_the_word_typhoon_is_shown_as_assumed():
    found = assess(plan(NESTED), "台风将在60小时后登陆我市")
    assert found.level == "IV"
    assert "force 8" in found.assumed[0]


@pytest.mark.parametrize(
    ("situation", "level"),
    [
        ("台风明天影响我省，预计产生严重影响", "II"),
        ("台风正向我省靠近，预计明天影响我省", "IV"),
        ("颱風將對我省產生嚴重影響", "II"),
    ],
)
def test_the_gravest_impact_that_is_said_of_the_area_counts(situation, level):
    graded = {"IV": ["台风对我省产生影响。"], "II": ["台风对我省产生严重影响。"]}
    assert assess(plan(graded), situation).level == level


def test_a_level_without_a_start_condition_is_unjudged():
    found = assess(plan({"二级": ["台风影响我市。"], "一级": []}), "台风将影响我市")
    assert (found.level, found.unjudged) == ("二级", ("一级",))


def test_a_lead_in_adds_its_figures_and_may_ask_for_every_item():
    def listed(lead_in, situation):
        items = ["台风登陆我市", "沿海潮位达到红色警戒潮位"]
        clauses = [lead_in, *(Clause(text=text, kind="trigger", lead_in=0) for text in items)]
        return assess(plan({"I": items}, clauses=clauses), situation).level

    assert listed("预计24小时内出现下列情况之一时：", "台风20小时后登陆我市") == "I"
    assert listed("预计24小时内出现下列情况之一时：", "台风40小时后登陆我市") is None
    assert listed("同时出现以下情况时：", "台风将登陆我市") is None
    assert listed("同时出现以下情况时：", "台风将登陆我市，潮位达红色警戒潮位") == "I"


def test_the_situation_picks_the_hazard_and_another_hazards_level_is_shown():
    storm = plan(NESTED, hazard="typhoon")
    flood = plan({"IV": ["发布暴雨黄色预警"], "I": ["发布暴雨红色预警"]}, hazard="flood")
    both = Reading(ladders=flood.ladders + storm.ladders, triggers=flood.triggers + storm.triggers)
    assert assess(both, "已发布暴雨红色预警").hazard == "flood"
    found = assess(both, "9级热带风暴60小时后登陆我市，已发布暴雨红色预警")
    assert (found.hazard, found.level) == ("typhoon", "IV")
    assert [(other.hazard, other.level) for other in found.others] == [("flood", "I")]
    assert assess(both, "9级热带风暴60小时后登陆我市", hazard="防汛").level is None
    with pytest.raises(BadInput, match="flood, typhoon"):
        assess(both, "台风", hazard="earthquake")


@pytest.mark.parametrize(
    ("sentence", "signer"),
    [
        ("启动IV级、III级响应的通知由办公室主任签发，启动Ⅱ级、I级响应由总指挥签发。", "办公室主任"),
        ("Ⅰ级响应报市政府批准后启动;Ⅱ级、Ⅲ级响应由市防办经报市防指批准后启动。", "市防指"),
        ("二、三、四级应急响应：市防指常务副指挥签发启动。", "市防指常务副指挥"),
        ("市防办提出启动三级响应的建议，由副指挥审核后，报指挥长批准。", "指挥长"),
        ("Ⅲ级应急响应由指挥长签发终止。", None),
        ("Ⅰ级应急响应由市长签发启动。", None),
    ],
)
def test_the_signer_is_the_one_whom_the_plan_names_for_that_level(sentence, signer):
    found = assess(plan(NESTED, clauses=[sentence]), "15级强台风40小时后影响我市")
    assert (found.level, found.signer) == ("III", signer)


def test_an_english_plan_names_who_sets_a_condition():
    clauses = [
        "Containers must not exceed four tiers unless approved by the Harbour Master.",
        "The Captain of the Port will set each port condition.",
    ]
    found = assess(plan(PLANS["port"]["levels"], clauses=clauses), "Gales in 20 hours")
    assert (found.signer, found.signer_quote) == ("Captain of the Port", clauses[1])


@pytest.mark.parametrize(
    ("name", "weather", "level"),
    [
        ("port", Weather(hours_to_gales=30), "X-RAY"),
        ("port", Weather(hours_to_gales=math.inf, wind_ms=50, closest_km=700), None),
        ("timeline", Weather(hours_to_landfall=-30), "H+72"),
        ("warning_and_class", Weather(force=10, hours_to_landfall=30), "III"),
        ("warning_and_class", Weather(storm_class="severe typhoon", hours_to_gales=9), "I"),
        ("warning_and_class", Weather(warning="橙"), "II"),
        ("distance", Weather(wind_ms=30, distance_km=250), "II"),
    ],
)
def test_fields_stand_for_words(sp, name, weather, level):
    assert sp.compiler.assess(plan(PLANS[name]["levels"]), weather=weather).level == level


def test_a_field_overrides_the_words():
    assert assess(plan(NESTED), "8级风暴20小时后登陆我市", Weather(force=15)).level == "II"


@pytest.mark.parametrize(
    ("situation", "weather", "cause"),
    [
        (" ", Weather(), "empty"),
        ("台风" * 3000, Weather(), "5,000"),
        ("", Weather(wind_ms=math.nan), "wind_ms"),
        ("", Weather(storm_class="big"), "no storm class"),
        ("", Weather(tide="pink"), "no colour"),
    ],
    ids=range(5),
)
def test_a_situation_that_cannot_be_used_is_refused(sp, situation, weather, cause):
    with pytest.raises(BadInput, match=cause):
        sp.compiler.assess(plan(NESTED), situation, weather)


def test_the_command_quotes_the_trigger(cli):
    rule = EXAMPLES / "uscg_165_781.md"
    found = json.loads(cli("assess", rule, "--situation", "Gales in 20 hours", "--json").stdout)
    assert (found["level"], found["unjudged"]) == ("YANKEE", [])
    assert "within 24 hours" in found["trigger"]
    shown = cli("assess", EXAMPLES / "haibin.md", "--wind", "70 kt", "--landfall-in", 20).stdout
    assert "Recommended level: II" in shown
    assert "could raise the level" in shown
    refused = cli("assess", rule, "--wind", "70")
    assert (refused.returncode, "needs a unit" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("一百二十小时", "120小时"),
        ("三亚一带十二到十三级", "三亚一带12-13级"),
        ("两三天", "2-3天"),
        ("一个半小时", "1.5小时"),
        ("one hundred and twenty hours", "120 hours"),
        ("a day and a half", "1.5 days"),
        ("ＳＩＸＴＹ-FIVE (65) knots", "65 knots"),
    ],
)
def test_numbers_in_words_become_digits(words, digits):
    assert plain(words) == digits


def test_a_generated_trigger_is_met_exactly_when_its_figures_are():
    chance = random.Random(5)
    triggers = [
        "预报未来{h}小时内，有中心风力{f}级及以上热带气旋登陆或严重影响我市。",
        "中心附近最大风力达{f}级以上的台风将于{h}小时内登陆本县;",
        "预计{h}h内热带气旋（风力≥{f}级）在我省沿海登陆",
        "预计不超过{h}小时，有中心风力不低于{f}级的热带气旋登陆我省。",
        "台风中心风力{f}级以上、18级以下，预计{h}小时内登陆我省。",
        "A storm of force {f} or more is forecast to make landfall within {h} hours.",
    ]
    situations = [
        "台风中心风力{f}级，预计{h}小时后登陆。",
        "预计{h}个小时后在我市登陆，登陆时风力{f}级",
        "Landfall in {h} hrs, with Beaufort force {f} near the centre.",
        "A bulletin, issued 2 hours ago, has a storm of force {f} landing in {h} hours.",
        "A storm of force {f} lands in {h} hours, and its rain will last for 5 hours.",
    ]
    for _ in range(150):
        (floor, force), (window, hours) = (
            [chance.randint(*span) for _ in range(2)] for span in ((6, 17), (1, 96))
        )
        trigger = chance.choice(triggers).format(f=floor, h=window)
        situation = chance.choice(situations).format(f=force, h=hours)
        is_met = assess(plan({"I": [trigger]}), situation).level == "I"
        assert is_met == (force >= floor and hours <= window), (trigger, situation)


def test_mangled_triggers_and_situations_never_crash_and_no_trigger_goes_missing():
    chance = random.Random(7)
    texts = [quote for p in PLANS.values() for quotes in p["levels"].values() for quote in quotes]
    texts += [situation for _, situation, _ in SCENARIOS]
    noise = [*"或、，；（）-+.0\0\n级且", " or ", "9" * 30, "²", "٣", "十十", "H-", "0 + ", "31日"]

    def mangled():
        pieces = []
        for _ in range(chance.randint(1, 5)):
            text = chance.choice(texts)
            start = chance.randrange(len(text))
            pieces += [text[start : start + chance.randint(1, 40)], chance.choice(noise)]
        return "x" + "".join(pieces)

    for _ in range(200):
        trigger = mangled()
        assert all(branch and all(branch) for branch in parse(trigger)), trigger
        found = assess(plan({"II": [mangled()], "I": [trigger]}), mangled())
        verdict = found.judgements[0].verdict
        assert (verdict == "met") == (found.level == "I")
        assert (verdict == "unjudged") == (found.judgements[0].trigger.quote in found.unjudged)
