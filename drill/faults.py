"""The faults, and striking each while its victim has work in hand."""

import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from random import Random
from threading import Event
from typing import Literal, NamedTuple

from redis import Redis

from drill import isolation
from drill.caller import PATIENCE, Caller, Stuck
from drill.cluster import NODES, SERVERS, SPARES
from drill.sites import Site
from stormplan import catalog
from stormplan.bus.connection import Connection
from stormplan.bus.topology import PARTITIONED, PREFIX

Kind = Literal["kill", "pause", "hang", "lose", "vanish", "flush", "restart", "fill", "cut"]
NEED_ROOT = ("vanish", "fill", "cut")
ALL_NODES = "all of NATS"

_FLOOD = ("messages", "informative", "triaged")
_CUES = (
    *(*_FLOOD, "documents", "triples", "reviews", "domains", "plans", "events", "goals"),
    *("tracks", "alerts", "reports", "telemetry", "advice"),
)
"""The subjects that every wave uses."""
_HOLDS = (1.0, 2.0, 4.0, 7.0)
"""Seconds; the last outlasts the bus's wait for an acknowledgement, and a partition's lease."""


@dataclass(frozen=True, slots=True)
class Fault:
    kind: Kind
    victim: str
    cue: str = ""
    """It strikes `delay` seconds after a message is published on this subject."""
    delay: float = 0.0
    hold: float = 0.0

    def __str__(self) -> str:
        held = f" for {self.hold:g} s" * bool(self.hold)
        return f"{self.kind} {self.victim}{held}, on {self.cue}"


class Struck(NamedTuple):
    at: datetime
    recovered: float
    """A Unix time. Where the drill mends nothing, it is the moment of the strike."""


def on_cluster() -> list[Fault]:
    services = list(catalog.manifests())
    return [
        *(Fault("kill", name) for name in (*services, *SPARES, *SERVERS, ALL_NODES)),
        *(Fault("pause", name) for name in (*services, "redis", NODES[0])),
        *(Fault("cut", name) for name in (*services, "redis", "postgres", NODES[2])),
        *(Fault("lose", node) for node in NODES),
        Fault("vanish", NODES[1]),
        *[Fault("flush", "redis"), Fault("restart", "postgres")] * 3,
        *(Fault("fill", name) for name in ("postgres", "nats-2", "ingest")),
    ]


def on_host() -> list[Fault]:
    return [
        *(Fault("kill", name) for name in (*catalog.manifests(), "nats", "redis")),
        Fault("pause", "nats"),
        Fault("hang", "desk"),
        *[Fault("fill", "host")] * 2,
    ]


def seeded(faults: list[Fault], seed: int) -> list[Fault]:
    """Give the faults an order, cues and lengths."""
    random, manifests, timed = Random(seed), catalog.manifests(), []
    for fault in random.sample(faults, len(faults)):
        service = manifests.get(fault.victim.partition("-")[0])
        own = [subject for subject in _CUES if service and subject in service.consumes]
        cues = {"ingest": ["messages"], "redis": ["events"]}.get(fault.victim, own or _CUES)
        hold = random.choice(_HOLDS) if fault.kind in ("pause", "cut", "fill") else 0.0
        cue = random.choice(_FLOOD if fault.kind == "fill" else cues)
        delay = random.uniform(0, 0.1 if cue in _FLOOD[1:] else 0.01)
        timed.append(replace(fault, cue=cue, delay=delay, hold=hold))
    return timed


@contextmanager
def striking(site: Site, fault: Fault) -> Iterator[Future[Struck]]:
    """Strike on the cue. A lost node comes back only on leaving, so work must go on without it."""
    cued, over = Event(), Event()

    def strike() -> Struck:
        if not cued.wait(PATIENCE) or over.is_set():
            raise Stuck(f"nothing was published on {fault.cue}")
        time.sleep(fault.delay)
        at = datetime.now(UTC)
        with ExitStack() as held:
            (scene if fault.kind in ("lose", "vanish") else held).enter_context(_harm(site, fault))
            over.wait(fault.hold)
        return Struck(at, time.time())

    with ExitStack() as scene, closing(Connection(site.nats_url, "drill")) as bus:
        Caller().until("NATS", lambda: bus.connected)
        bus.run(_listen(bus, fault.cue, cued.set))
        with ThreadPoolExecutor(1) as pool:
            try:
                yield pool.submit(strike)
            finally:
                over.set()
                cued.set()


async def _listen(bus: Connection, subject: str, heard: Callable[[], None]) -> None:
    async def hear(message: object) -> None:
        heard()

    address = f"{PREFIX}.{subject}" + ".*" * (subject in PARTITIONED)
    await bus.client.subscribe(address, cb=hear, max_msgs=1)
    await bus.client.flush()


@contextmanager
def _harm(site: Site, fault: Fault) -> Iterator[None]:
    victim = fault.victim
    with ExitStack() as mending:
        match fault.kind:
            case "kill":
                for name in NODES if victim == ALL_NODES else [victim]:
                    site.signal(name, signal.SIGKILL)
            case "restart":
                # An immediate shutdown, which cuts transactions off.
                site.signal(victim, signal.SIGQUIT)
            case "pause":
                site.signal(victim, signal.SIGSTOP)
                mending.callback(site.signal, victim, signal.SIGCONT)
            case "hang":
                hung = site.pid(victim)
                site.signal(victim, signal.SIGSTOP)
                Caller().until(f"a new {victim}", lambda: site.pid(victim) != hung)
            case "lose":
                site.lost.add(victim)
                mending.callback(site.lost.remove, victim)
                site.signal(victim, signal.SIGKILL)
            case "cut" | "vanish":
                mending.enter_context(site.network.cut(victim))
            case "flush":
                with Redis.from_url(site.redis_url) as redis:
                    redis.flushall()
            case "fill":
                if victim in NODES:
                    # NATS turns JetStream off on a full disk, until its supervisor restarts it.
                    mending.callback(site.signal, victim, signal.SIGKILL)
                mending.enter_context(isolation.filled(site.disks[victim]))
        yield
