import json
import re
from datetime import UTC, timedelta, timezone
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stormplan.model.language import lexicon
from stormplan.model.reading import Ladder
from stormplan_compiler.assessing import conditions
from stormplan_desk.console.translation import Translator
from stormplan_desk.console.wording import HERE, Wording, catalogue, rung
from tests.console.sentences import sentences, strings

ROOT = Path(__file__).parents[2]
OWN = [*HERE.rglob("*.py"), HERE.parent / "accounts.py"]
# The code whose sentences an officer meets in an ordinary night.
HEARD = """
    services/desk/*/amendments.py services/desk/*/checklist.py services/desk/*/documents.py
    services/desk/*/incidents.py services/desk/*/limits.py services/desk/*/marks.py
    services/desk/*/plans.py services/desk/*/reports.py services/desk/*/reviews.py
    services/desk/*/messages/health.py services/desk/*/messages/proposals.py
    services/desk/*/messages/queue.py services/desk/*/record/jobs.py
    services/desk/*/service/flows.py services/desk/*/service/storms.py
    services/desk/*/storms/following.py services/desk/*/storms/tracks.py
    services/compiler/*/levels.py services/compiler/*/transfer.py
    services/compiler/*/reviewing/cells.py services/compiler/*/reviewing/correcting.py
    services/cloner/*/advice.py services/cloner/*/familiar.py services/cloner/*/gauges.py
    services/cloner/*/reservoir/advice.py
    services/extractor/*/documents/**/*.py services/ingest/*/alerts/cap.py
    services/ingest/*/tracks/[_afisw]*.py services/compiler/*/checking.py
    services/planner/*/solving/downward.py services/planner/*/solving/solver.py
    services/desk/*/signals.py src/stormplan/model/pddl/*.py src/stormplan/xml.py
    services/planner/*/planning.py services/planner/*/following/pddl/clauses.py
    services/planner/*/following/pddl/duties.py services/planner/*/following/pddl/follower.py
    src/stormplan/caller.py src/stormplan/errors.py src/stormplan/text.py
    src/stormplan/model/geography/approach.py src/stormplan/model/plan.py
    src/stormplan/model/storms.py
"""
SAID = {en: zh for part in catalogue("said.zh").values() for en, zh in part.items()}


def to_add(missing):
    return "\n".join(f'{json.dumps(text, ensure_ascii=False)} = ""' for text in sorted(missing))


def test_each_of_the_consoles_sentences_has_its_chinese_and_none_is_left_over():
    used = {
        text
        for template in HERE.glob("templates/*.html")
        for text in re.findall(r'\b_\("(.+?)"', template.read_text("utf-8"))
    }
    used |= {t for path in OWN for t in sentences(path) if re.fullmatch(r"[A-Z].+\.", t)}
    missing = used - set(catalogue("zh"))
    assert not missing, f"add to zh.toml:\n{to_add(missing)}"
    assert set(catalogue("zh")) - used - {t for path in OWN for t in strings(path)} == set()


def test_a_translation_has_the_same_blanks():
    for pair in catalogue("zh").items():
        first, second = ({name for _, name, *_ in Formatter().parse(s) if name} for s in pair)
        assert first == second, pair
    for english in SAID:
        filled = english.format(*"①②③④⑤")
        assert Translator(SAID).translate(filled) == SAID[english].format(*"①②③④⑤")


def test_each_sentence_that_a_service_says_to_an_officer_has_its_chinese():
    missing = set()
    for pattern in HEARD.split():
        paths = list(ROOT.glob(pattern))
        assert paths, pattern
        missing |= {text for path in paths for text in sentences(path)}
    # A part that is joined to another sentence is translated with it.
    missing = {text for text in missing if not any(text in known for known in SAID)}
    assert not missing, f"add to said.zh.toml:\n{to_add(missing)}"


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        (
            "Lin marked step d1 blocked at 2020-09-08 06:05 UTC, which you have not seen; "
            "nothing was recorded",
            "Lin 已于2020 9月8日 14:05 将该任务填报为“受阻”，本次操作未记录",
        ),
        ("a: b.doc: an RTF file; save it as .docx", "a：b.doc：这是 RTF 文件，请另存为 .docx"),
        (
            "a.pddl, line 3: type agncy is not in the domain; did you mean agency?",
            "a.pddl 第 3 行：领域文件中没有类型 agncy，是否指 agency？",
        ),
        ("a, line 9: done is not a declared object", "a 第 9 行：对象 done 未声明"),
        ("no actions can bring about (a) and 7 more", "没有任何动作能够达成 (a) 等（另有 7 项）"),
        ("a.dat: line 2: the wind 'x' is no number", "a.dat 第 2 行：风速“x”不是数字"),
        ("the incident's name is empty", "事件名称不能为空"),
        ("Something {new} happened", "Something {new} happened"),
    ],
)
def test_a_sentence_is_translated_with_those_inside_it_and_in_the_readers_time(english, chinese):
    assert Wording("zh").told(english, timezone(timedelta(hours=8))) == chinese


def test_a_clones_rule_is_translated_with_its_quantities_and_dates():
    rule = "When surplus > 3 and the date is after 5 Jun, release = 0.3·inflow_7d + 2e-05."
    chinese = "当 超蓄量 > 3 且 日期 > 6月5日 时，泄量 = 0.3·7日平均入库量 + 2e-05。"
    assert (Wording("zh").rule(rule), Wording("en").rule(rule)) == (chinese, rule)


def test_each_hazard_has_a_name_and_a_wind_its_force_in_chinese():
    assert set(lexicon("en", "force")["hazards"]) <= set(catalogue("values")["hazard"])
    winds = [Wording("zh").wind(knots) for knots in (64, 87, 125)]
    assert winds == ["12级 · 33 米/秒", "14级 · 45 米/秒", "17级以上 · 64 米/秒"]


@pytest.mark.parametrize(
    ("levels", "rungs"),
    [
        (("IV", "III"), [4, 3]),
        (("I", "II", "III"), [3, 2, 1]),
        (("蓝色预警", "橙色预警"), [4, 2]),
        (("Prepared", "Alert"), [2, 1]),
    ],
)
def test_a_level_has_the_colour_of_its_name_or_number_else_of_its_place(levels, rungs):
    assert [rung(one, [Ladder(hazard=None, levels=levels)], None) for one in levels] == rungs


def test_what_a_recommendation_assumes_is_said_in_chinese():
    test, chinese = conditions.Test, Wording("zh").condition
    parts = [
        *(test("wind", 32.7, name) for name in ("centre", "local", "gust")),
        *(test("warning", 3, f"{name} warning") for name in ("any", "typhoon", "storm surge")),
        *(test("impact", grade) for grade in conditions.GRADES.values()),
        *(test(kind, 24) for kind in ("rain", "distance", "within", "since", "cyclone")),
    ]
    assert not [part for part in parts if re.search("[a-z]", chinese(str(part)))]
    assert (
        chinese(f"{parts[0]} or {parts[4]}")
        == "中心风力达到12级（32.7 米/秒）以上或台风橙色预警及以上"
    )


@given(st.text("海堤{}0 水", max_size=12))
def test_a_name_inside_a_sentence_stays_as_it_is(name):
    said = Wording("zh").told(f"the plan forbids it: {name}", UTC)
    assert said == f"预案禁止此事：{name}"
