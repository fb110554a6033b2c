import json
import re
from datetime import UTC

import pytest

from benchmarks.judges import val_accepts
from stormplan.errors import BadInput
from stormplan.model.situation import Capacity, Fact
from stormplan_planner.commands.situations import SituationFile
from tests.planner.cases import HOUR, T0, duty, review

AT_EIGHT = ("--now", "2026-09-06 08:00", "--zone", "UTC")


@pytest.fixture(scope="module")
def reviewed(local, tmp_path_factory):
    file = tmp_path_factory.mktemp("review") / "harbour.yaml"
    file.write_bytes(local.compiler.export_review(review(), "yaml"))
    return file


@pytest.fixture
def run(cli, reviewed, tmp_path):
    """Plan into one folder, and return the result with plan.json's steps by duty."""

    def plan(*arguments):
        done = cli("plan", reviewed, "--out", tmp_path, *arguments)
        assert done.returncode in (0, 3), done.stderr
        done.record = json.loads((tmp_path / "plan.json").read_text(encoding="utf-8"))
        done.steps = {step["duty"]: step for step in done.record["steps"]}
        return done

    return plan


def test_the_terminal_shows_checklists_by_agency(cli, reviewed):
    printed = cli("plan", reviewed, "--level", "2", *AT_EIGHT).stdout
    assert re.search(r"Works Office ─+\n☐ \d +Repair the breaches +‹after #\d \(added\)›", printed)
    assert "by 12:00" in printed
    assert "Ferries: [Prohibited] Leave the harbour" in printed
    assert "Sandbags" in printed


@pytest.mark.parametrize("level", [(), ("--level", "VII")])
def test_without_a_known_level_the_levels_are_listed(cli, reviewed, level):
    done = cli("plan", reviewed, *level)
    assert done.returncode == 2
    assert "III, II, I" in done.stderr


def test_a_night_goes_on_from_the_previous_plan(run, tmp_path):
    first = run("--level", "II", "--landfall", "30h", *AT_EIGHT)
    later = ("--previous", tmp_path, "--now", "2026-09-06 12:30")
    ticks = [
        word for duty in ("survey", "forecast") for word in ("--done", first.steps[duty]["id"])
    ]
    second = run(*later, *ticks, "--level", "II", "--unavailable", "Works Office")
    assert second.returncode == 3
    assert "Works Office is unavailable" in second.stdout
    assert second.steps["survey"]["state"] == "done"
    assert second.steps["forecast"]["ticks"][0]["occurrence"] == 1
    assert second.record["landfall"] == "2026-09-07T14:00:00+00:00"
    files = (tmp_path / name for name in ("domain.pddl", "problem-partial.pddl", "plan.txt"))
    assert val_accepts(*files)

    third = run(*later, "--available", "Works Office", "--holds", "if the river floods", "--json")
    assert json.loads(third.stdout) == third.record
    assert {d["title"]: d["kind"] for d in third.record["differences"]} == {
        "Repair the breaches": "unblocked",
        "Clear the coast road": "unblocked",
        "Pump the underpass": "added",
    }
    assert third.steps["survey"]["state"] == "done"
    assert not (tmp_path / "problem-partial.pddl").exists()


def test_a_fresh_plan_does_not_overwrite_a_nights_ticks(run, cli, reviewed, tmp_path):
    run("--level", "II", "--done", run("--level", "II").steps["survey"]["id"])
    done = cli("plan", reviewed, "--level", "I", "--out", tmp_path)
    assert done.returncode == 2
    assert "add --previous" in done.stderr
    assert run("--previous", tmp_path).steps["survey"]["state"] == "done"


def test_a_tick_typed_twice_does_not_pass_for_the_next_report(run, cli, reviewed, tmp_path):
    tick = ("--done", run("--level", "II", *AT_EIGHT).steps["forecast"]["id"])
    run("--previous", tmp_path, *tick, *AT_EIGHT)
    done = cli("plan", reviewed, "--previous", tmp_path, *tick, *AT_EIGHT)
    assert done.returncode == 2
    assert "already ticked" in done.stderr


def test_the_users_own_problem_is_solved_or_its_fault_is_named(run, cli, reviewed, tmp_path):
    first = run("--level", "II")
    problem, own = (tmp_path / "problem.pddl").read_text(encoding="utf-8"), tmp_path / "own.pddl"
    goal = first.steps["repair"]["atom"].split()[1]
    own.write_text(f"{problem[: problem.index('(:goal')]}(:goal (done {goal})))", encoding="utf-8")
    assert list(run("--level", "II", "--problem", own).steps) == ["survey", "repair"]
    own.write_text(problem.replace("(:init", f"(:init (done {goal})"), encoding="utf-8")
    assert run("--level", "II", "--problem", own).steps["repair"]["state"] == "done"
    own.write_text(problem.replace("(in-force", "(in-forse"), encoding="utf-8")
    done = cli("plan", reviewed, "--level", "II", "--problem", own)
    assert done.returncode == 2
    assert re.search(r"own.pddl, line \d+: .* did you mean in-force", done.stderr)


