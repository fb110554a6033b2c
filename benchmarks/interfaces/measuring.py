"""Time one feature through each of its interfaces, in a process that does nothing else."""

import os
import re
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import psutil

import stormplan
from benchmarks.harness import STORMPLAN, Cost, command
from benchmarks.interfaces.feature import Case, Console, Feature, Ways, Work
from benchmarks.interfaces.feeds import FEEDS
from benchmarks.servers import Up
from stormplan.client import Client

LOCAL = ("library", "CLI", "peer")


@dataclass(frozen=True)
class Row:
    feature: Feature
    interface: str
    usual: Cost
    large: Cost

    @property
    def growth(self) -> float:
        """Waiting for a busy core or a slow disk adds to the time alone, so take the lesser."""
        by_clock = self.large.seconds / self.usual.seconds
        return min(by_clock, self.large.cpu_seconds / max(self.usual.cpu_seconds, 0.01))


class Site:
    """Where a feature runs: a client with its record, in process or on a deployment."""

    def __init__(self, feature: Feature, local: bool, stack: ExitStack) -> None:
        self.feature = feature
        self.up: Up | None = None
        self.data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.console = cache(lambda: Console(self.deployment()))
        self.sp: Client
        if local:
            self.sp = stack.enter_context(stormplan.connect(data=self.data))
        else:
            (self.data / "feeds.toml").write_text(FEEDS, encoding="utf-8")
            self.up = stack.enter_context(Up(self.data, "--only", feature.services))
            self.sp = self.up.client

    def deployment(self) -> Up:
        assert self.up
        return self.up

    def prepare(self, interface: str, size: int) -> Ways:
        chance = Random(f"{self.feature.name} {interface} {size}")
        folder = Path(tempfile.mkdtemp(dir=self.data))
        case = Case(size, chance, self.sp, folder, self.deployment, self.console)
        return self.feature.prepare(case)

    def time(self, interface: str, ways: Ways) -> Cost:
        if interface == "CLI":
            os.environ["STORMPLAN_DATA"] = str(self.data)
            return command(STORMPLAN, *ways.cli)
        if interface == "web":
            self.console()
        works = {"gRPC": ways.call, "bus": ways.flow, "web": ways.web, "peer": ways.peer}
        work = works.get(interface, ways.call or ways.flow)
        assert work
        return _cost(work, self.up.pids.values() if self.up else [os.getpid()])


def measure(feature: Feature, wanted: Collection[str]) -> list[Row]:
    """All but the command are warm: they have been through a small input of their own."""
    small, rows = max(2, feature.usual // 4), []
    with ExitStack() as stack:
        sites = cache(lambda local: Site(feature, local, stack))

        @contextmanager
        def site(interface: str) -> Iterator[Site]:
            with ExitStack() as own:
                local = interface in LOCAL
                yield Site(feature, local, own) if feature.new_record else sites(local)

        def cell(interface: str, size: int) -> Cost:
            with site(interface) as here:
                return here.time(interface, here.prepare(interface, size))

        with site("library") as here:
            ways = here.prepare("library", small)
            if ways.call or ways.flow:
                here.time("library", ways)
        for interface in ways.interfaces:
            if interface in wanted:
                if interface not in ("library", "CLI") and not feature.new_record:
                    cell(interface, small)
                usual, large = (cell(interface, times * feature.usual) for times in (1, 10))
                rows.append(Row(feature, interface, usual, large))
    return rows


def _cost(work: Work, pids: Collection[int]) -> Cost:
    """The memory is that of the process, among `pids`, which worked most."""
    processes = [psutil.Process(pid) for pid in pids]
    for pid in pids:
        # proc(5): this resets the peak to the present size.
        Path(f"/proc/{pid}/clear_refs").write_text("5")
    before, everyone = [_cpu(one) for one in processes], _cpu(psutil.Process())
    start = time.perf_counter()
    work()
    seconds, cpu_seconds = time.perf_counter() - start, _cpu(psutil.Process()) - everyone
    _, busiest = max((_cpu(one) - was, one.pid) for one, was in zip(processes, before, strict=True))
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{busiest}/status").read_text())
    return Cost(seconds, cpu_seconds, int(peak) / 1024, stdout="")


def _cpu(process: psutil.Process) -> float:
    """Return the seconds of a process and of all that it has started, such as a solver."""
    seconds = 0.0
    for one in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(one.cpu_times()[:4])
    return seconds
