"""Publishing in pipelined windows, each sent again until JetStream has stored all of it."""

import asyncio
import itertools
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from nats.aio.client import Client
from nats.aio.msg import Msg

from stormplan import telemetry
from stormplan.bus.connection import TROUBLE, describe
from stormplan.bus.envelope import INLINE_BYTES, Envelope, Payloads, repeatable
from stormplan.bus.topology import PAYLOADS, Topology
from stormplan.errors import Busy, Unavailable

_WINDOW = 1024
_WINDOW_BYTES = 8 << 20
_ACK_TIMEOUT = 2.0


@dataclass
class _Flight:
    unanswered: int
    stored: set[int] = field(default_factory=set)
    refusal: str = ""
    landed: asyncio.Event = field(default_factory=asyncio.Event)


class Publisher:
    def __init__(self, topology: Topology, payloads: Payloads) -> None:
        self._topology = topology
        self._payloads = payloads
        self._flights: dict[str, _Flight] = {}
        self._numbers = itertools.count()
        self._inbox: tuple[Client | None, str] = (None, "")

    async def publish(self, envelopes: Sequence[Envelope]) -> None:
        if self._topology.tuning.replicas > 1:
            # Each node of NATS 2.9 judges by itself what is a repeat. One that was away judges
            # otherwise and numbers its copy differently, and consumers then skip messages.
            envelopes = [*map(repeatable, envelopes)]
        for window in _windows(envelopes):
            counts = Counter(envelope.subject for envelope in window)
            give_up = time.monotonic() + self._topology.tuning.publish_patience
            while window:
                try:
                    await self._send(window)
                except TROUBLE as error:
                    if time.monotonic() > give_up:
                        raise Unavailable(
                            f"NATS cannot store messages: {describe(error)}"
                        ) from error
                    self._topology.doubt(PAYLOADS, *counts)
                    await asyncio.sleep(0.2)
            for subject, count in counts.items():
                telemetry.PUBLISHED.labels(subject).inc(count)

    async def _send(self, window: list[Envelope]) -> None:
        """Send the window once, and leave in it what is not known to be stored."""
        client = self._topology.connection.require()
        for subject in {envelope.subject for envelope in window}:
            await self._topology.ensure(subject)
        for index, envelope in enumerate(window):
            if len(envelope.payload) > INLINE_BYTES:
                window[index] = await self._payloads.set_aside(envelope)
        if self._inbox[0] is not client:
            inbox = client.new_inbox()
            await client.subscribe(f"{inbox}.*.*", cb=self._on_answer)
            self._inbox = (client, inbox)
        number = str(next(self._numbers))
        flight = self._flights[number] = _Flight(len(window))
        reply = f"{self._inbox[1]}.{number}."
        try:
            for index, (_, address, payload, headers) in enumerate(window):
                await client.publish(address, payload, f"{reply}{index}", headers)
            waited_for = None
            while flight.unanswered not in (0, waited_for) and client.is_connected:
                waited_for = flight.unanswered
                with suppress(TimeoutError):
                    async with self._topology.connection.within(_ACK_TIMEOUT):
                        await flight.landed.wait()
        finally:
            del self._flights[number]
            window[:] = [left for index, left in enumerate(window) if index not in flight.stored]
        if flight.refusal.startswith("maximum"):
            raise Busy(f"the subject {window[0].subject} is full; try again when it has drained")
        if window:
            raise TimeoutError(flight.refusal)

    async def _on_answer(self, answer: Msg) -> None:
        _, number, index = answer.subject.rsplit(".", 2)
        if flight := self._flights.get(number):
            if not answer.data:
                flight.refusal = "no stream answers"
            elif b'"error"' in answer.data:
                flight.refusal = json.loads(answer.data)["error"]["description"]
            else:
                flight.stored.add(int(index))
            flight.unanswered -= 1
            if not flight.unanswered:
                flight.landed.set()


def _windows(envelopes: Sequence[Envelope]) -> Iterator[list[Envelope]]:
    window: list[Envelope] = []
    size = 0
    for envelope in envelopes:
        window.append(envelope)
        size += len(envelope.payload)
        if len(window) == _WINDOW or size >= _WINDOW_BYTES:
            yield window
            window, size = [], 0
    yield window
