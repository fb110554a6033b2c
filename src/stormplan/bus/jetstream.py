"""The bus of a deployment: NATS JetStream."""

import asyncio
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from stormplan import catalog, trace
from stormplan.bus import Outgoing
from stormplan.bus.backlog import unfinished
from stormplan.bus.connection import Connection
from stormplan.bus.consumer import Lane, Worker
from stormplan.bus.dead import DeadLetters
from stormplan.bus.envelope import SWEEP_MARGIN, Payloads, seal
from stormplan.bus.handling import DEAD
from stormplan.bus.partitions import Partitions
from stormplan.bus.publisher import Publisher
from stormplan.bus.topology import PARTITIONED, Topology, Tuning, durables
from stormplan.bus.trimming import keep_trimming
from stormplan.priority import Priority
from stormplan.service import Consume, Consumption

_AT_ONCE = 4096


class JetStreamBus:
    def __init__(
        self,
        urls: str,
        service: str,
        *,
        consumers: Mapping[str, Sequence[str]] | None = None,
        tuning: Tuning | None = None,
        priority: Priority | None = None,
    ) -> None:
        """`consumers` names the services that consume each subject, by default those installed."""
        self._service = service
        self._priority = priority or Priority()
        self.connection = Connection(urls, f"stormplan-{service}")
        consumers = catalog.consumers() if consumers is None else consumers
        self._topology = Topology(self.connection, consumers, tuning or Tuning())
        self._payloads = Payloads(self._topology)
        self._publisher = Publisher(self._topology, self._payloads)
        self._workers: list[Worker] = []
        self._lanes: list[Lane | Partitions] = []
        self.dead = DeadLetters(self._topology, self._payloads, self._publisher)
        self.connection.start(keep_trimming(self._topology, service))

    def publish(self, messages: Iterable[Outgoing]) -> None:
        current, rest = trace.current.get(), iter(messages)
        while envelopes := [seal(message, current) for message in islice(rest, _AT_ONCE)]:
            self.connection.run(self._publisher.publish(envelopes))

    def consume(self, consumption: Consumption, consume: Consume) -> None:
        """Begin to work on a subject, sharing it with the service's other replicas."""
        subject = consumption.subject
        parts = (self._priority, self._topology, self._payloads, self._publisher)
        self._workers.append(Worker(consumption, consume, ThreadPoolExecutor(1, subject), *parts))
        lane = partial(Lane, self._workers[-1])
        mine = durables(self._service, subject)

        async def start() -> Lane | Partitions:
            if self._service not in (known := self._topology.consumers.setdefault(subject, [])):
                known.append(self._service)
                self._topology.doubt(subject)
            return Partitions(self._topology, mine, lane) if subject in PARTITIONED else lane(*mine)

        self._lanes.append(self.connection.run(start()))

    def stuck(self) -> list[str]:
        """Return the subjects whose handler has not come back from a batch.

        The least urgent work is left out, since it may wait for as long as a flood lasts.
        """
        late = time.monotonic() - self._topology.tuning.longest_batch
        urgent = (worker for worker in self._workers if worker.consumption.bulk < 2)
        return [one.consumption.subject for one in urgent if (one.began or late) < late]

    def unfinished(self, subject: str) -> Iterable[Outgoing]:
        return unfinished(self._topology, self._payloads, subject)

    def lags(self) -> dict[tuple[str, str], int]:
        """Return, by subject and service, the unfinished messages; this makes missing streams."""
        return self.connection.run(self._topology.lags())

    def sweep(self, margin: float = SWEEP_MARGIN) -> None:
        """Delete the large payloads of finished messages."""
        for subject in {DEAD, *self._topology.consumers}:
            self.connection.run(self._payloads.sweep(subject, margin))

    def stop_consuming(self, grace: float) -> None:
        """Finish the batches in hand; one that outlasts `grace` goes to another replica."""

        async def stop() -> None:
            for lane in self._lanes:
                lane.stop()
            await asyncio.wait([lane.task for lane in self._lanes], timeout=grace)

        if self._lanes:
            self.connection.run(stop())
            self._lanes.clear()

    def close(self, grace: float = 5.0) -> None:
        self.stop_consuming(grace)
        self.connection.close()
        for worker in self._workers:
            worker.thread.shutdown(wait=False, cancel_futures=True)
