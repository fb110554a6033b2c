"""Run every benchmark, or those named, each in a process of its own."""

import pkgutil
import resource
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Report, Skipped, apart, megabytes

HERE = Path(__file__).parent


def available() -> list[str]:
    files = {
        name: HERE / name / "__init__.py" if is_package else HERE / f"{name}.py"
        for _, name, is_package in pkgutil.iter_modules([str(HERE)])
    }
    return [name for name, file in files.items() if "\ndef run(" in file.read_text("utf-8")]


def measure(name: str) -> tuple[list[str], bool]:
    """Return the musts that the benchmark missed, and whether it was skipped."""
    report = Report()
    with report.surviving("the run"):
        try:
            import_module(f"benchmarks.{name}").run(report)
        except Skipped as reason:
            print(f"  skipped: {reason}", flush=True)
            return report.missed, True
        peak = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        report.figure("peak memory of the benchmark's own process", peak, "MB")
    return report.missed, False


def main(names: list[str]) -> int:
    if unknown := set(names) - set(available()):
        print(f"no benchmark named {', '.join(unknown)}; use one of {', '.join(available())}")
        return 2
    missed, skipped = [], []
    for name in names or available():
        print(name, flush=True)
        with (report := Report()).surviving("its process"):
            report.missed, was_skipped = apart(import_module("benchmarks.__main__").measure, name)
            skipped += [name] * was_skipped
        missed += [f"{name}: {must}" for must in report.missed]
    verdict = f"missed musts: {'; '.join(missed)}" if missed else "no must was missed"
    print(verdict + (f" (skipped: {', '.join(skipped)})" if skipped else ""))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main([name for names in sys.argv[1:] for name in names.split(",")]))
