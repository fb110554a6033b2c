import csv
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from benchmarks.judges import val_accepts
from stormplan.errors import BadInput, Cancelled, StormplanError
from stormplan.model.pddl import read_task
from stormplan_planner.solving.downward import Downward
from stormplan_planner.solving.limits import Limits
from stormplan_planner.solving.shortening import shorten
from stormplan_planner.solving.solver import solve
from stormplan_planner.solving.space import StateSpace
from tests.planner.cases import val_accepts_text

ROADS = """(define (domain roads) (:requirements :typing :action-costs) (:types town)
  (:predicates (at ?t - town) (road ?a ?b - town))
  (:functions (total-cost) (toll ?a ?b - town))
  (:action drive :parameters (?a ?b - town) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (toll ?a ?b)))))"""
TRIP = """(define (problem trip) (:domain roads) (:objects a b c d - town)
  (:init (at a) (road a b) (road b c) (road a c) (= (total-cost) 0)
    (= (toll a b) 1) (= (toll b c) 2) (= (toll a c) 9))
  (:goal (at c)) (:metric minimize (total-cost)))"""
SPREADING = ROADS.replace("(not (at ?a)) ", "")
# A goal of odd parity, which only a search of all 2**39 states shows to be out of reach.
LAMPS = """(define (domain lamps) (:predicates (on ?x))
  (:action flip :parameters (?a ?b) :precondition (not (= ?a ?b))
    :effect (and (when (on ?a) (not (on ?a))) (when (not (on ?a)) (on ?a))
                 (when (on ?b) (not (on ?b))) (when (not (on ?b)) (on ?b)))))"""
NAMES = [f"l{n}" for n in range(40)]
PARITY = f"""(define (problem odd) (:domain lamps) (:objects {" ".join(NAMES)}) (:init)
  (:goal (and (not (on l0)) {" ".join(f"(on {name})" for name in NAMES[1:])})))"""


def test_a_task_without_deletes_is_chained_along_its_cheapest_way(sp, tmp_path):
    solution = sp.planner.solve(SPREADING, TRIP)
    assert (solution.engine, solution.cost) == ("forward chaining", 3)
    assert val_accepts_text(tmp_path, SPREADING, TRIP, solution.actions)


def test_the_optimal_plan_is_the_cheapest_not_the_shortest(sp):
    solution = sp.planner.solve(ROADS, TRIP, optimal=True)
    assert (solution.actions, solution.cost) == (("(drive a b)", "(drive b c)"), 3)


@pytest.mark.parametrize("domain", [ROADS, SPREADING], ids=["search", "chaining"])
def test_an_unreachable_goal_is_proved_unsolvable(local, domain):
    assert local.planner.solve(domain, TRIP.replace("(at c)", "(at d)")).status == "unsolvable"


@pytest.mark.parametrize("domain", [ROADS, SPREADING], ids=["search", "chaining"])
def test_a_goal_that_already_holds_needs_no_action(local, domain):
    solution = local.planner.solve(domain, TRIP.replace("(at c)", "(at a)"))
    assert (solution.status, solution.actions) == ("solved", ())


def test_running_out_of_time_is_not_a_proof_and_the_next_task_is_solved(local):
    solution = local.planner.solve(LAMPS, PARITY, 0.5)
    assert (solution.status, solution.reason) == ("timeout", "no plan was found within 0.5 s")
    assert local.planner.solve(ROADS, TRIP).status == "solved"


def test_chinese_names_and_fractional_costs_reach_fast_downward(local):
    problem = TRIP.replace(" b", " 海口").replace("1)", "0.25)").replace("9)", "2.5)")
    solution = local.planner.solve(ROADS.replace("drive", "开车"), problem, optimal=True)
    assert (solution.actions, solution.cost) == (("(开车 a 海口)", "(开车 海口 c)"), 2.25)


def test_a_cancelled_search_ends_with_its_worker():
    downward = Downward()
    downward.warm()
    (worker,), checks = downward._idle, count()

    def check():
        if not downward._idle and next(checks) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        solve(read_task(LAMPS, PARITY), downward, Limits(600, on_check=check))
    assert worker.process.returncode == 0


def test_a_killed_worker_is_replaced():
    downward = Downward()
    downward.warm()
    downward._idle[0].process.kill()
    downward._idle[0].process.wait()
    assert solve(read_task(ROADS, TRIP), downward, Limits()).status == "solved"
    downward.close()


def test_tasks_solved_at_once_each_get_their_own_plan(local):
    problems = [TRIP.replace("(at c)", f"(at {town})") for town in "bcbcbc"]
    with ThreadPoolExecutor(3) as pool:
        plans = pool.map(lambda problem: local.planner.solve(ROADS, problem).actions, problems)
        assert [plan[-1][-2] for plan in plans] == list("bcbcbc")


def test_an_engines_invalid_plan_is_withheld():
    class Faulty:
        def search(self, *_):
            return "faulty", [("drive", "b", "c")]

    with pytest.raises(StormplanError, match=r"withheld.*\(at b\) does not hold"):
        solve(read_task(ROADS, TRIP), Faulty(), Limits())


def test_a_detour_is_cut_out_of_a_plan():
    task = read_task(ROADS, TRIP.replace("(at a)", "(at a) (road b a) (= (toll b a) 1)"))
    plan = [("drive", "a", "b"), ("drive", "b", "a"), ("drive", "a", "c")]
    assert shorten(StateSpace(task), plan) == plan[-1:]


@pytest.mark.parametrize("limit", [0, -1, float("nan"), 1e9])
def test_a_senseless_time_limit_is_refused(local, limit):
    with pytest.raises(BadInput, match="time limit"):
        local.planner.solve(ROADS, TRIP, limit)


def test_the_commands_write_a_plan_check_it_and_exit_3_without_one(cli, tmp_path):
    domain, problem, out = (tmp_path / name for name in ("d.pddl", "p.pddl", "plan"))
    domain.write_text(SPREADING.upper().replace("\n", " ; 道路\r\n"), encoding="gbk")
    problem.write_text(TRIP, encoding="utf-16")
    done = cli("solve", domain, problem, "--time-limit", 30, "--out", out, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "solved")
    assert "costs 3" in cli("validate", domain, problem, out).stdout
    problem.write_text(TRIP.replace("(at c)", "(at d)"))
    done = cli("solve", domain, problem, "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "unsolvable")
    assert cli("validate", domain, problem, out).returncode == 3
    assert cli("solve", domain, problem, "--out", problem).returncode == 2


@pytest.mark.slow
def test_val_accepts_the_plan_for_a_problem_of_each_competition_domain(local, shared, tmp_path):
    for table in sorted((shared / "data/planning").glob("*/problems.tsv")):
        row = next(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
        files = table.parent / row["domain"], table.parent / row["problem"]
        solution = local.planner.solve(*(file.read_text() for file in files))
        (tmp_path / "plan").write_text("\n".join(solution.actions))
        assert val_accepts(*files, tmp_path / "plan"), table.parent.name
        assert solution.cost >= float(row["best_known_cost"])
