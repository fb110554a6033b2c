"""Run every benchmark, or those named, each in a process of its own."""

import multiprocessing
import resource
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Report, Skipped


def available() -> list[str]:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [file.stem for file in files if "\ndef run(" in file.read_text(encoding="utf-8")]


def measure(name: str) -> tuple[list[str], bool]:
    """Return the musts that the benchmark missed, and whether it was skipped."""
    report = Report()
    try:
        import_module(f"benchmarks.{name}").run(report)
    except Skipped as reason:
        print(f"  skipped: {reason}", flush=True)
        return report.missed, True
    except Exception:
        traceback.print_exc()
        return [*report.missed, "did not finish"], False
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
    report.figure("peak memory of the benchmark's own process", megabytes, "MB")
    return report.missed, False


def main(names: list[str]) -> int:
    if unknown := set(names) - set(available()):
        print(f"no benchmark named {', '.join(unknown)}; use one of {', '.join(available())}")
        return 2
    missed, skipped = [], []
    for name in names or available():
        print(name, flush=True)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            musts, was_skipped = pool.submit(
                import_module("benchmarks.__main__").measure, name
            ).result()
        missed += [f"{name}: {must}" for must in musts]
        skipped += [name] * was_skipped
    verdict = f"missed musts: {'; '.join(missed)}" if missed else "no must was missed"
    print(verdict + (f" (skipped: {', '.join(skipped)})" if skipped else ""))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main([name for names in sys.argv[1:] for name in names.split(",")]))
