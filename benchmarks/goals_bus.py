"""Events of 10,000 open cases through NATS and Redis, beside the bare bus on the same server."""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Semaphore
from typing import Any, Self, cast

import stormplan
from benchmarks.harness import Report
from benchmarks.servers import Server, Up, eventually
from stormplan.bus import Delivery, Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.errors import Unavailable
from stormplan.model.duty import Duty
from stormplan.model.goals import GoalAnswer, GoalModel
from stormplan.model.reading import Ladder, Reading
from stormplan.model.review import Order, Review
from stormplan.service import Consumption, Context, load
from stormplan.v1.event_pb2 import CaseEvent
from stormplan.v1.recognizer_pb2 import GoalUpdate

CASES, OPENING, ROUNDS = 10_000, 7, 5
"""The timed rounds come after `OPENING` events, so no two cases share an alignment."""
LEVELS, STEPS = ("IV", "III", "II", "I"), 12
Traces = Mapping[str, Sequence[str]]
_ids = itertools.count()


def messages(traces: Traces, model: str, places: Iterable[int], subject: str = "events") -> Any:
    return [
        Outgoing(
            subject,
            CaseEvent(case=case, sequence=at + 1, activity=trace[at], model=model, declared="II"),
            str(next(_ids)),
            case,
        )
        for at in places
        for case, trace in traces.items()
    ]


class Replicas:
    """A deployment of the desk and the recognizer, to which a second recognizer can be added."""

    def __init__(self, data: Path) -> None:
        self.up = Up(data, "--only", "desk,recognizer")
        consumers = {"events": ("desk", "recognizer")}
        self._bus = JetStreamBus(self.up.secret("nats-url"), "sender", consumers=consumers)
        self._added: list[subprocess.Popen[bytes]] = []

    def add(self) -> None:
        settings = {
            "STORMPLAN_DATA": str(self.up.data),
            "STORMPLAN_PEERS": f"desk=127.0.0.1:{self.up.ports['desk']}",
            **{
                f"STORMPLAN_{name.upper().replace('-', '_')}": self.up.secret(name)
                for name in ("nats-url", "redis-url", "service-token")
            },
        }
        log = self.up.data / "logs/replica.log"
        command = [sys.executable, "-m", "stormplan", "serve", "recognizer", "--port", "0"]
        with log.open("wb") as file:
            self._added.append(subprocess.Popen(command, env=os.environ | settings, stderr=file))
        eventually(lambda: b"serving" in log.read_bytes())
        # The first replica gives up half of its partitions within a second or two.
        time.sleep(2.5)

    def kill_added(self) -> None:
        while self._added:
            (process := self._added.pop()).kill()
            process.wait()

    def send(self, traces: Traces, model: str, places: Iterable[int]) -> None:
        self._bus.publish(messages(traces, model, places))

    def wait_for(self, traces: Traces, events: int) -> dict[str, GoalAnswer]:
        """Return the desk's answers, once each case's counts all its events."""

        def complete() -> dict[str, GoalAnswer]:
            self.drain()
            answers = {answer.case: answer for answer in self.up.client.desk.goals()}
            done = all(case in answers and answers[case].events == events for case in traces)
            return answers if done else {}

        return eventually(complete, 300)

    def drain(self) -> None:
        def drained() -> bool:
            with suppress(Unavailable):
                return not any(self._bus.lags().values())
            return False

        eventually(drained, 300)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill_added()
        self._bus.close()
        self.up.stop()


def level_model(steps: int) -> GoalModel:
    """One district's model, with this many new duties at each level, a third of them linked."""
    duties = [
        Duty(
            id=f"{level}-{n}",
            level=level,
            phase="level",
            actor="District",
            action="inspect",
            object=f"site {level}{n}",
            quote=f"The District shall inspect site {level}{n}.",
            every="PT6H" if n % 6 == 5 else None,
        )
        for level in LEVELS
        for n in range(steps)
    ]
    orders = [
        Order(before=a.id, after=b.id) for a, b in zip(duties[::3], duties[1::3], strict=True)
    ]
    reading = Reading(ladders=(Ladder(hazard=None, levels=LEVELS),), duties=tuple(duties))
    with stormplan.connect() as sp:
        return sp.recognizer.learn_levels(Review(reading=reading, orders=tuple(orders)), "District")


def random_traces(model: GoalModel, cases: int, length: int) -> dict[str, list[str]]:
    rng, steps = random.Random(0), sorted(model.titles)
    return {f"case-{n}": rng.choices(steps, k=length) for n in range(cases)}


