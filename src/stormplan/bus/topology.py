"""The streams and durable consumers on JetStream, which follow from the services' manifests."""

import asyncio
import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nats.js.errors import APIError

from stormplan.bus.connection import Connection
from stormplan.bus.handling import DEAD

PREFIX = "stormplan.v1"
PARTITIONED = frozenset({"events", "telemetry"})
PARTITIONS = 8
LEASES, ATTEMPTS, PAYLOADS = STORES = ("leases", "attempts", "payloads")
"""The bus's own streams."""
NANOSECONDS = 10**9
_EXISTS = 10058


@dataclass(frozen=True, slots=True, kw_only=True)
class Tuning:
    replicas: int = 1
    capacity: int = 5_000_000
    """The messages that may wait on a subject; more are refused."""
    ack_wait: float = 5.0
    """Seconds after which a dead replica's messages go to another."""
    retry_delays: tuple[float, ...] = (1.0, 3.0, 9.0)
    publish_patience: float = 12.0
    """Seconds to keep trying a publish; a cluster may take 8 to elect a leader."""
    longest_batch: float = 900.0
    """Seconds after which a handler is taken to hang."""
    trim_every: float = 5.0
    keep_last: float = 600.0
    """Seconds for which a subject's last message stays, finished or not."""

    @property
    def lease(self) -> float:
        """Longer than `ack_wait`, so that a partition's heir gets its unfinished work first."""
        return self.ack_wait * 1.2


class Durable(NamedTuple):
    service: str
    subject: str
    partition: int | None

    @property
    def stream(self) -> str:
        return stream_name(self.subject)

    @property
    def name(self) -> str:
        return self.service if self.partition is None else f"{self.service}-{self.partition}"


def stream_name(subject: str) -> str:
    return f"stormplan-{subject}"


def durables(service: str, subject: str) -> list[Durable]:
    partitions = range(PARTITIONS) if subject in PARTITIONED else [None]
    return [Durable(service, subject, partition) for partition in partitions]


def address(subject: str, key: str) -> str:
    if subject in PARTITIONED:
        return f"{PREFIX}.{subject}.{zlib.crc32(key.encode()) % PARTITIONS}"
    return f"{PREFIX}.{subject}"


def internal(store: str) -> str:
    """The prefix of the subjects in one of the bus's own streams."""
    return f"stormplan.bus.{store}"


