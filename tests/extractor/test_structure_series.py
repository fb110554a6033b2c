"""Levels with names of a plan's own, and lists of rising winds that are no levels."""

import random

import pytest

from stormplan_extractor.structure import outline

NAMES = ("Monitor", "Prepare", "Protect", "Shelter")
LAYOUTS = {
    "titles": ("", "### {name}\n\n{condition}.\n\n{duty}\n\n"),
    "labels": ("", "{name}: {condition}. {duty}\n\n"),
    "items": ("", "{number}. **{name}.** {condition}. {duty}\n"),
    "rows": (
        "| Stage | Weather | Action |\n|---|---|---|\n",
        "| {name} | {condition} | {duty} |\n",
    ),
}


def read(text):
    return outline(text.encode(), "plan.md")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("step", [1, -1])
def test_everyday_words_over_ever_graver_weather_are_levels_in_that_order(layout, step):
    hours = sorted(random.Random(layout).sample(range(6, 120), len(NAMES)), reverse=True)
    conditions = [f"Gale force winds are expected within {h} hours" for h in hours]
    header, form = LAYOUTS[layout]
    rungs = list(enumerate(zip(NAMES, conditions, strict=True)))[::step]
    reading = read(
        f"# Storm plan\n\n## Stages\n\n{header}"
        + "".join(
            form.format(number=n, name=name, condition=text, duty=f"Staff shall do task {at}.")
            for n, (at, (name, text)) in enumerate(rungs, 1)
        )
    )
    assert reading.levels == list(NAMES)
    started = {trigger.level: trigger.quote.rstrip(".") for trigger in reading.triggers}
    assert started == dict(zip(NAMES, conditions, strict=True))
    for at, name in enumerate(NAMES):
        (duty,) = (clause for clause in reading.clauses if f"task {at}" in clause.text)
        assert (duty.kind, duty.levels) == ("body", (name,))


@pytest.mark.parametrize(
    "text",
    [
        "## Past storms\n\n- Hurricane Ada: winds of 115 mph.\n- Hurricane Bo: winds of 145 mph.\n"
        "- Hurricane Cy: winds of 155 mph.\n",
        "## Closure triggers\n\n- Causeway: winds of 35 mph.\n- Skyway: winds of 40 mph.\n"
        "- High Bridge: winds of 45 mph.\n\nThe Sheriff shall close each bridge.\n",
        "## Evacuation levels\n\n"
        + "".join(
            f"### Zone {zone}\n\nA surge of {feet} feet is expected.\n\nResidents shall leave.\n\n"
            for zone, feet in zip("ABC", (6, 10, 14), strict=True)
        ),
        "## Stages\n\n"
        + "".join(
            f"### {name}\n\nWinds of {knots} knots are expected.\n\nStaff shall report.\n\n"
            for name, knots in zip(NAMES, (40, 60, 30, 50), strict=True)
        ),
        "一、停工要求\n\n（一）高空作业：风力达6级以上时停止。\n\n（二）港口装卸：风力达7级以上时停止。"
        "\n\n（三）跨海大桥：风力达10级以上时关闭。\n",
        "一、热带气旋等级\n\n热带风暴：中心风力8～9级。\n\n强热带风暴：中心风力10～11级。\n\n"
        "台风：中心风力12～13级。\n",
    ],
    ids=["storms", "bridges", "zones", "no order", "kinds of work", "classes"],
)
def test_a_list_of_winds_is_no_ladder(text):
    assert read(text).ladders == ()


def test_a_levels_everyday_name_in_a_sentence_puts_nothing_under_it():
    stages = "".join(
        f"### {name}\n\nGales are expected within {hours} hours.\n\nStaff shall report.\n\n"
        for name, hours in zip(NAMES, (96, 72, 48, 24), strict=True)
    )
    reading = read(
        f"# Plan\n\n## Stages\n\n{stages}## Shelter\n\n"
        "When people shelter here, the Manager shall feed them.\n\n"
        "During the Protect stage, the Manager shall unlock the hall.\n"
    )
    assert [clause.levels for clause in reading.clauses[-2:]] == [(), ("Protect",)]
