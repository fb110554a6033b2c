"""What benchmarks are written with. Each `benchmarks/<name>.py` defines `run(report)`."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
ROOT = Path(__file__).resolve().parents[1]
STORMPLAN = Path(sys.executable).with_name("stormplan")


class Skipped(Exception):
    """The benchmark's data or peer is not on this machine."""


def shared() -> Path:
    """Return the folder of evaluation data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        raise Skipped("needs the evaluation data in ../shared")
    return folder


@dataclass
class Report:
    missed: list[str] = field(default_factory=list)

    def figure(self, name: str, value: float, unit: str = "") -> None:
        _show("", name, value, unit, "")

    def must(
        self,
        name: str,
        value: float,
        unit: str = "",
        *,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """Report a figure that fails the run if it is out of bounds."""
        if not _judge("must", name, value, unit, at_least, at_most):
            self.missed.append(name)

    def aim(
        self,
        name: str,
        value: float,
        unit: str = "",
        *,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        _judge("aim", name, value, unit, at_least, at_most)

    @contextmanager
    def surviving(self, name: str) -> Iterator[None]:
        """Count a crash as a missed must, and go on."""
        try:
            yield
        except Exception:
            traceback.print_exc()
            self.missed.append(f"{name} did not finish")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    """Of the largest single process."""
    stdout: str


# A child starts with its parent's peak memory, so a small launcher stands between them.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def command(*arguments: str | os.PathLike[str], check: bool = True) -> Cost:
    """Run a program from a cold start, and return what it cost."""
    with tempfile.NamedTemporaryFile("r") as usage:
        launch = [sys.executable, "-IS", "-c", _LAUNCHER, usage.name, *arguments]
        done = subprocess.run(launch, stdout=subprocess.PIPE, encoding="utf-8", check=check)
        seconds, cpu_seconds, peak = map(float, usage.read().split())
    return Cost(seconds, cpu_seconds, megabytes(peak), done.stdout)


def megabytes(ru_maxrss: float) -> float:
    return ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def apart(function: Callable[..., T], *arguments: object) -> T:
    """Call a function in a new process, so that nothing earlier is in its memory or caches."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def side_by_side(rivals: Mapping[str, Callable[[], object]], runs: int = 5) -> dict[str, float]:
    """Return each rival's median seconds, over runs that take turns so that load is shared."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(runs):
        for name, rival in rivals.items():
            start = time.perf_counter()
            rival()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def median_seconds(work: Callable[[], object], runs: int = 5) -> float:
    return side_by_side({"": work}, runs)[""]


def _judge(
    kind: str, name: str, value: float, unit: str, at_least: float | None, at_most: float | None
) -> bool:
    met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
    bounds = [f"{s} {b:g}" for s, b in ((">=", at_least), ("<=", at_most)) if b is not None]
    _show(kind, name, value, unit, f"{' and '.join(bounds)}: {'met' if met else 'MISSED'}")
    return met


def _show(kind: str, name: str, value: float, unit: str, verdict: str) -> None:
    number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    print(f"  {kind:<5}{name:<62}{number:>10} {unit:<11}{verdict}".rstrip(), flush=True)