def run(report: Report) -> None:
    model = level_model(STEPS)
    _recognizer_alone(report, model)
    _deployment(report, model)


def _recognizer_alone(report: Report, model: GoalModel) -> None:
    """The sender, the recognizer and its answers' reader share a process, as the bare ends do."""
    traces = random_traces(model, CASES, OPENING + ROUNDS)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("nats", Path(folder)) as nats,
        Server("redis", Path(folder)) as redis,
        stormplan.connect(data=Path(folder, "record")) as sp,
    ):
        sp.recognizer.deploy("district", model)
        subjects = dict.fromkeys(("events", "telemetry", "goals"), ("recognizer",))
        bus = JetStreamBus(nats.url, "recognizer", consumers=subjects)
        context = Context("recognizer", sp, bus, Path(folder), redis.url)
        loaded = load(context)
        loaded.service.warm()
        consumption, handle = loaded.consumers["events"]
        cpu: dict[str, float] = defaultdict(float)
        arrived = Semaphore(0)

        def count_events(batch: Sequence[Delivery[CaseEvent]]) -> None:
            arrived.release(len(batch))

        def count_answers(batch: Sequence[Delivery[GoalUpdate]]) -> None:
            arrived.release(sum(len(delivery.message.answers) for delivery in batch))

        def rate(subject: str, at: int) -> float:
            outgoing, start = messages(traces, "district", [at], subject), time.perf_counter()
            cpu[subject] -= time.process_time()
            bus.publish(outgoing)
            for _ in outgoing:
                arrived.acquire()
            cpu[subject] += time.process_time()
            return CASES / (time.perf_counter() - start)

        def give(batch: Sequence[Outgoing]) -> None:
            for start in range(0, len(batch), 1000):
                handle(
                    [
                        Delivery(cast(Any, one.message), one.id)
                        for one in batch[start : start + 1000]
                    ]
                )

        give(sorted(messages(traces, "district", range(OPENING)), key=lambda one: one.key))
        bus.consume(consumption, handle)
        bus.consume(Consumption("telemetry", CaseEvent, consumption.batch, 0), count_events)
        bus.consume(Consumption("goals", GoalUpdate, 32, 0), count_answers)
        pairs = [
            (rate("telemetry", at), rate("events", at)) for at in range(OPENING, OPENING + ROUNDS)
        ]
        bare, ours = (statistics.median(rates) for rates in zip(*pairs, strict=True))
        report.figure("the bare bus", bare, "events/s")
        report.figure("through the recognizer and Redis, each answered", ours, "events/s")
        report.figure("share by this process's CPU time", cpu["telemetry"] / cpu["events"])
        report.must("share of the bare bus's rate", ours / bare, at_least=0.3)
        report.aim("share of the bare bus's rate", ours / bare, at_least=0.6)

        store: Any = context.redis
        used = store.info("memory")["used_memory"] / CASES
        report.must("all of Redis's memory, for each open case", used, "bytes", at_most=4096)
        for name, one in (("district", model), ("large", level_model(3 * STEPS))):
            sp.recognizer.deploy(name, one)
            give(messages({name: random_traces(one, 1, 500)["case-0"]}, name, range(500)))
            (key,) = store.keys(f"*:case:{name}")
            title = f"a case of 500 events on a model of {len(one.titles)} steps"
            report.must(title, store.strlen(key), "bytes", at_most=4096)
        bus.close()


def _deployment(report: Report, model: GoalModel) -> None:
    """Here the desk also records every event and answer."""
    traces = random_traces(model, CASES, 4)
    with tempfile.TemporaryDirectory() as folder, Replicas(Path(folder)) as replicas:
        client = replicas.up.client
        client.recognizer.deploy("district", model)
        replicas.send(traces, "district", [0])
        replicas.drain()
        start = time.perf_counter()
        replicas.send(traces, "district", [1])
        replicas.drain()
        report.figure(
            "a deployment, with the desk", CASES / (time.perf_counter() - start), "events/s"
        )
        replicas.add()
        replicas.send(traces, "district", [2, 3])
        replicas.kill_added()
        answers = replicas.wait_for(traces, 4)
    with stormplan.connect() as sp:
        cleans = {case: sp.recognizer.recognize(model, t, "II") for case, t in traces.items()}
    changed = sum(
        (answers[case].probabilities, answers[case].missing) != (clean.probabilities, clean.missing)
        for case, clean in cleans.items()
    )
    report.must("final answers changed by killing a replica midway", changed, at_most=0)
