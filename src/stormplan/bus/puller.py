"""Pulling batches from a durable consumer, and keeping them ours until they are answered."""

import asyncio
import json
from contextlib import suppress

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from stormplan.bus.connection import TROUBLE
from stormplan.bus.topology import NANOSECONDS, Durable, Topology

_IDLE_SECONDS = 2
_TIMEOUT = 1.0
# NATS drops a connection that has 64 MB waiting, and a process has many partitions.
_MAX_BYTES = 2 << 20
_EXPECTED_ENDS = ("404", "408", "409")


class Puller:
    """Unlike nats-py's `fetch`, it returns a batch as soon as there is anything in it."""

    def __init__(self, topology: Topology, durable: Durable) -> None:
        self._topology = topology
        self._durable = durable
        self._client: Client | None = None
        self._subscription: Subscription | None = None
        self._inbox = ""
        self._number = 0
        self._wanted = 0
        self._status = ""
        self._interrupted = False
        self._filled = asyncio.Event()
        self._arrived: list[Msg] = []
        self._held: set[str] = set()
        self._keeper = asyncio.create_task(self._keep())

    async def pull(self, count: int) -> list[Msg]:
        """Return up to `count` messages, or none after a short wait."""
        await self._topology.ensure(self._durable.subject)
        if not self._arrived and count > 1:
            await self._ask(count, no_wait=True)
        if not self._arrived:
            await self._ask(1, expires=_IDLE_SECONDS * NANOSECONDS)
            if 0 < len(self._arrived) < count:
                await self._ask(count - len(self._arrived), no_wait=True)
        batch, self._arrived = self._arrived[:count], self._arrived[count:]
        return batch

    async def ack(self, messages: list[Msg]) -> None:
        self.abandon(messages)
        publish = self._topology.connection.client.publish
        for message in messages:
            await publish(message.reply)

    async def nak(self, message: Msg, delay: float) -> None:
        self.abandon([message])
        body = json.dumps({"delay": int(delay * NANOSECONDS)}) if delay else ""
        await self._topology.connection.client.publish(
            message.reply, f"-NAK {body}".strip().encode()
        )

    def abandon(self, messages: list[Msg]) -> None:
        """Stop keeping messages, so that JetStream sends any unanswered one again."""
        self._held.difference_update(message.reply for message in messages)

    def interrupt(self) -> None:
        """Make this pull, and any later one, return at once."""
        self._interrupted = True
        self._filled.set()

    async def close(self) -> None:
        """Hand back what has come or is on its way, so that it keeps its place in the order."""
        self._keeper.cancel()
        with suppress(*TROUBLE):
            if self._subscription:
                async with self._topology.connection.within(_TIMEOUT):
                    await self._subscription.drain()  # type: ignore[no-untyped-call]
            for message in self._arrived:
                await self.nak(message, 0)

    async def _ask(self, count: int, expires: int = 0, no_wait: bool = False) -> None:
        client = self._topology.connection.require()
        if client is not self._client:
            self._inbox = client.new_inbox()
            self._subscription = await client.subscribe(f"{self._inbox}.*", cb=self._on_message)
            self._client = client
        if self._interrupted:
            return
        self._number += 1
        self._wanted, self._status = len(self._arrived) + count, ""
        self._filled.clear()
        request = {"batch": count, "expires": expires, "no_wait": no_wait, "max_bytes": _MAX_BYTES}
        await client.publish(
            f"$JS.API.CONSUMER.MSG.NEXT.{self._durable.stream}.{self._durable.name}",
            json.dumps(request).encode(),
            f"{self._inbox}.{self._number}",
        )
        with suppress(TimeoutError):
            async with self._topology.connection.within(expires / NANOSECONDS + _TIMEOUT):
                await self._filled.wait()
        if not (self._arrived or self._interrupted or self._status in _EXPECTED_ENDS):
            raise TimeoutError(f"no consumer answers on {self._durable.subject}")

    async def _on_message(self, message: Msg) -> None:
        if message.reply:
            self._arrived.append(message)
            self._held.add(message.reply)
            if len(self._arrived) >= self._wanted:
                self._filled.set()
        elif message.subject.endswith(f".{self._number}"):
            self._status = (message.headers or {}).get("Status", "")
            self._filled.set()

    async def _keep(self) -> None:
        while not self._keeper.cancelling():
            await asyncio.sleep(self._topology.tuning.ack_wait / 4)
            with suppress(*TROUBLE):
                for reply in list(self._held):
                    await self._topology.connection.require().publish(reply, b"+WPI")