class Topology:
    def __init__(
        self, connection: Connection, consumers: Mapping[str, Sequence[str]], tuning: Tuning
    ) -> None:
        """`consumers` names, for each subject, the services that consume it."""
        self.connection = connection
        self.consumers = {subject: list(services) for subject, services in consumers.items()}
        self.tuning = tuning
        self.used: set[str] = set()
        """The subjects that this process has worked with."""
        self._made: dict[str, object] = {}
        """For each stream, the client that last found it in order."""
        self._making: dict[str, asyncio.Task[None]] = {}

    def doubt(self, *names: str) -> None:
        """Check these streams again on next use, as after a new connection."""
        for name in names:
            if name in self._made:
                self._made[name] = None

    def durables(self, subject: str) -> list[Durable]:
        services = self.consumers.get(subject, ())
        return [durable for service in services for durable in durables(service, subject)]

    async def ensure(self, name: str) -> None:
        """Make a store, or a subject's stream and the consumers of all services, started or not.

        A cluster checks a stream only once it has a leader for its own affairs. The stream may
        work long before that, so only the first check is waited for.
        """
        if self._made.get(name) is self.connection.client:
            return
        if not re.fullmatch(r"[a-z][a-z_]*", name):
            raise ValueError(f"{name!r} cannot be a subject")
        if name not in self._making or self._making[name].done():
            self._making[name] = asyncio.create_task(self._make(name))
        if self.tuning.replicas == 1 or name not in self._made:
            await asyncio.shield(self._making[name])

    async def state(self, name: str) -> dict[str, Any]:
        return dict((await self.connection.api(f"STREAM.INFO.{stream_name(name)}"))["state"])

    async def consumer_states(self, subject: str) -> dict[str, dict[str, Any]]:
        listed = await self.connection.api(f"CONSUMER.LIST.{stream_name(subject)}")
        if listed.get("missing"):
            raise TimeoutError(f"a consumer of {subject} has no leader")
        return {info["name"]: info for info in listed["consumers"] or ()}

    async def count(self, name: str, pattern: str) -> dict[str, int]:
        """Return the number of a stream's messages on each subject that matches."""
        info = await self.connection.api(
            f"STREAM.INFO.{stream_name(name)}", subjects_filter=pattern
        )
        return dict(info["state"].get("subjects", {}))

    async def lags(self) -> dict[tuple[str, str], int]:
        """Return, by subject and service, the messages that are not finished.

        It makes the stores too, since a cluster that has lost a node can make no stream.
        """
        subjects, lags = list(self.consumers), Counter[tuple[str, str]]()
        await asyncio.gather(*map(self.ensure, (*subjects, *STORES)))
        states = await asyncio.gather(*map(self.consumer_states, subjects))
        for subject, consumers in zip(subjects, states, strict=True):
            for name, info in consumers.items():
                lags[subject, name.partition("-")[0]] += (
                    info["num_pending"] + info["num_ack_pending"]
                )
        return dict(lags)

    async def _make(self, name: str) -> None:
        client = self.connection.client
        await self._add_stream(name, **self._stream(name))
        if name not in STORES:
            await self._add_consumers(name)
            self.used.add(name)
        self._made[name] = client

    def _stream(self, subject: str) -> dict[str, Any]:
        if subject in STORES:
            lease = {"max_age": int(self.tuning.lease * NANOSECONDS), "max_msgs_per_subject": 1}
            limits = {LEASES: lease, ATTEMPTS: {"max_age": 86_400 * NANOSECONDS}}
            return {"subjects": [f"{internal(subject)}.>"], **limits.get(subject, {})}
        if subject == DEAD:
            # A letter stays until an operator removes it, and a repeat replaces it.
            return {"subjects": [f"{PREFIX}.{DEAD}.>"], "max_msgs_per_subject": 1}
        return {
            "subjects": [f"{PREFIX}.{subject}" + ".*" * (subject in PARTITIONED)],
            "discard": "new",
            "max_msgs": self.tuning.capacity,
        }

    async def _add_stream(self, name: str, **config: object) -> None:
        stream = stream_name(name)
        try:
            await self.connection.api(
                f"STREAM.CREATE.{stream}", name=stream, num_replicas=self.tuning.replicas, **config
            )
        except APIError as error:
            # An operator's changes to a stream stand.
            if error.err_code != _EXISTS:
                raise

    async def _add_consumers(self, subject: str) -> None:
        """Only missing ones: making one again rewrites its file, which a crash would then lose."""
        stream = stream_name(subject)
        if self.tuning.replicas == 1:
            # After a power cut a consumer can be ahead of its stream, and would skip new messages.
            states = await self.consumer_states(subject)
            last = (await self.state(subject))["last_seq"]
            for name, state in states.items():
                if state["delivered"]["stream_seq"] > last:
                    await self.connection.api(f"CONSUMER.DELETE.{stream}.{name}")
        names = (await self.connection.api(f"CONSUMER.NAMES.{stream}"))["consumers"] or ()
        for durable in self.durables(subject):
            if durable.name not in names:
                await self._add_consumer(durable)

    async def _add_consumer(self, durable: Durable) -> None:
        config = {
            "durable_name": durable.name,
            "ack_policy": "explicit",
            "ack_wait": int(self.tuning.ack_wait * NANOSECONDS),
            # Messages that wait for a retry count as pending, and must not block the rest.
            "max_ack_pending": 100_000,
        }
        if durable.partition is not None:
            config["filter_subject"] = f"{PREFIX}.{durable.subject}.{durable.partition}"
        await self.connection.api(
            f"CONSUMER.DURABLE.CREATE.{durable.stream}.{durable.name}",
            stream_name=durable.stream,
            config=config,
        )
