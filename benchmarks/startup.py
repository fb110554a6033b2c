"""How long `stormplan --help` takes, beside an interpreter that only imports Typer."""

import statistics
import sys

from benchmarks.harness import STORMPLAN, Report, command


def run(report: Report) -> None:
    pairs = [
        (command(STORMPLAN, "--help"), command(sys.executable, "-c", "import typer"))
        for _ in range(9)
    ]
    ours, floor = zip(*pairs, strict=True)
    report.must("stormplan --help", statistics.median(c.seconds for c in ours), "s", at_most=0.3)
    report.figure("python -c 'import typer'", statistics.median(c.seconds for c in floor), "s")
    report.figure("stormplan --help, peak memory", max(c.peak_mb for c in ours), "MB")
