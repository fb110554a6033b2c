import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.errors import BadInput
from stormplan.model.pddl import check_problem, read_plan, read_task
from stormplan_planner.solving.rewriting import Rewritten
from stormplan_planner.validation import validate
from tests.planner.test_solve import ROADS, TRIP


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(road a b)", "(raod a b)", "line 2: raod is not in the domain; did you mean road?"),
        ("(road a b)", "(road a)", "line 2: road takes 2 arguments"),
        ("(at c)", "(at e)", "line 4: e is not a declared object"),
        ("- town", "- twon", "line 1: type twon is not in the domain; did you mean town?"),
        ("(at c))", "(at c)", "is never closed"),
        ("(:goal (at c))", "", "has no (:goal"),
        ("(toll a b) 1", "(toll a b) -1", "line 3: expected a number that is not negative"),
        ("(at c)", "(and " * 200 + ")" * 200, "nested deeper than 100"),
    ],
)
def test_a_fault_in_a_problem_is_named_with_its_line(old, new, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read_task(ROADS, TRIP.replace(old, new))


def test_swapped_files_are_recognised():
    with pytest.raises(BadInput, match="this is a problem, not a domain"):
        read_task(TRIP, ROADS)


def test_time_and_numeric_state_are_refused_by_name():
    with pytest.raises(BadInput, match=":durative-action needs time or numeric state"):
        read_task(ROADS.replace(":action drive", ":durative-action drive"), TRIP)


def test_every_fault_is_listed_at_once():
    faults = check_problem(ROADS, TRIP.replace("(at a)", "(att a)").replace("(at c)", "(at z)"))
    assert [fault.line for fault in faults] == [2, 4]


def test_a_plan_may_have_step_numbers_capitals_and_comments():
    plan = read_plan("0.000: (DRIVE a b) [1]\r\n1: (drive b c)\n; cost = 3")
    assert plan == [("drive", "a", "b"), ("drive", "b", "c")]


@settings(max_examples=300)
@given(st.data())
def test_mangled_pddl_is_read_or_refused_but_never_crashes(data):
    files = [re.findall(r"[()]|[^\s()]+", text) for text in (ROADS, TRIP)]
    words = files[data.draw(st.integers(0, 1))]
    others = [*words, "", "()", "not", "forall", "when", "either", "=", "-", "?", "(either)"]
    for _ in range(data.draw(st.integers(1, 2))):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.sampled_from(others))
    with suppress(BadInput):
        task = read_task(*map(" ".join, files))
        assert Rewritten(task).problem
        assert validate(task, [("drive", "a", "c")]).step in (None, 1)
