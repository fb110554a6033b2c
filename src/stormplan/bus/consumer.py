"""A service's work on one subject: pull, handle, publish the outputs, acknowledge."""

import asyncio
import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind

from stormplan import telemetry, trace
from stormplan.bus.connection import TROUBLE
from stormplan.bus.envelope import CHUNKS, ONLY_FOR, Payloads, seal, unseal
from stormplan.bus.handling import DEAD, Failure, Outcome, Received, handle
from stormplan.bus.publisher import Publisher
from stormplan.bus.puller import Puller
from stormplan.bus.topology import ATTEMPTS, Durable, Topology, internal
from stormplan.errors import StormplanError, Unavailable
from stormplan.priority import Priority
from stormplan.service import Consume, Consumption

log = logging.getLogger(__name__)

TRUSTED_DELIVERIES = 2
"""After these, a message runs alone and its attempts are recorded, so that only it is blamed."""
MAX_CRASHES = 3
_MAX_PAUSE = 2.0


@dataclass
class Worker:
    """What the lanes of one subject share."""

    consumption: Consumption
    consume: Consume
    thread: ThreadPoolExecutor
    priority: Priority
    topology: Topology
    payloads: Payloads
    publisher: Publisher
    began: float | None = None
    """When the batch in hand was begun."""

    def run(self, batch: Sequence[Received]) -> Outcome:
        subject = self.consumption.subject
        linger = 0.05 if len(batch) == self.consumption.batch else 0.0
        with (
            self.priority.turn(self.consumption.bulk, linger),
            telemetry.span(f"process {subject}", batch[0].trace, SpanKind.CONSUMER),
            telemetry.BATCH_SECONDS.labels(subject).time(),
        ):
            # The span belongs to the first message's trace; the others keep their own.
            first = batch[0]._replace(trace=trace.current.get())
            self.began = time.monotonic()
            try:
                return handle(self.consumption, self.consume, [first, *batch[1:]])
            finally:
                self.began = None


class Lane:
    """Works through one durable consumer, a batch at a time."""

    def __init__(self, worker: Worker, durable: Durable) -> None:
        self._worker = worker
        self._durable = durable
        self._topology = worker.topology
        self._puller = Puller(worker.topology, durable)
        self._stopping = asyncio.Event()
        self.task = asyncio.create_task(self._run())

    def stop(self) -> None:
        """End after the batch in hand."""
        self._stopping.set()
        self._puller.interrupt()

    async def _run(self) -> None:
        while not self._stopping.is_set():
            messages: list[Msg] = []
            try:
                messages = await self._puller.pull(self._worker.consumption.batch)
                await self._work(messages)
            except Exception as error:
                if not isinstance(error, TROUBLE):
                    log.exception("the work on %s failed", self._durable.subject)
                self._puller.abandon(messages)
                self._topology.doubt(self._durable.subject)
                await self._pause(0.25)
        await self._puller.close()

    async def _work(self, messages: list[Msg]) -> None:
        service = self._durable.service
        others, trusted, suspects = [], [], []
        for message in messages:
            if (message.headers or {}).get(ONLY_FOR, service) != service:
                others.append(message)
            elif _deliveries(message) > TRUSTED_DELIVERIES:
                suspects.append(message)
            else:
                trusted.append(message)
        await self._puller.ack(others)
        for message in suspects:
            await self._settle([message], await self._record_attempt(message))
        if trusted:
            await self._settle(trusted, 0)

    async def _settle(self, messages: list[Msg], lone_attempts: int) -> None:
        """Handle messages and answer for each. An outage is waited out, and counts for nothing."""
        pause = 0.1
        while messages:
            try:
                messages = await self._attempt(messages, lone_attempts)
            except (Unavailable, *TROUBLE) as error:
                log.warning("the work on %s must wait: %s", self._durable.subject, error)
            if messages and await self._pause(pause):
                for message in messages:
                    await self._puller.nak(message, 0)
                return
            pause = min(2 * pause, _MAX_PAUSE)

    async def _attempt(self, messages: list[Msg], lone_attempts: int) -> list[Msg]:
        """Return the messages that an outage held up."""
        service, subject, _ = self._durable
        delays = self._topology.tuning.retry_delays
        opened, outcome = await self._handle(messages, lone_attempts)
        envelopes = [seal(output) for output in outcome.outputs]
        failed = {failure.received.id: failure for failure in outcome.failures}
        done, held, retried, dead = [], [], [], []
        for message, received in zip(messages, opened, strict=True):
            if (failure := failed.get(received.id)) is None:
                done.append(message)
                continue
            attempts = TRUSTED_DELIVERIES + lone_attempts if lone_attempts else _deliveries(message)
            if failure.outage:
                held.append(message)
                outage = failure.error
            elif attempts <= len(delays) and not failure.final:
                retried.append((message, delays[attempts - 1]))
            else:
                dead.append(message)
                log.error("the message %s on %s is dead: %s", received.id, subject, failure.reason)
                if subject != DEAD:
                    envelopes.append(seal(failure.letter(service, subject, attempts)))
        await self._worker.publisher.publish(envelopes)
        await self._puller.ack(done + dead)
        for message, delay in retried:
            await self._puller.nak(message, delay)
        for name, group in (("done", done), ("retried", retried), ("dead", dead)):
            telemetry.HANDLED.labels(subject, name).inc(len(group))
        if held:
            log.warning("the work on %s must wait: %s", subject, outage)
        return held

    async def _handle(
        self, messages: list[Msg], lone_attempts: int
    ) -> tuple[list[Received], Outcome]:
        opened, batch, failures = [], [], []
        for message in messages:
            headers = message.headers or {}
            received = unseal(message.data, headers, _place(message))
            try:
                if CHUNKS in headers:
                    data = await self._worker.payloads.fetch(headers[CHUNKS])
                    received = received._replace(payload=data)
                if lone_attempts > max(MAX_CRASHES, len(self._topology.tuning.retry_delays)):
                    raise StormplanError(
                        f"the {self._durable.service} service dies on this message"
                    )
                batch.append(received)
            except StormplanError as error:
                failures.append(Failure(received, error))
            opened.append(received)
        outcome = Outcome()
        if batch:
            loop = asyncio.get_running_loop()
            outcome = await loop.run_in_executor(self._worker.thread, self._worker.run, batch)
        outcome.failures += failures
        return opened, outcome

    async def _record_attempt(self, message: Msg) -> int:
        """Count on the server, so that an attempt which kills the process counts too."""
        await self._topology.ensure(ATTEMPTS)
        mark = f"{internal(ATTEMPTS)}.{self._durable.stream}.{self._durable.name}.{_place(message)}"
        await self._topology.connection.request(mark)
        return (await self._topology.count(ATTEMPTS, mark))[mark]

    async def _pause(self, seconds: float) -> bool:
        """Return whether the lane is to stop."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stopping.wait()
        return self._stopping.is_set()


# A reply is $JS.ACK.<stream>.<consumer>.<deliveries>.<sequence>.<consumer's>.<time>.<pending>,
# or that with a domain and an account before the stream. `Msg.metadata` reads it slowly.
def _reply(message: Msg) -> list[str]:
    parts = message.reply.split(".")
    return parts[4:] if len(parts) == 9 else parts[6:]


def _deliveries(message: Msg) -> int:
    return int(_reply(message)[0])


def _place(message: Msg) -> str:
    _, sequence, _, time, *_ = _reply(message)
    return f"{sequence}-{time}"
