import json
import random

import pytest

from benchmarks.judges import val_accepts
from stormplan.errors import BadInput
from stormplan.model.duty import Duty
from stormplan.model.reading import Reading
from stormplan.model.review import Order, Review
from stormplan.model.situation import Declaration, Situation
from stormplan_planner.following.pddl import filling
from stormplan_planner.following.pddl.clauses import read_order

DOMAIN = """(define (domain ferry) (:requirements :strips :typing)
  (:types truck package - thing thing location)
  (:predicates (at ?x - thing ?l - location) (in ?p - package ?t - truck) (road ?a ?b - location))
  (:action drive :parameters (?t - truck ?a ?b - location)
    :precondition (and (at ?t ?a) (road ?a ?b)) :effect (and (not (at ?t ?a)) (at ?t ?b)))
  (:action load :parameters (?p - package ?t - truck ?l - location)
    :precondition (and (at ?t ?l) (at ?p ?l)) :effect (and (not (at ?p ?l)) (in ?p ?t)))
  (:action unload :parameters (?p - package ?t - truck ?l - location)
    :precondition (and (at ?t ?l) (in ?p ?t)) :effect (and (at ?p ?l) (not (in ?p ?t)))))"""
PROBLEM = """(define (problem day) (:domain ferry)
  (:objects t1 t2 - truck p1 p2 - package l1 l2 l3 - location)
  (:init (at t1 l1) (at t2 l3) (at p1 l1) (at p2 l2)
    (road l1 l2) (road l2 l1) (road l2 l3) (road l3 l2))
  (:goal (and (at p1 l3) (at p2 l1))))"""


def duty(id, actor, action, object, **more):
    return Duty(id=id, actor=actor, action=action, object=object, quote=object, **more)


REVIEW = Review(
    reading=Reading(
        title="Harbour plan",
        duties=(
            duty("boats", "Marine Office", "recall", "fishing vessels"),
            duty("walls", "Water Bureau", "inspect", "the sea walls"),
            duty("shelters", "Welfare Office", "open", "the shelters"),
            duty("people", "Police", "evacuate", "residents of low-lying areas"),
            duty("bridge", "Police", "close", "the bridge", condition="if the wind reaches gale"),
            duty("return", "Wardens", "prevent", "evacuees from returning home"),
            duty("tide", "Water Bureau", "publish", "tide warnings"),
            duty("slide", "Land Office", "publish", "landslide warnings"),
            duty("swim", "Visitors", "swim", "at the beaches", modality="must_not"),
        ),
    ),
    orders=(Order(before="shelters", after="people"),),
)


@pytest.fixture(scope="module")
def harbour(local):
    task = local.compiler.compile(REVIEW, Situation(declarations=(Declaration(),)))
    duties = {step.atom: step.duty.id for step in task.steps}

    def follow(orders, **options):
        followed = local.planner.follow(task.domain, task.problem, orders, **options)
        return [(duties[step.action], step.sentence) for step in followed.steps], followed

    return follow


@pytest.fixture
def files(tmp_path):
    for name, text in ("domain.pddl", DOMAIN), ("problem.pddl", PROBLEM):
        (tmp_path / name).write_text(text)
    return tmp_path / "domain.pddl", tmp_path / "problem.pddl"


def asked(followed):
    return [step.action for step in followed.steps if step.sentence is not None]


