"""Goal recognition on the published logs: the default, paper mode and naive Bayes."""

import csv
import gzip
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import exp, log
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.harness import Report, shared
from stormplan.model.goals import GoalScore, GoalSettings, Method
from stormplan_recognizer.learning import learn
from stormplan_recognizer.metrics import Outcome, evaluate
from stormplan_recognizer.nets.net import Example, by_goal
from stormplan_recognizer.recognition import Recognition

SETS = [
    *(f"planning/{n}" for n in ("blocks-world", "grid", "driverlog", "logistics", "satellite")),
    *(f"real/{n}" for n in ("building-permit", "environmental-permit", "daily-living", "sepsis")),
]
Judge = Callable[[Example, int], Outcome]


class Problem(NamedTuple):
    history: list[Example]
    tests: list[tuple[Example, int]]
    """Each with the percentage of its trace that was observed."""


def problems(folder: Path, name: str) -> dict[str, Problem]:
    found: dict[str, Problem] = defaultdict(lambda: Problem([], []))
    with gzip.open(folder / f"data/recognition/{name}.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            example = Example(row["goal"], tuple(row["trace"].split("|")))
            if row["split"] == "train":
                found[row["problem"]].history.append(example)
            else:
                found[row["problem"]].tests.append((example, int(row["level"])))
    return found


def score(data: Mapping[str, Problem], train: Callable[[Sequence[Example]], Judge]) -> GoalScore:
    outcomes = []
    for history, tests in data.values():
        judge = train(history)
        outcomes += [judge(example, observed) for example, observed in tests]
    return evaluate(outcomes).mean


def ours(method: Method, history: Sequence[Example]) -> Judge:
    return Recognition(learn(history, GoalSettings(method=method))[0]).judge


def naive_bayes(history: Sequence[Example]) -> Judge:
    """Activity counts with add-one smoothing; all tied best goals are selected."""
    groups = by_goal(history)
    goals, slots = list(groups), len({a for example in history for a in example.trace}) + 1
    counts = [Counter(a for example in groups[goal] for a in example.trace) for goal in goals]
    totals = [count.total() + slots for count in counts]

    def judge(example: Example, observed: int) -> Outcome:
        scores = [
            log(len(groups[goal])) + sum(log((count[a] + 1) / total) for a in example.trace)
            for goal, count, total in zip(goals, counts, totals, strict=True)
        ]
        best = [index for index, value in enumerate(scores) if value >= max(scores) - 1e-9]
        likelihoods = [exp(value - max(scores)) for value in scores]
        shares = [likelihood / sum(likelihoods) for likelihood in likelihoods]
        return Outcome(observed, goals.index(example.goal), best, shares)

    return judge


def order_only(kind: str, rng: random.Random) -> tuple[list[Example], list[Example]]:
    """Return a history and unseen cases, in which every goal takes the same steps."""
    routes = [rng.sample("abcdefgh", 8) for _ in range(4)]

    def trace(goal: int) -> list[str]:
        if kind == "loops":
            return list(("abababab", "aabbaabb", "aaaabbbb")[goal])
        if kind == "one far pair":
            steps = rng.sample("abcdefghijklmnopqr", 18)
            steps.insert(rng.randrange(6), "xy"[goal])
            steps.insert(rng.randrange(12, 19), "yx"[goal])
            return steps
        steps, at = list(routes[goal]), rng.randrange(7)
        steps[at], steps[at + 1] = steps[at + 1], steps[at]
        return steps

    goals = range({"permuted": 4, "one far pair": 2, "loops": 3}[kind])
    cases = [Example(str(goal), tuple(trace(goal))) for _ in range(130) for goal in goals]
    return cases[: 30 * len(goals)], cases[30 * len(goals) :]


def run(report: Report) -> None:
    for kind in ("permuted", "one far pair", "loops"):
        history, unseen = order_only(kind, random.Random(0))
        judge = ours("default", history)
        right = fmean(judge(example, 100).precision for example in unseen)
        report.must(f"order alone, {kind}: precision", right, at_least=0.95)
    gains = []
    for path in SETS:
        name, data = path.partition("/")[2], problems(shared(), path)
        default, paper = (score(data, partial(ours, method)) for method in ("default", "paper"))
        bayes = score(data, naive_bayes)
        for method, result in (("default", default), ("paper", paper), ("naive Bayes", bayes)):
            figures = (
                f"P {result.precision:.3f}, R {result.recall:.3f}, "
                f"ECE {result.calibration_error:.2f}"
            )
            report.figure(f"{name}, {method} ({figures}): F1", result.f1)
        report.must(f"{name}: default's F1", default.f1, at_least=max(paper.f1, bayes.f1 - 0.01))
        gains.append(default.f1 - bayes.f1)
        if name == "blocks-world":
            report.must("blocks-world precision", default.precision, at_least=0.77)
            report.must("blocks-world recall", default.recall, at_least=0.85)
            report.aim("blocks-world precision", default.precision, at_least=0.85)
            report.aim("blocks-world recall", default.recall, at_least=0.90)
    report.must("mean F1 above naive Bayes", fmean(gains), at_least=0.01)
    report.aim("mean F1 above naive Bayes", fmean(gains), at_least=0.05)