def test_the_baseline_method_gives_a_valid_plan_too(run, tmp_path):
    assert run("--level", "II", "--method", "storyframer").record["method"] == "storyframer"
    assert val_accepts(*(tmp_path / name for name in ("domain.pddl", "problem.pddl", "plan.txt")))


def test_a_deployment_gives_the_same_plan(cli, reviewed, server):
    arguments = ("plan", reviewed, "--level", "II", "--json", *AT_EIGHT)
    assert json.loads(cli(*arguments, "--server", server).stdout) == json.loads(
        cli(*arguments).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--landfall", "05/06/2026 08:00"), "could be day/month or month/day"),
        (("--teams", "Water Office"), "is not NAME=NUMBER"),
        (("--done", "nothing"), "has no step nothing"),
        (("--previous", "."), "plan.json: cannot be read"),
        (("--actor", "Water Ofice"), "did you mean Water Office"),
    ],
)
def test_a_bad_option_is_refused_in_one_line(cli, reviewed, arguments, message):
    done = cli("plan", reviewed, "--level", "II", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_situation_file_is_read_as_it_is_typed(run, tmp_path):
    file = tmp_path / "night.yaml"
    file.write_text(
        "Zone: UTC+8\r\nnow: 2026年9月6日 16:00\r\nlandfall: 30小时\r\ndeclarations: [二级]\r\n"
        "facts:\r\n\t- if the river floods\r\n",
        encoding="gbk",
    )
    done = run("--situation-file", file)
    assert (done.record["level"], done.record["start"]) == ("II", "2026-09-06T16:00:00+08:00")
    assert "pump" in done.steps
    later = run("--previous", tmp_path, "--now", "2026-09-06 17:00")
    assert later.steps["repair"]["occurrences"][0]["due"] == "2026-09-06T20:00:00+08:00"


def test_json_escapes_of_a_rare_character_give_that_character():
    text = json.dumps({"unavailable": ["𠮷田局"]})
    assert SituationFile(text, "s.json").situation(UTC, T0).unavailable == ("𠮷田局",)


def test_words_that_yaml_takes_for_values_stay_words():
    text = "facts: [{condition: on, holds: no}]\ncapacities: {name: 119, teams: 2}\nlandfall: 6h"
    situation = SituationFile(text, "s.yaml").situation(UTC, T0)
    assert situation.facts == (Fact(condition="on", holds=False),)
    assert situation.capacities == (Capacity(name="119", teams=2),)
    assert situation.landfall == T0 + 6 * HOUR


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "now: 2026-09-06\nlandfal: 6h",
            'line 2: "landfal" is not a key here; did you mean landfall',
        ),
        ("unavailable: a\nunavailable: b", "line 2: unavailable is given twice"),
        ("facts:\n  - {condition: rain, holds: maybe}", 'line 2: holds: "maybe" is neither'),
        ("facts:\n  - {condition: rain, holds: }", "line 2: holds is empty"),
        ("ticks:\n  - {by: Li}", "line 2: each entry of ticks needs its step"),
        ("zone: Mars", 'line 1: "Mars" is no time zone'),
        ("version: two", "only version 1"),
        ("ticks: [a", "line 1: did not find expected"),
    ],
)
def test_a_fault_in_a_situation_file_is_named_with_its_line(text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        SituationFile(text, "s.yaml").situation(UTC, T0)


def test_a_step_is_ticked_and_a_condition_settled_by_what_the_terminal_shows(cli, local, tmp_path):
    duties = [
        duty("d0123456789", "Police", "close", "the causeway"),
        duty("dabcdef0123", "Works", "pump", "the underpass", condition="if the river floods"),
        duty("dabcdef9999", "Works", "clear", "the road", condition="if the river freezes"),
    ]
    file = tmp_path / "plan.yaml"
    file.write_bytes(local.compiler.export_review(review(duties, (), {}), "yaml"))
    plan = ("plan", file, "--level", "II", *AT_EIGHT)
    assert re.search("Close the causeway.* d012345\\b", cli(*plan).stdout)
    done = cli(*plan, "--done", "d012345", "--holds", "floods", "--json")
    states = {step["id"]: step["state"] for step in json.loads(done.stdout)["steps"]}
    assert states == {"d0123456789": "done", "dabcdef0123": "planned"}
    for unclear in (("--holds", "the river"), ("--ruled-out", "dabcdef")):
        refused = cli(*plan, *unclear)
        assert (refused.returncode, "fits several" in refused.stderr) == (2, True)


def test_a_tick_has_its_author_and_can_be_a_skip_or_taken_back(run, tmp_path):
    survey = run("--level", "II", *AT_EIGHT).steps["survey"]["id"]
    later = ("--previous", tmp_path, *AT_EIGHT)
    (tick,) = run(*later, "--skip", survey, "--by", "night desk").steps["survey"]["ticks"]
    assert (tick["by"], tick["skipped"]) == ("night desk", True)
    assert run(*later, "--undo", survey).steps["survey"]["state"] == "planned"
