"""Clones of real reservoirs' operators in closed loop, and QUIN's signs on a known function."""

import csv
import io
import statistics
import time
from collections.abc import Iterator
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

import stormplan
from benchmarks.harness import Report, shared
from stormplan.client import Client
from stormplan.model.cloning import ClonerFile, CloneSettings, Induction, Strategy

COLUMNS = ["x", "y", "a", "b"]


class Split(NamedTuple):
    name: str
    capacity: float
    training: ClonerFile
    test: ClonerFile


def reservoirs() -> Iterator[Split]:
    """Yield each reservoir's first 70% of days, and the rest."""
    folder = shared() / "data/control/reservoirs"
    for row in _rows("reservoirs.tsv"):
        header, *days = (folder / f"{row['name']}.csv").read_bytes().splitlines(keepends=True)
        cut = len(days) * 7 // 10
        parts = (ClonerFile(header + b"".join(part)) for part in (days[:cut], days[cut:]))
        yield Split(row["name"], float(row["capacity"]), *parts)


def saddle(noise: float, seed: int, rows: int = 1000) -> tuple[NDArray[np.float64], ClonerFile]:
    """Return points and a table of z = x² - y²; `noise` is a share of z's standard deviation."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(-10, 10, (rows, 4))
    z = points[:, 0] ** 2 - points[:, 1] ** 2
    table = np.column_stack([points, z + rng.normal(0, noise * z.std(), rows)])
    text = io.BytesIO()
    np.savetxt(text, table, "%.6f", ",", header=",".join([*COLUMNS, "z"]), comments="")
    return points, ClonerFile(text.getvalue(), "saddle.csv")


def right_signs(strategy: Strategy, points: NDArray[np.float64]) -> float:
    """A missing sign counts as wrong."""
    right = 0
    for leaf in strategy.leaves:
        inside = points
        for bound in leaf.when:
            above = inside[:, COLUMNS.index(bound.column)] > bound.value
            inside = inside[above == (bound.op == ">")]
        signs = [leaf.signs.get("x", 0), leaf.signs.get("y", 0)]
        right += int((np.sign(inside[:, :2] * [1, -1]) == signs).sum())
    return right / 2 / len(points)


def uses_irrelevant(strategy: Strategy) -> bool:
    used = ({*leaf.signs, *(bound.column for bound in leaf.when)} for leaf in strategy.leaves)
    return any(names - {"x", "y"} for names in used)


def run(report: Report) -> None:
    with stormplan.connect() as sp:
        _quin(report, sp)
        _reservoirs(report, sp)


def _quin(report: Report, sp: Client) -> None:
    for method in get_args(Induction):
        for noise in (0, 0.1, 0.3, 1):
            right, irrelevant, seconds = [], 0, []
            for seed in range(100, 105):
                (points, table), start = saddle(noise, seed), time.perf_counter()
                (strategy,) = sp.cloner.explain(table, target="z", method=method).strategies
                seconds.append(time.perf_counter() - start)
                right.append(100 * right_signs(strategy, points))
                irrelevant += uses_irrelevant(strategy)
            name = f"{method}, noise {noise:.0%}"
            report.figure(f"{name}: signs right, mean of 5", statistics.mean(right), "%")
            report.figure(f"{name}: trees with an irrelevant attribute", irrelevant, "of 5")
            if method == "quin" and not noise:
                report.must("QUIN: signs right, worst of 5", min(right), "%", at_least=95)
                report.aim("QUIN: signs right, worst of 5", min(right), "%", at_least=99)
                report.must("QUIN: trees with an irrelevant attribute", irrelevant, at_most=0)
                report.must("QUIN: slowest", max(seconds), "s", at_most=5)


def _reservoirs(report: Report, sp: Client) -> None:
    scores = []
    for name, capacity, training, test in reservoirs():
        clone = sp.cloner.learn(training, CloneSettings(system="reservoir", capacity=capacity))
        scores.append(figures := sp.cloner.evaluate(clone, test).figures)
        for key in ("nse_release", "nse_storage", "flood_nse_release", "flood_days", "leaves"):
            report.figure(f"{name}: {key}", figures[key])
    report.must("leaves, most", max(one["leaves"] for one in scores), at_most=12)
    medians = {key: statistics.median(one[key] for one in scores) for key in scores[0]}
    peers = {row["method"]: row for row in _rows("baselines.tsv") if row["reservoir"] == "MEDIAN"}
    for key in ("nse_release", "nse_storage"):
        boosting, harmonic = (float(peers[n][key]) for n in ("monotone_boosting", "harmonic_rule"))
        report.must(f"median {key}", medians[key], at_least=max(harmonic, boosting - 0.05))
        report.aim(f"median {key}, against boosting", medians[key], at_least=boosting)
    for key in ("flood_nse_release", "flood_nse_storage", "band_coverage"):
        report.figure(f"median {key}", medians[key])


def _rows(name: str) -> list[dict[str, str]]:
    text = (shared() / "data/control/reservoirs" / name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))
