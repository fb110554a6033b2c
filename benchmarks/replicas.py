"""Two single-threaded extractor replicas on the bus, beside two bare extractor processes.

Both sides triage the same distinct messages, and find the triples of the informative ones. The
replicas' time runs from their messages being on the bus until the last result has been read.
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from threading import Semaphore

import psutil

from benchmarks.harness import Report
from benchmarks.messages import crisislex
from benchmarks.servers import Server
from stormplan.bus.jetstream import JetStreamBus
from stormplan.model.reposts import core
from stormplan.service import Consumption, Delivery, Outgoing
from stormplan.serving.servers import free_ports
from stormplan.v1 import message_pb2 as pb
from stormplan_extractor.engine import Engine
from stormplan_extractor.messages import BATCH
from stormplan_extractor.triage.triager import Triager

REPLICAS, ROUNDS, MESSAGES = 2, 3, 2560


def run(report: Report) -> None:
    os.environ |= {"STORMPLAN_EXTRACTOR_THREADS": "1", "OMP_NUM_THREADS": "1"}
    texts = crisislex()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        nats = stack.enter_context(Server("nats", folder))
        replicas = [stack.enter_context(_replica(folder, nats.url)) for _ in range(REPLICAS)]
        flood = Flood(stack.enter_context(closing(JetStreamBus(nats.url, "desk"))), replicas)
        pool = stack.enter_context(ProcessPoolExecutor(REPLICAS, get_context("spawn")))

        def bare(texts: list[str]) -> float:
            start = time.perf_counter()
            list(pool.map(_extract, _batches(texts)))
            return time.perf_counter() - start

        seconds: dict[str, list[float]] = {"bare": [], "bus": []}
        cpu = dict.fromkeys(seconds, 0.0)
        for round in range(ROUNDS + 1):
            # The first round warms both sides.
            some = texts[round * MESSAGES :][: MESSAGES if round else 8 * BATCH]
            for name, side in {"bare": bare, "bus": flood.drain}.items():
                if name == "bus":
                    flood.fill(some)
                before, taken = _cpu_seconds(), side(some)
                if round:
                    seconds[name].append(taken)
                    cpu[name] += _cpu_seconds() - before
    for name, label in {"bare": "two bare processes", "bus": "two replicas on the bus"}.items():
        report.figure(label, MESSAGES / statistics.median(seconds[name]), "messages/s")
        report.figure(f"{label}, CPU", 1000 * cpu[name] / ROUNDS / MESSAGES, "ms/message")
    share = statistics.median(a / b for a, b in zip(seconds["bare"], seconds["bus"], strict=True))
    report.must("the replicas' share of the bare processes' work", share, at_least=0.85)


class Flood:
    """Stands in for the ingest service and the desk."""

    def __init__(self, bus: JetStreamBus, replicas: Sequence[psutil.Process]) -> None:
        self._bus, self._replicas = bus, replicas
        self._finished, self._sent = Semaphore(0), 0
        self._complete: set[str] = set()
        bus.consume(Consumption("triaged", pb.TriagedMessages, 64, 0), self._count)

    def fill(self, texts: list[str]) -> None:
        """The replicas are held meanwhile, so that they get no start."""
        now, first = datetime.now(UTC), self._sent
        self._sent += len(texts)
        messages = [
            pb.FeedMessage(key=f"{number:036x}", source="test", text=text, time=now, received=now)
            for number, text in enumerate(texts, first)
        ]
        for replica in self._replicas:
            replica.suspend()
        self._bus.publish(Outgoing("messages", one, one.key) for one in messages)

    def drain(self, texts: list[str]) -> float:
        start = time.perf_counter()
        for replica in self._replicas:
            replica.resume()
        if not all(self._finished.acquire(timeout=600) for _ in texts):
            raise TimeoutError("the replicas did not finish")
        return time.perf_counter() - start

    def _count(self, batch: Sequence[Delivery[pb.TriagedMessages]]) -> None:
        for one in (one for delivery in batch for one in delivery.message.messages):
            if one.complete and one.message.key not in self._complete:
                self._complete.add(one.message.key)
                self._finished.release()


@contextmanager
def _replica(folder: Path, nats: str) -> Iterator[psutil.Process]:
    flags = ("--data", str(folder), "--port", str(next(free_ports())))
    command = [sys.executable, "-m", "stormplan", "serve", "extractor", *flags]
    environment = os.environ | {"STORMPLAN_NATS_URL": nats}
    with psutil.Popen(command, env=environment, stderr=subprocess.PIPE) as process:
        try:
            if not any(b'"serving"' in line for line in process.stderr):
                raise RuntimeError("a replica did not start")
            yield process
        finally:
            process.send_signal(signal.SIGKILL)


def _batches(texts: list[str]) -> list[list[str]]:
    return [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]


@cache
def _models() -> tuple[Engine, Triager]:
    engine = Engine(threads=1, cache=0)
    return engine, Triager(engine)


def _extract(texts: list[str]) -> int:
    engine, triager = _models()
    triaged = zip(texts, triager.triage(texts), strict=True)
    return len(engine.triples([core(t).replace("#", "") for t, one in triaged if one.informative]))


def _cpu_seconds() -> float:
    """Of this process and all that it started, NATS included."""
    own = psutil.Process()
    return sum(sum(one.cpu_times()[:2]) for one in (own, *own.children(recursive=True)))
