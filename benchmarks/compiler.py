"""How long compiling takes: 2,000 duties, and a real plan."""

from dataclasses import replace
from functools import partial

import stormplan
from benchmarks.harness import Report, shared, side_by_side
from benchmarks.planner import DECLARED, chained
from stormplan.model.situation import Declaration, Situation
from stormplan_compiler.compiling import compile_task


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        review = chained(2000)
        editions = (replace(review, dismissed=(str(n),)) for n in range(5))
        seconds = side_by_side(
            {
                "first": lambda: sp.compiler.compile(next(editions), DECLARED),
                "again": partial(sp.compiler.compile, review, DECLARED),
                "function": partial(compile_task, review, DECLARED),
            }
        )
        report.must("2,000 duties: a new review, by the client", seconds["first"], "s", at_most=1)
        report.aim("2,000 duties: the same review again", seconds["again"], "s", at_most=0.25)
        report.figure("2,000 duties: without protobuf", seconds["function"], "s")

        document = shared() / "data/plans/zh/guangdong.txt"
        review = sp.compiler.open_review(document.read_bytes(), document.name)
        raised = Situation(declarations=tuple(Declaration(level=n) for n in ("IV", "III", "II")))
        problem = sp.compiler.compile(review, raised).problem.encode()
        seconds = side_by_side(
            {
                "compile level II, with the changes": partial(sp.compiler.compile, review, raised),
                "the baseline method": partial(sp.compiler.compile, review, raised, "storyframer"),
                "list the terms": partial(sp.compiler.list_terms, review),
                "check a problem": partial(sp.compiler.check_problem, review, problem, "p.pddl"),
            }
        )
        for name, median in seconds.items():
            report.figure(f"Guangdong: {name}", median, "s")
