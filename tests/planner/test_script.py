"""A plan in traditional characters is shown as it is written."""

import json
import random

import pytest
from opencc import OpenCC

from stormplan.model.script import as_usual, as_written, script_of
from stormplan.model.situation import Declaration, Situation


@pytest.fixture(scope="module")
def text(request):
    example = request.config.rootpath / "examples" / "haibin.md"
    return OpenCC("s2tw").convert(example.read_text("utf-8"))


@pytest.fixture(scope="module")
def review(local, text):
    return local.compiler.open_review(text.encode(), "plan.md")


def test_a_character_with_several_forms_takes_that_of_its_word():
    words = {"干部": "幹部", "干旱": "乾旱", "干扰": "干擾", "发布": "發布", "头发": "頭髮"}
    script = script_of("，".join(words), "，".join(words.values()))
    chance = random.Random(1)
    for _ in range(20):
        chosen = chance.sample([*words], 3)
        usual, own = "、".join(chosen), "、".join(map(words.get, chosen))
        assert (as_written(usual, script), as_usual(own, script)) == (own, usual)


def test_checklists_quote_the_plan_and_take_names_as_it_writes_them(local, review, text):
    situation = Situation(declarations=(Declaration(level="二級"),), unavailable=("市水務局",))
    task = local.compiler.compile(review, situation)
    plan = local.planner.schedule(task, situation)
    steps = json.loads(local.planner.render(task, plan, "json", "市水務局"))["steps"]
    assert {(step["actor"], step["state"]) for step in steps} == {("市水務局", "blocked")}
    assert all(step["quote"] in text for step in steps)
    page = local.planner.render(task, plan, "html").decode()
    assert ("任務清單" in page, "务" in page) == (True, False)


def test_its_review_file_is_in_its_characters_and_an_edit_in_them_names_the_same_body(
    local, review
):
    file = local.compiler.export_review(review, "csv").decode("utf-8-sig")
    assert local.compiler.open_review(file.encode(), "review.csv") == review
    edited = file.replace(",市教育局,must,", ",市水務局,must,")
    actors = {duty.actor for duty in local.compiler.open_review(edited.encode(), "r.csv").edited}
    assert actors == {"市水务局"}
