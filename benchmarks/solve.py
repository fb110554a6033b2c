"""The competition problems: how many are solved, at what cost, and how fast beside a peer."""

import csv
import os
import statistics
import tempfile
import time
import warnings
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

import stormplan
from benchmarks.harness import Report, shared
from benchmarks.judges import val_accepts
from stormplan.client import Client

LIMIT = 10
PEER_EVERY = 1 if os.environ.get("FULL") else 4
"""The peer runs on every fourth problem, or with FULL=1 on all."""


def run(report: Report) -> None:
    problems = [
        (table.parent / row["domain"], table.parent / row["problem"], row)
        for table in sorted((shared() / "data/planning").glob("*/problems.tsv"))
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    ]
    solved = proved = rejected = 0
    costs: list[tuple[float, float]] = []
    times, ratios, parsed = [], [], []
    with stormplan.connect() as sp, tempfile.TemporaryDirectory() as folder, chdir(folder):
        solve = partial(_solve, sp)
        solve(*problems[0][:2])
        _peer(*problems[0][:2])
        for number, (domain, problem, row) in enumerate(problems):
            start = time.perf_counter()
            solution = solve(domain, problem)
            times.append(time.perf_counter() - start)
            if row["status"] == "unsolvable":
                proved += solution.status == "unsolvable"
            if solution.status != "solved":
                continue
            solved += times[-1] <= LIMIT
            Path("plan").write_text("\n".join(solution.actions))
            rejected += not val_accepts(domain, problem, Path("plan"))
            if row["lama_first_cost"]:
                costs.append((solution.cost, float(row["lama_first_cost"])))
                if number % PEER_EVERY == 0 and (peer := _peer(domain, problem)):
                    ratios.append(sum(peer) / times[-1])
                    parsed.append(peer[1] / times[-1])

    solvable = sum(row["status"] != "unsolvable" for _, _, row in problems)
    report.must(f"solved within 10 s, of {solvable}", 100 * solved / solvable, "%", at_least=98)
    report.must("plans that VAL rejects", rejected, at_most=0)
    report.figure(f"proved unsolvable, of {len(problems) - solvable}", proved)
    ours, lama = map(statistics.mean, zip(*costs, strict=True))
    report.must("mean cost, over that of LAMA's first plan", ours / lama, at_most=1)
    report.must("mean of the ratios of cost", statistics.mean(a / b for a, b in costs), at_most=1)
    report.figure("median problem, warm", statistics.median(times), "s")
    report.figure("slowest problem, warm", max(times), "s")
    name = f"times faster than unified-planning, median of {len(ratios)}"
    report.must(name, statistics.median(ratios), "x", at_least=2)
    report.aim(name, statistics.median(ratios), "x", at_least=4)
    report.figure("the same, leaving out the peer's parsing", statistics.median(parsed), "x")


def _solve(sp: Client, domain: Path, problem: Path) -> Any:
    return sp.planner.solve(domain.read_text(), problem.read_text(), LIMIT)


def _peer(domain: Path, problem: Path) -> tuple[float, float] | None:
    """Return unified-planning's seconds to parse and to solve, if it can do both."""
    from unified_planning.io import PDDLReader
    from unified_planning.shortcuts import OneshotPlanner, get_environment

    warnings.filterwarnings("ignore", module="unified_planning")
    get_environment().credits_stream = None
    with OneshotPlanner(name="fast-downward") as planner:
        start = time.perf_counter()
        try:
            task = PDDLReader().parse_problem(str(domain), str(problem))
            read = time.perf_counter()
            result = planner.solve(task, timeout=LIMIT)
        except Exception:  # its reader refuses several of the domains, each in its own way
            return None
        return (read - start, time.perf_counter() - read) if result.plan else None
