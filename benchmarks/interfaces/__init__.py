"""Every feature through each interface that it has, on a usual input and on ten times that.

FEATURES="duties,goals learn" and VIA=library,CLI choose rows and columns. The table is also
written to out/interfaces.md: each cell has the seconds for the two sizes, and, for the larger,
the peak memory of the process that worked most.
"""

import os
import sys
from collections.abc import Sequence
from itertools import groupby

from benchmarks.harness import ROOT, Report, Skipped, apart
from benchmarks.interfaces import feeds, incidents, learners, plans
from benchmarks.interfaces.feature import INTERFACES
from benchmarks.interfaces.measuring import Row, measure

FEATURES = {
    feature.name: feature
    for part in (plans, incidents, feeds, learners)
    for feature in part.FEATURES
}
TABLE = ROOT / "out/interfaces.md"
SLACK = 1.3
"""Growth within this factor of the job's is noise, or the processor's caches."""
BRIEF_SECONDS = 0.3
"""Below this, a ratio of two single runs says little."""


def run(report: Report) -> None:
    if sys.platform != "linux":
        raise Skipped("reads a running process's peak memory from Linux's /proc")
    wanted = _chosen("VIA", INTERFACES)
    rows: list[Row] = []
    for name in _chosen("FEATURES", list(FEATURES)):
        with report.surviving(name):
            rows += (own := apart(measure, FEATURES[name], wanted))
            for row in own:
                _judge(report, row, own[0])
    TABLE.parent.mkdir(exist_ok=True)
    TABLE.write_text(markdown(rows), encoding="utf-8")
    print(f"  the table is in {TABLE.relative_to(ROOT)}")


def _chosen(variable: str, choices: Sequence[str]) -> Sequence[str]:
    names = [name for name in os.environ.get(variable, "").split(",") if name]
    if unknown := set(names) - set(choices):
        raise ValueError(f"{variable} has no {min(unknown)!r}; use {', '.join(choices)}")
    return names or choices


def _judge(report: Report, row: Row, first: Row) -> None:
    name = f"{row.feature.name}, {row.interface}"
    usual, large = (
        f"{cost.seconds:7.3f} s {cost.cpu_seconds:6.2f} s of CPU {cost.peak_mb:5.0f} MB"
        for cost in (row.usual, row.large)
    )
    print(f"  {name:<30}{usual}; ten times:{large}", flush=True)
    ratio = row.large.seconds / first.large.seconds
    if (first.interface, row.interface) == ("library", "peer"):
        report.figure(f"  times as fast as {row.feature.peer}", ratio)
    if row.interface == "peer" or row.large.seconds < BRIEF_SECONDS:
        return
    if row.growth > (most := SLACK * row.feature.growth):
        report.aim(f"{name}: ten times the input", row.growth, "times", at_most=most)
    if (first.interface, row.interface) == ("library", "gRPC") and ratio > 2:
        report.aim(f"{name}: against the library", ratio, "times", at_most=2)


def markdown(rows: Sequence[Row]) -> str:
    lines = [("Feature", "Usual input", *INTERFACES), ("---",) * (2 + len(INTERFACES))]
    for feature, own in groupby(rows, lambda row: row.feature):
        cells = {row.interface: _cell(row) for row in own}
        size = f"{feature.usual:,} {feature.unit}"
        lines.append((feature.name, size, *(cells.get(name, "") for name in INTERFACES)))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(row: Row) -> str:
    times = f"{row.usual.seconds:.2g}, {row.large.seconds:.2g} s"
    if row.interface == "peer":
        return f"{row.feature.peer}: {times}"
    return f"{times}; {row.large.peak_mb:.0f} MB"