@pytest.mark.parametrize(
    ("order", "clauses"),
    [
        ("Open X, then close Y and check Z.", ["Open X", "close Y", "check Z"]),
        ("Before you close Y, open X.", ["open X", "you close Y"]),
        ("Close Y after opening X.", ["opening X", "Close Y"]),
        ("Close Y. Before that, open X.", ["open X", "Close Y"]),
        ("Don't close Y until X is open.", ["X is open", "close Y"]),
        ("Do not close Y or open X.", ["!Do not close Y", "!open X"]),
        ("Secure the cranes and the billboards.", ["Secure the cranes and the billboards"]),
        ("关闭大桥之前，先转移群众。", ["转移群众", "关闭大桥"]),
        ("转移群众后关闭大桥，不要停课。", ["转移群众", "关闭大桥", "!不要停课"]),
        ("Call the ships that do not leave.", ["Call the ships that do not leave"]),
        ("Look after the staff.", ["Look after the staff"]),
        ("Organise shelter and feeding for all.", ["Organise shelter and feeding for all"]),
        ("甲队先开闸，乙队再巡堤。", ["甲队先开闸", "乙队巡堤"]),
        ("让学生别上学。", ["让学生别上学"]),
        ("鉴定房子还能不能住。", ["鉴定房子还能不能住"]),
        ("媒体播得再勤一点。", ["媒体播得再勤一点"]),
        ("报送今后三天的预报。", ["报送今后三天的预报"]),
    ],
)
def test_clauses_come_in_the_order_of_doing(order, clauses):
    assert ["!" * clause.forbids + clause.words for clause in read_order(order)] == clauses


@pytest.mark.parametrize("order", ["", " . ", "go. " * 6000, "go " * 400, "Go up. " * 201])
def test_an_empty_or_huge_order_is_bad_input(order):
    with pytest.raises(BadInput):
        read_order(order)


def test_unsaid_steps_are_filled_in_and_marked(sp):
    followed = sp.planner.follow(DOMAIN, PROBLEM, "Put parcel 2 on the first lorry.", finish=False)
    steps = [(step.action, step.sentence) for step in followed.steps]
    assert steps == [("(drive t1 l1 l2)", None), ("(load p2 t1 l2)", 0)]
    assert followed.unmet == ("(at p1 l3)", "(at p2 l1)")


@pytest.mark.parametrize(
    ("order", "meant"),
    [
        ("把1号包裹装上卡车1，然后开到地点2。", ["(load p1 t1 l1)", "(drive t1 l1 l2)"]),
        ("Load package 1. Leave it at location 2.", ["(load p1 t1 l1)", "(unload p1 t1 l2)"]),
        ("Load packages 2 and 1 into truck 1.", ["(load p2 t1 l2)", "(load p1 t1 l1)"]),
        ("Load all packages into t1.", ["(load p1 t1 l1)", "(load p2 t1 l2)"]),
        ("Drive from location 2 to location 1.", ["(drive t1 l2 l1)"]),
        ("Load package 9.", []),
        ("Load the piano.", []),
        ("Glue package 1 to truck 1.", []),
        (
            "Truck 2 loads package 2 and goes to location 1.",
            ["(load p2 t2 l2)", "(drive t2 l2 l1)"],
        ),
        ("If it rains, load package 1.", []),
        ("Load the piano onto truck 1.", []),
        ("Wash truck 1.", []),
        ("Put parcel 1 in truck 1 and send it to l2.", ["(load p1 t1 l1)", "(drive t1 l1 l2)"]),
        ("Truck 1 heads to l2, loads package 2.", ["(drive t1 l1 l2)", "(load p2 t1 l2)"]),
        ("Heave package 1 onto truck 1.", ["(load p1 t1 l1)"]),
        (
            "Trundle to location 2, then back to location 1.",
            ["(drive t1 l1 l2)", "(drive t1 l2 l1)"],
        ),
        ("Truck 1 carries package 1 to location 2.", ["(unload p1 t1 l2)"]),
        (
            "Load package 1, haul it to location 2 and put it down.",
            ["(load p1 t1 l1)", "(drive t1 l1 l2)", "(unload p1 t1 l2)"],
        ),
    ],
)
def test_names_are_matched_in_other_words(local, order, meant):
    followed = local.planner.follow(DOMAIN, PROBLEM, order, finish=False)
    assert asked(followed) == meant
    assert bool(followed.refusals) == (not meant)


