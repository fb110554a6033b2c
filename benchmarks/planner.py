"""Solving and rescheduling large compiled tasks, beside Fast Downward alone."""

import random
import tempfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import stormplan
from benchmarks.harness import Report, median_seconds, side_by_side
from benchmarks.judges import downward_solves
from stormplan.client import Client
from stormplan.model.duty import Duty
from stormplan.model.plan import Format
from stormplan.model.reading import Ladder, Reading
from stormplan.model.review import Order, Review
from stormplan.model.situation import Capacity, Declaration, Situation, Tick

START = datetime(2026, 9, 6, 8, tzinfo=UTC)
DECLARED = Situation(declarations=(Declaration(level="I", at=START),), now=START)
VERBS = ("inspect", "report", "repair", "evacuate", "open", "notify", "deploy", "monitor")
CHAIN = 20
AGENCIES = 50


def chained(count: int) -> Review:
    """Return duties in chains of 20, a third of which also wait for an earlier chain."""
    chance = random.Random(count)
    duties = tuple(
        Duty(
            id=f"d{n}",
            level="I",
            phase="level",
            actor=f"Office {chance.randrange(AGENCIES)}",
            action=(verb := chance.choice(VERBS)),
            object=f"site {n}",
            every="PT6H" if n % CHAIN == 0 else None,
            within="PT72H" if n % 5 == 4 else None,
            quote=f"The office shall {verb} site {n}.",
        )
        for n in range(count)
    )
    pairs = [(n - 1, n) for n in range(count) if n % CHAIN]
    pairs += [
        (n - 1 - CHAIN * chance.randint(1, n // CHAIN), n)
        for n in range(CHAIN, count, 3)
        if n % CHAIN
    ]
    return Review(
        reading=Reading(ladders=(Ladder(hazard="typhoon", levels=("I",)),), duties=duties),
        orders=tuple(Order(before=f"d{a}", after=f"d{b}") for a, b in pairs),
    )


def run(report: Report) -> None:
    with stormplan.connect() as sp, tempfile.TemporaryDirectory() as folder:
        _solving(report, sp, Path(folder))
        _replanning(report, sp)
        _scaling(report, sp)


def _solving(report: Report, sp: Client, folder: Path) -> None:
    task = sp.compiler.compile(chained(600), DECLARED)
    files = folder / "domain.pddl", folder / "problem.pddl"
    for file, text in zip(files, (task.domain, task.problem), strict=True):
        file.write_text(text, encoding="utf-8")
    assert downward_solves(folder)
    assert len(sp.planner.solve(task.domain, task.problem).actions) == 600
    seconds = side_by_side(
        {
            "ours": lambda: sp.planner.solve(task.domain, task.problem),
            "peer": partial(downward_solves, folder),
        },
        runs=3,
    )
    report.figure(f"600 duties, {len(task.links)} links: solve and validate", seconds["ours"], "s")
    report.figure("600 duties: Fast Downward alone", seconds["peer"], "s")
    ratio = seconds["peer"] / seconds["ours"]
    report.must("600 duties: times faster than Fast Downward", ratio, "x", at_least=10)
    report.aim("600 duties: times faster than Fast Downward", ratio, "x", at_least=50)


def _replanning(report: Report, sp: Client) -> None:
    review = chained(2000)
    short = tuple(Capacity(name=f"Office {n}", teams=3) for n in range(AGENCIES))
    for name, capacities in (("2,000 duties", ()), ("2,000 duties, three teams an agency", short)):
        before = replace(DECLARED, capacities=capacities)
        task = sp.compiler.compile(review, before)
        plan = sp.planner.schedule(task, before)
        now = START + timedelta(hours=1)
        due = (s for s in plan.steps if s.occurrences and s.occurrences[0].end <= now)
        ticks = tuple(Tick(step=step.id, at=now) for step in due)[:-5]
        after = replace(before, now=now, ticks=ticks, unavailable=("Office 7",) * (not capacities))
        task = sp.compiler.compile(review, after)
        replan = partial(sp.planner.schedule, task, after, plan)
        seconds = median_seconds(replan, 3)
        report.must(f"{name}: replan and reschedule", seconds, "s", at_most=2)
        report.aim(f"{name}: replan and reschedule", seconds, "s", at_most=0.5)
        moved = sum(change.kind == "moved" for change in replan().differences)
        report.figure(f"{name}: steps moved", moved)
        compiling = partial(sp.compiler.compile, review, after)
        report.figure(f"{name}: compile it first", median_seconds(compiling, 3), "s")
    formats: tuple[Format, ...] = ("html", "json", "xlsx", "ics", "svg")
    made = replan()
    for format in formats:
        write = partial(sp.planner.render, task, made, format)
        report.figure(f"2,000 duties: write {format}", median_seconds(write, 1), "s")


def _scaling(report: Report, sp: Client) -> None:
    task = sp.compiler.compile(chained(20_000), DECLARED)
    seconds = median_seconds(partial(sp.planner.schedule, task, DECLARED), 1)
    report.figure("20,000 duties: solve, validate and schedule", seconds, "s")
