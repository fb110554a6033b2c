"""Messages from `ingest replay` to the desk's record, in a real deployment.

Set STORMPLAN_BURST to change the burst's 100,000 messages. Set STORMPLAN_DRAIN=1 to kill the
extractor, the desk and NATS during it, and wait until all of it is processed, which takes minutes.
"""

import gzip
import json
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.harness import ROOT, STORMPLAN, Cost, Report, command, shared
from benchmarks.servers import Up, eventually
from stormplan.errors import Unavailable
from stormplan.model.desk.incidents import Amendment
from stormplan.model.desk.messages import ClusterFilter, StoredMessage
from stormplan.model.messages import Post
from stormplan.model.reposts import core
from stormplan.model.situation import Declaration

RATE = 150
DISTINCT = 3000
STEADY_SECONDS = 10
PARTS = "compiler,desk,extractor,ingest,planner"
PLAN = ROOT / "examples/haibin.md"


def run(report: Report) -> None:
    texts = crisislex()
    with tempfile.TemporaryDirectory() as folder, Up(Path(folder), "--only", PARTS) as up:
        os.environ["STORMPLAN_TOKEN"] = up.token
        officer = Officer(up)
        idle = {name: _median(act) for name, act in officer.acts.items()}
        _throughput(report, up, texts[:DISTINCT])
        _delay(report, up, texts[DISTINCT:])
        _burst(report, up, texts, officer, idle)


def crisislex() -> list[str]:
    """Return texts that differ even without their credits and links, the events mixed."""
    with gzip.open(shared() / "data/feeds/messages/crisislex_t26.jsonl.gz") as file:
        texts = list({core(text): text for text in (json.loads(r)["text"] for r in file)}.values())
    return [text for start in range(7) for text in texts[start::7]]


def _replay(up: Up, source: str, texts: Iterator[str]) -> Cost:
    path = up.data / f"{source}.jsonl"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts))
    return command(STORMPLAN, "ingest", "replay", path, "--source", source, "--server", up.server)


def _counts(up: Up) -> dict[str, int]:
    """Wait for a status in which every service has given its counts."""
    for _ in range(600):
        with suppress(Unavailable):
            if (status := up.client.gateway.status()).healthy:
                return {name.removeprefix("messages."): n for name, n in status.counts.items()}
        time.sleep(0.5)
    raise TimeoutError("the deployment is not healthy")


def _until(up: Up, name: str, least: int) -> dict[str, int]:
    """Ask seldom, since a status takes the time of a few messages."""
    give_up = time.monotonic() + 3600
    while (counts := _counts(up)).get(name, -1) < least:
        if time.monotonic() > give_up:
            raise TimeoutError(f"{name} did not reach {least}: {counts}")
        time.sleep(0.5)
    return counts


def _stored(up: Up, after: int) -> list[StoredMessage]:
    found: list[StoredMessage] = []
    while page := up.client.desk.messages(after=found[-1].number if found else after):
        found += page
    return found


def _throughput(report: Report, up: Up, texts: list[str]) -> None:
    start = datetime.now(UTC)
    _replay(up, "distinct", iter(texts))
    _until(up, "processed", len(texts))
    stored = _stored(up, 0)
    triaged = max(message.stored for message in stored)
    done = max(message.completed or start for message in stored)
    rate = len(texts) / (done - start).total_seconds()
    report.must("distinct messages with triples, start-up included", rate, "/s", at_least=RATE)
    report.aim("the same", rate, "/s", at_least=400)
    report.figure("triage alone", len(texts) / (triaged - start).total_seconds(), "/s")
    informative = [message for message in stored if message.triage.informative]
    report.figure("informative share", len(informative) / len(stored))
    early = sum((message.completed or done) < triaged for message in informative)
    report.must("informative ones given triples before all were triaged", early, at_most=64)


def _delay(report: Report, up: Up, texts: list[str]) -> None:
    """Send each message alone and on time, whatever became of the one before."""
    before, sent, start = _counts(up)["accepted"], int(RATE / 2 * STEADY_SECONDS), time.time()
    with ThreadPoolExecutor(8) as senders:
        for number, text in enumerate(texts[:sent]):
            due = start + number / (RATE / 2)
            time.sleep(max(0.0, due - time.time()))
            post = Post(id=str(number), text=text, time=datetime.fromtimestamp(due, UTC))
            senders.submit(up.client.ingest.submit, [post], "steady")
    _until(up, "processed", before + sent)
    delays = [((m.completed or m.stored) - m.time).total_seconds() for m in _stored(up, before)]
    report.figure(f"median delay at {RATE / 2:g} a second", statistics.median(delays), "s")
    report.must(
        "99th percentile of the delay", statistics.quantiles(delays, n=100)[-1], "s", at_most=2
    )


