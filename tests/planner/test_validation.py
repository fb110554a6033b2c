"""The validator, the state space and VAL were written apart, and must agree."""

import ast
import csv
import inspect
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stormplan.model.pddl import read_task, show
from stormplan_planner import validation
from stormplan_planner.solving.chaining import close
from stormplan_planner.solving.limits import Limits
from stormplan_planner.solving.space import StateSpace
from stormplan_planner.validation import validate
from tests.planner.cases import val_accepts_text
from tests.planner.test_solve import ROADS, SPREADING, TRIP


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ([("drive", "b", "c")], "step 1, (drive b c): (at b) does not hold"),
        ([("drive", "a", "b"), ("drive", "a", "c")], "step 2, (drive a c): (at a) does not hold"),
        ([("drve", "a", "c")], "did you mean drive?"),
        ([("drive", "a")], "drive takes 2 arguments"),
        ([("drive", "a", "z")], "z is no object of type town"),
        ([("drive", "a", "b")], "the goal (at c) is not met"),
    ],
)
def test_an_invalid_plan_is_refused_with_its_step_and_cause(plan, reason):
    verdict = validate(read_task(ROADS, TRIP), plan)
    assert not verdict.valid
    assert reason in verdict.reason


def test_the_validator_imports_nothing_of_the_solvers():
    nodes = ast.walk(ast.parse(inspect.getsource(validation)))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert not any(module.startswith("stormplan_planner") for module in modules)


def test_an_atom_both_deleted_and_added_holds_afterwards():
    problem = TRIP.replace("(at a)", "(at a) (road a a) (= (toll a a) 1)")
    assert validate(read_task(ROADS, problem), [("drive", "a", "a"), ("drive", "a", "c")]).valid


def test_reachable_operators_are_those_that_forward_chaining_fires():
    space = StateSpace(read_task(SPREADING, TRIP))
    fired = {rule.action for rule in close(space, Limits()).fired}
    assert fired == {operator.action for operator in space.reachable()}
    assert len(fired) == 3


@st.composite
def formulas(draw, names, depth, extra=()):
    kind = draw(
        st.sampled_from(["atom", "not", "and", "or", "exists", "forall"][: 6 if depth else 2])
    )
    term = st.sampled_from([*names, "a"])
    if kind in ("atom", "not"):
        name = draw(st.sampled_from(["p", "edge", "=", *(extra if kind == "atom" else ())]))
        atom = f"({name} {draw(term)} {draw(term) if name in ('edge', '=') else ''})"
        return atom if kind == "atom" else f"(not {atom})"
    if kind in ("and", "or"):
        return f"({kind} {' '.join(draw(formulas(names, depth - 1, extra)) for _ in 'ab')})"
    variable, of = draw(st.sampled_from(["?x", "?z"])), draw(st.sampled_from(["t", "object", "u"]))
    return f"({kind} ({variable} - {of}) {draw(formulas([*names, variable], depth - 1, extra))})"


@settings(max_examples=80)
@given(
    axiom=formulas(["?x"], 3, ["d"]),
    needs=formulas(["?x", "?y"], 2, ["d"]),
    when=formulas(["?x", "?w"], 1, ["d"]),
    init=st.sets(st.sampled_from(["p a", "p b", "p c", "edge a b", "edge b c", "edge c c"])),
    seed=st.integers(0, 9),
)
def test_the_validator_and_the_state_space_agree_on_any_adl(axiom, needs, when, init, seed):
    domain = f"""(define (domain d) (:types t u) (:constants a - t)
      (:predicates (p ?x) (edge ?x ?y) (d ?x)) (:derived (d ?x) {axiom})
      (:action go :parameters (?x - t ?y) :precondition {needs}
        :effect (and (p ?y) (forall (?w) (when {when} (not (p ?w)))))))"""
    facts = " ".join(f"({fact})" for fact in init)
    problem = f"(define (problem p) (:objects b - t c) (:init {facts}) (:goal (d c)))"
    task = read_task(domain, problem)
    space, chance = StateSpace(task), random.Random(seed)
    state, plan = space.initial, []
    for _ in range(3):
        assert validate(task, plan).valid == space.is_goal(state)
        actions = [("go", x, y) for x, y in product("ab", "abc")]
        successors = {operator.action: after for operator, after in space.successors(state)}
        assert [a for a in actions if validate(task, [*plan, a]).step is None] == list(successors)
        if successors:
            plan.append(chance.choice(list(successors)))
            state = successors[plan[-1]]


@pytest.mark.parametrize("name", ["miconic", "psr", "schedule", "storage", "transport"])
def test_the_validator_agrees_with_val_on_damaged_plans(local, shared, tmp_path, name):
    folder = shared / "data/planning" / name
    rows = list(csv.DictReader((folder / "problems.tsv").read_text().splitlines(), delimiter="\t"))
    texts = [(folder / rows[1][file]).read_text() for file in ("domain", "problem")]
    task, chance = read_task(*texts), random.Random(name)
    plan = [tuple(line[1:-1].split()) for line in local.planner.solve(*texts).actions]
    for _ in range(6):
        damaged = list(plan)
        action = damaged.pop(chance.randrange(len(plan)))
        if chance.random() < 0.7:
            damaged.insert(chance.randrange(len(plan)), action)
        expected = val_accepts_text(tmp_path, *texts, map(show, damaged))
        assert validate(task, damaged).valid == expected