@pytest.mark.parametrize("names", [("xa", "xb", "xc"), ("goto", "takeaboard", "putdown")])
def test_an_action_is_known_by_its_effects_and_by_the_words_of_a_compound(local, names):
    domain = DOMAIN
    for old, new in zip(("drive", "load", "unload"), names, strict=True):
        domain = domain.replace(f"(:action {old}", f"(:action {new}")
    order = "Collect parcel 1, go to location 2 and drop it."
    go, take, leave = names
    meant = [f"({take} p1 t1 l1)", f"({go} t1 l1 l2)", f"({leave} p1 t1 l2)"]
    assert asked(local.planner.follow(domain, PROBLEM, order, finish=False)) == meant


@pytest.mark.parametrize("nearby", [1, filling.NEARBY])
def test_a_prohibition_binds_the_filled_in_steps_too(local, monkeypatch, nearby):
    monkeypatch.setattr(filling, "NEARBY", nearby)
    followed = local.planner.follow(DOMAIN, PROBLEM, "Load package 1. Never use truck 1.")
    assert asked(followed) == ["(load p1 t2 l1)"]
    assert not followed.unmet
    assert not any("t1" in step.action for step in followed.steps)


def test_a_goal_that_a_prohibition_rules_out_is_listed(local):
    followed = local.planner.follow(DOMAIN, PROBLEM, "Do not touch package 2.")
    assert followed.unmet == ("(at p2 l1)",)
    assert followed.steps[-1].action.startswith("(unload p1")


def test_any_sequence_of_actions_said_plainly_is_followed(local):
    chance = random.Random(1)
    for _ in range(10):
        parts = [
            (chance.choice(["load", "unload"]), *(chance.randint(1, n) for n in (2, 2, 3)))
            for _ in range(3)
        ]
        order = " ".join("{} package {} with truck {} at location {}.".format(*p) for p in parts)
        followed = local.planner.follow(DOMAIN, PROBLEM, order, finish=False)
        assert asked(followed) == ["({} p{} t{} l{})".format(*part) for part in parts]


def test_duties_are_matched_by_their_clauses_in_either_language(harbour):
    for order in "Get the boats in. Move people off the coast.", "把渔船叫回来。疏散低处的群众。":
        assert harbour(order, finish=False)[0] == [("boats", 0), ("shelters", None), ("people", 1)]


@pytest.mark.parametrize(
    ("order", "why", "reason"),
    [
        ("Bake a cake.", "unmatched", "no duty"),
        ("Close the shelters.", "unmatched", "opposite"),
        ("Paint the sea walls.", "doubtful", "inspect the sea walls"),
        ("Inspect the shelters.", "doubtful", "may mean"),
        ("Cancel the inspection of the sea walls.", "unmatched", "opposite"),
        ("Let visitors swim at the beach.", "prohibited", "the plan forbids"),
        ("Shut the bridge.", "waiting", "the wind reaches gale"),
        ("Check the sea walls. Do not inspect the sea walls.", "prohibited", "also says"),
        ("Evacuate the residents, then open the shelters.", "impossible", "before, not after"),
    ],
)
def test_what_cannot_be_followed_is_reported(harbour, order, why, reason):
    (refusal,) = harbour(order)[1].refusals
    assert refusal.refused == why
    assert reason in refusal.reason


def test_a_clause_that_fits_two_duties_lists_both_and_an_id_settles_it(harbour):
    steps, followed = harbour("Publish the warnings.", finish=False)
    (refusal,) = followed.refusals
    assert (steps, refusal.refused) == ([], "doubtful")
    tide = next(step for step in refusal.candidates if "tide" in step.title)
    assert any("landslide" in step.title for step in refusal.candidates)
    assert (id := tide.action.split()[1]) in refusal.reason
    assert harbour(f"{id}, then check the sea walls.", finish=False)[0] == [
        ("tide", 0),
        ("walls", 0),
    ]


def test_the_body_that_is_addressed_decides_between_like_duties(harbour):
    assert harbour("The Land Office must issue its warnings.", finish=False)[0] == [("slide", 0)]


