"""`stormplan plan` from a cold start: the whole Guangdong plan, and the shipped example."""

import tempfile

from benchmarks.harness import ROOT, STORMPLAN, Report, command, shared


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as out:
        example = ROOT / "examples/uscg_165_781.md"
        cost = command(STORMPLAN, "plan", example, "--level", "ZULU", "--out", out)
        report.figure("33 CFR 165.781 at ZULU", cost.seconds, "s")
        report.figure("33 CFR 165.781 at ZULU, peak memory", cost.peak_mb, "MB")
        guangdong = shared() / "data/plans/zh/guangdong.txt"
        cost = command(STORMPLAN, "plan", guangdong, "--level", "II", "--out", out)
        report.must("Guangdong at level II", cost.seconds, "s", at_most=15)
        report.figure("Guangdong at level II, CPU time", cost.cpu_seconds, "s")
        report.must("Guangdong at level II, peak memory", cost.peak_mb, "MB", at_most=1000)
