"""A trigger's words as a condition."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from stormplan.model.passage import (
    ANY,
    LANDFALL,
    Passage,
    cue,
    pattern,
)
from stormplan_compiler.assessing.conditions import Branch, Choice, Test
from stormplan_compiler.assessing.parts import Below, Part, bare, joint_of, parts_of

MAX_TRIGGER = 3000
"""Characters; a longer trigger is left unjudged."""

IMMINENT = 6.0
"""Hours: less than the last timed level of any usual ladder."""

_REMEMBERED = 4096
"""A plan is assessed again at each fix of a track."""
_COURSE = {"sea", "impact", "distance"}
"""Tests of where a storm goes: in "lands or passes within 100 km" its strength holds for both."""


@lru_cache(_REMEMBERED)
def passage_of(quote: str) -> Passage:
    return Passage(" ".join(quote[:MAX_TRIGGER].split()))


def is_lead_in(quote: str) -> bool:
    """Whether `quote` only introduces a list: "when any of the following holds"."""
    return bool(pattern("triggers", "lead_in").search(passage_of(quote).text))


def has_threshold(quote: str) -> bool:
    """Whether `quote` gives a wind or a warning, or a storm's time or distance."""
    passage = passage_of(quote)
    is_placed = passage.of("hours", "distance") and passage.of("class", "cyclone", "impact")
    return bool(passage.of("wind", "warning") or is_placed)


def is_catch_all(quote: str) -> bool:
    passage = passage_of(quote)
    is_open = pattern("triggers", "catch_all").search(passage.text)
    return bool(is_open) and not passage.of("wind", "warning", "hours", "measure", "rain")


@lru_cache(_REMEMBERED)
def parse(quote: str, below: Below | None = None) -> tuple[Branch, ...]:
    """Return the branches, any of which meets the trigger; none if it was not understood."""
    if len(quote) > MAX_TRIGGER:
        return ()
    passage = passage_of(quote)
    parts = parts_of(passage, below or Below())
    storms = [mention.start for mention in passage.of("class", "cyclone")]
    branches = []
    found = list(_branches(passage, parts))
    for start, end, choices in found:
        # In "a storm within 24 hours or a typhoon within 48 will land", both must land.
        if choices[-1][0].kind == "within" and any(c[0].kind == "wind" for c in choices):
            choices = choices + [c for c in found[-1][2][-1:] if c[0].kind == "impact"]
        # A storm that is named before the first test is the subject of every branch.
        names_storm = any(start <= at < end or at < parts[0].start for at in storms)
        own = passage.text[:end].rpartition(";")[2]
        branches.append(_finished(passage, own, choices, names_storm))
    return tuple(branches)


def _branches(passage: Passage, parts: list[Part]) -> Iterator[tuple[int, int, list[Choice]]]:
    """Group the tests. An "or" takes over what stood before the kind of test that it repeats."""
    choices: list[Choice] = []
    start, last = 0, None
    has_notice = any("notice" in part.test.name for part in parts)
    has_wind = any(part.test.kind == "wind" for part in parts)
    for part in parts:
        test = part.test
        between = passage.unignored[last.end if last else 0 : part.start]
        joint = joint_of(between) if last else "and"
        if last and last.test.kind == "warning":
            is_bulletin = has_notice and not bare(between).strip(",-) ")
            is_timed = is_bulletin and test.kind == "within" and not has_wind
            if is_timed or between.lstrip().startswith(("(", ":")):
                # What follows defines the warning, so either will do.
                joint = "; or"
            elif (test.kind, test.name) == ("warning", last.test.name):
                joint = "or"
        pair = {last.test.kind if last else "", test.kind}
        is_twin = pair == {test.kind} or (joint == "or" and pair <= _COURSE)
        is_same = last is not None and (test.kind != "wind" or last.test.name == test.name)
        if is_twin and (joint == "or" or (joint == "" and is_same and test.kind != "statement")):
            choices[-1] += (test,)
        elif last and joint.endswith("or"):
            kinds = [choice[0].kind for choice in choices]
            if joint == "or" and test.kind in ("within", "impact") and test.kind not in kinds:
                # The "or" joined words that are no tests: "a typhoon or its remnant lands".
                choices.append((test,))
            else:
                yield start, last.end, choices
                is_new_storm = any(last.end <= m.start < part.start for m in passage.of("cyclone"))
                is_repeat = test.kind in kinds and test.kind != "statement" and not is_new_storm
                shared = kinds.index(test.kind) if is_repeat else int(kinds[0] == "within")
                start, choices = last.end, [*choices[: shared * (joint != "; or")], (test,)]
        else:
            choices.append((test,))
        last = part
    if choices:
        yield start, len(passage.text), choices


def _asks_for_observation(text: str) -> bool:
    said = re.split(r"\.(?!\d)", text)
    return any(cue("observed").search(one) and not cue("forecast").search(one) for one in said)


def _finished(passage: Passage, own: str, choices: list[Choice], names_storm: bool) -> Branch:
    tests = [test for choice in choices for test in choice]
    kinds = {test.kind for test in tests}
    is_local = any(test.kind == "wind" and test.name in ("local", "gust") for test in tests)
    grade = min((test.value for test in tests if test.kind == "impact"), default=LANDFALL)
    is_timetable = kinds <= {"within", "since", "impact"} and not names_storm
    if is_local or (is_timetable and kinds != {"impact"}):
        # The wind's arrival is the impact; a timetable's landfall only anchors its clock.
        choices = [choice for choice in choices if choice[0].kind != "impact"]
    is_past = passage.text.isascii() or re.search("已|正在", passage.text)
    is_observed = is_past and not cue("forecast").search(passage.text)
    is_landed = is_observed and "impact" in kinds and grade >= LANDFALL
    if not kinds & {"within", "since"} and any(t.kind in ("wind", "impact") for t in tests):
        if cue("imminent").search(passage.text):
            choices = [*choices, (Test("within", IMMINENT),)]
        elif is_landed or _asks_for_observation(own):
            choices = [*choices, (Test("within"),)]
    if names_storm and "wind" not in kinds:
        choices = [(Test("cyclone"),), *choices]
    to = ANY if is_local or (not is_timetable and "impact" not in kinds) else grade
    timed = (
        tuple(dict.fromkeys(replace(t, of=to) if t.kind == "within" else t for t in choice))
        for choice in choices
    )
    return tuple(dict.fromkeys(timed))