def test_forbidding_what_a_duty_prevents_asks_for_that_duty(harbour):
    steps, followed = harbour("Do not let the evacuees return home.", finish=False)
    assert (steps, followed.withheld) == ([("return", 0)], ())


def test_a_forbidden_duty_and_what_needs_it_are_left_out(harbour):
    steps, followed = harbour("Do not open the shelters.")
    assert sorted(steps) == [(id, None) for id in ("boats", "return", "slide", "tide", "walls")]
    assert len(followed.unmet) == 2


def test_the_command_writes_a_plan_that_val_accepts(cli, files, tmp_path):
    plan = tmp_path / "plan.txt"
    done = cli("follow", *files, "--orders", "Have truck 2 fetch parcel 2", "--json", "--out", plan)
    steps = json.loads(done.stdout)["steps"]
    assert [step["action"] for step in steps if step["sentence"] == 0] == ["(load p2 t2 l2)"]
    assert val_accepts(*files, plan)


def test_the_command_exits_3_and_writes_no_plan_if_a_clause_is_refused(cli, files, tmp_path):
    done = cli("follow", *files, "--orders", "Load package 7.", "--out", tmp_path / "plan.txt")
    assert done.returncode == 3
    assert "no package 7" in done.stderr
    assert not (tmp_path / "plan.txt").exists()


def test_accepted_orders_teach_an_offices_own_words(cli, files, tmp_path):
    log, model = tmp_path / "accepted.jsonl", tmp_path / "model.npz"
    order = ("follow", *files, "--orders-only", "--json", "--orders")
    assert cli(*order, "Zorble package 2.").returncode == 3
    assert cli(*order, "Unload package 1. Drive to location 3.", "--accept", log).returncode == 0
    log.write_text(log.read_text().replace("Unload package", "Zorble package"))
    assert cli("follow", "train", "pddl", log, "--out", model).returncode == 0
    done = cli(*order, "Zorble package 2.", "--model", model)
    assert json.loads(done.stdout)["steps"][-1]["action"].startswith("(unload p2")


def test_a_bad_model_or_log_is_named(cli, files, tmp_path):
    done = cli("follow", *files, "--orders", "Load p1.", "--model", files[0])
    assert (done.returncode, "not a model" in done.stderr) == (2, True)
    done = cli("follow", "train", "pddl", files[0], "--out", tmp_path / "model.npz")
    assert (done.returncode, "line 1" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("action", "objects", "right", "wrong"),
    [
        (
            "close",
            ["the north gate", "the east gate"],
            "Shut the north gate.",
            "Close the south gate.",
        ),
        (
            "close",
            ["the north gate", "the east gate"],
            "Close the east gate.",
            "Close the east road.",
        ),
        ("close", ["the north gate", "the east gate"], "Close the east gate.", "Close the gate."),
        ("clear", ["pier 3", "the yard"], "Clear pier 3.", "Clear pier 5."),
        ("关闭", ["北闸", "地下通道"], "关闭北闸。", "关闭南闸。"),
    ],
)
def test_an_order_about_another_of_the_same_kind_is_not_followed(
    local, action, objects, right, wrong
):
    duties = tuple(duty(f"d{n}", "Police", action, object) for n, object in enumerate(objects))
    review = Review(reading=Reading(duties=duties))
    task = local.compiler.compile(review, Situation(declarations=(Declaration(),)))
    followed, refused = (
        local.planner.follow(task.domain, task.problem, order, finish=False)
        for order in (right, wrong)
    )
    assert (len(asked(followed)), asked(refused), len(refused.refusals)) == (1, [], 1)


@pytest.mark.parametrize("option", ["--out", "--accept"])
def test_the_command_never_writes_over_its_input(cli, files, option):
    done = cli("follow", *files, "--orders", "Load p1.", option, files[1])
    assert (done.returncode, files[1].read_text()) == (2, PROBLEM)
