"""Orders in words over compiled plans and IPC domains: the actions meant, validity and speed."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import stormplan
from benchmarks.harness import ROOT, Report, shared
from benchmarks.judges import val_accepts
from stormplan.client import Client
from stormplan.model.orders import Followed
from stormplan.model.situation import Declaration, Situation

FIRST, MORE = "orders.txt", "orders_tuning.txt"
SETS = {
    FIRST: "written first and tuned on",
    "orders_last.txt": "held back, over known plans and domains",
    "orders_held.txt": "held back, over new levels and domains",
} | ({MORE: "for tuning"} if os.environ.get("FULL") else {})


def run(report: Report) -> None:
    tasks: dict[str, tuple[str, str]] = {}
    with stormplan.connect() as sp, tempfile.TemporaryDirectory() as root:
        files = [Path(root, name) for name in ("domain.pddl", "problem.pddl", "plan.txt")]
        invalid = 0
        for file, label in SETS.items():
            verdicts, silent = [], 0
            for name, order, meant in cases(file):
                if name not in tasks:
                    tasks[name] = task(sp, name)
                domain, problem = tasks[name]
                followed = sp.planner.follow(domain, problem, order)
                verdicts.append(is_right(followed, meant))
                silent += not verdicts[-1] and (meant == ["?"] or not followed.refusals)
                plan = "".join(f"{step.action}\n" for step in followed.steps)
                for path, text in zip(
                    files, (domain, without(problem, followed), plan), strict=True
                ):
                    path.write_text(text, encoding="utf-8")
                invalid += not val_accepts(*files)
            judge = report.must if file == FIRST else report.aim
            share = 100 * sum(verdicts) / len(verdicts)
            judge(f"right, of {len(verdicts)} orders {label}", share, "%", at_least=85)
            report.figure("  wrong with no refusal", 100 * silent / len(verdicts), "%")
        report.must("plans that VAL rejects", invalid, at_most=0)

        domain, problem = tasks["guangdong II"]
        order = "开放避难场所，然后暂停高空作业。不要发布通告。"
        seconds = []
        for text in ("通知渔船回港，再召开会商会议。", order):
            start = time.perf_counter()
            steps = len(sp.planner.follow(domain, f"{problem}\n", text).steps)
            seconds.append(time.perf_counter() - start)
        report.figure("an order on a large task that has just changed", seconds[0], "s")
        report.must(f"the next order, over its {steps} duties", seconds[1], "s", at_most=1)


def cases(file: str) -> Iterator[tuple[str, str, list[str]]]:
    name = ""
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines():
        if line.startswith("["):
            name = line[1:-1]
        elif line and not line.startswith("#"):
            order, meant = line.split(" => ")
            yield name, order, meant.split(" ; ")


def task(sp: Client, name: str) -> tuple[str, str]:
    if name.endswith(".pddl"):
        problem = shared() / "data/planning" / name
        if name.startswith("unified_planning/"):
            problem = Path(str(distribution("unified-planning").locate_file(name)))
        elif name.startswith("orders_tasks/"):
            problem = Path(__file__).parent / name
        places = f"{problem.name[:3]}-domain.pddl", "domain.pddl", "../domain.pddl"
        domain = next(filter(Path.exists, map(problem.parent.joinpath, places)))
        return domain.read_text(), problem.read_text()
    stem, level = name.split(" ", 1)
    found = [*ROOT.glob(f"examples/{stem}"), *shared().glob(f"data/plans/*/{stem}.*")]
    review = sp.compiler.open_review(found[0].read_bytes(), found[0].name)
    declaration = Declaration(level=None if level == "-" else level)
    compiled = sp.compiler.compile(review, Situation(declarations=(declaration,)))
    return compiled.domain, compiled.problem


def is_right(followed: Followed, meant: list[str]) -> bool:
    """Whether the steps asked for are those meant, in order, and no others."""
    # A duty that waits for its condition is rightly not planned, but the refusal must name it.
    waiting = [step for c in followed.refusals if c.refused == "waiting" for step in c.candidates]
    steps = [step for step in followed.steps if step.clause is not None]
    if meant == ["?"]:
        return not steps and bool(followed.refusals)
    for step in waiting:
        steps.insert(sum((one.clause or 0) < (step.clause or 0) for one in steps), step)
    asked = [step.title or step.action for step in steps]
    everything = [step.title or step.action for step in followed.steps]
    for wanted in meant:
        if wanted.startswith("!"):
            if any(re.search(wanted[1:], step) for step in everything):
                return False
        elif not (asked and re.search(wanted, asked[0])):
            return False
        while asked and re.search(wanted, asked[0]):
            asked.pop(0)
    return not asked and len(waiting) == len(followed.refusals)


def without(problem: str, followed: Followed) -> str:
    """Return the problem without the goals that a prohibition rules out."""
    head, mark, goal = re.split(r"(?i)(\(:goal)", problem)
    for fact in followed.unmet if followed.withheld else ():
        goal = re.sub(re.escape(fact), "", goal, flags=re.IGNORECASE)
    return head + mark + goal