def _burst(
    report: Report, up: Up, texts: list[str], officer: "Officer", idle: dict[str, float]
) -> None:
    size, before = int(os.environ.get("STORMPLAN_BURST", 100_000)), _counts(up)["accepted"]
    # The number makes each distinct, so that none is spared its encoding.
    burst = (f"{text} {n}" for n, text in enumerate(islice(cycle(texts), size)))
    with ThreadPoolExecutor(1) as beside:
        replay = beside.submit(_replay, up, "burst", burst)
        _until(up, "accepted", before + size // 10)
        early = _memory(up)
        for name, act in officer.acts.items():
            ratio = _median(act) / idle[name]
            report.figure(f"{name}, idle", idle[name], "s")
            report.must(f"{name} while the burst comes in, against idle", ratio, "x", at_most=3)
        cost = replay.result()
    report.figure(f"a burst of {size:,} is accepted at", size / cost.seconds, "/s")
    report.figure("peak memory of the replay", cost.peak_mb, "MB")
    for name, act in officer.acts.items():
        report.must(
            f"{name} while it is triaged, against idle", _median(act) / idle[name], "x", at_most=3
        )
    for name, now in _memory(up).items():
        # NATS holds two minutes of message ids, and the blocks that it is reading.
        most = 128 if name == "nats" else 64
        report.must(
            f"growth of {name} after the first tenth", now - early[name], "MB", at_most=most
        )
    report.must("not accepted", before + size - _counts(up)["accepted"], at_least=0, at_most=0)
    if os.environ.get("STORMPLAN_DRAIN"):
        _drain(report, up, before + size)


def _drain(report: Report, up: Up, total: int) -> None:
    start = _counts(up)["triaged"]
    for part, name in enumerate(("extractor", "desk", "nats"), 1):
        _until(up, "triaged", start + (total - start) * part // 5)
        up.kill(name)
    _until(up, "processed", total)
    ours = ("waiting.desk", "waiting.extractor")
    eventually(lambda: not any(n for name, n in _counts(up).items() if name.startswith(ours)))
    counts = _counts(up)
    wrong = sum(abs(counts[name] - total) for name in ("accepted", "triaged", "processed"))
    report.must("lost, doubled or dead after three kills", wrong + counts["dead"], at_most=0)
    for name, now in _memory(up).items():
        report.figure(f"memory of {name} at the end", now, "MB")
    for name, chosen in {"page": ClusterFilter(), "search": ClusterFilter(text="bridge")}.items():
        seconds = _median(partial(up.client.desk.clusters, chosen))
        report.must(f"the queue's first {name}", seconds, "s", at_most=1)


class Officer:
    """Uploads a plan that the extractor has not seen, and has an incident replanned."""

    def __init__(self, up: Up) -> None:
        self._desk, self._numbers = up.client.desk, count(1)
        self._document = self._upload()
        self._desk.approve(self._document, version=1)
        self._incident = self._desk.open_incident(self._document, "storm").id
        self._amend(Amendment(declaration=Declaration(level="II")))
        self.acts: dict[str, Callable[[], object]] = {
            "an upload": self._upload,
            "a replan": lambda: self._amend(Amendment(out=(f"road {next(self._numbers)}",))),
        }

    def _upload(self) -> str:
        text = PLAN.read_text(encoding="utf-8").replace("。", f"（{next(self._numbers)}）。")
        document = self._desk.upload(text.encode(), PLAN.name).id
        self._wait(document)
        return document

    def _amend(self, amendment: Amendment) -> None:
        seen = self._desk.incident(self._incident).revision
        self._desk.amend(self._incident, amendment, seen=seen)
        self._wait(self._document)

    def _wait(self, document: str) -> None:
        if failed := self._desk.wait(document=document):
            raise RuntimeError(failed[0].reason)


def _median(act: Callable[[], object], runs: int = 5) -> float:
    return statistics.median(timeit.repeat(act, number=1, repeat=runs))


def _memory(up: Up) -> dict[str, float]:
    def resident(pid: int) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024

    return {name: resident(up.pids[name]) for name in ("ingest", "nats", "extractor", "desk")}
