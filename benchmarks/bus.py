"""Small messages through a durable consumer, beside a plain nats-py loop on the same server."""

import asyncio
import itertools
import statistics
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Semaphore

import nats
from google.protobuf.wrappers_pb2 import BytesValue
from nats.js.api import RetentionPolicy

from benchmarks.harness import Report, side_by_side
from benchmarks.servers import Server, eventually
from stormplan.bus import Delivery, Outgoing
from stormplan.bus.jetstream import JetStreamBus
from stormplan.bus.topology import Tuning, stream_name
from stormplan.service import Consumption

OURS, PLAIN = 10_000, 2_000
SMALL = BytesValue(value=bytes(200))
_ids = itertools.count()


async def plain_loop(url: str, count: int) -> None:
    async with await nats.connect(url) as client:
        stream = client.jetstream()
        await stream.add_stream(
            name="plain", subjects=["plain"], retention=RetentionPolicy.INTEREST
        )
        consumer = await stream.pull_subscribe("plain", "plain")
        for _ in range(count):
            await stream.publish("plain", SMALL.SerializeToString())
            (message,) = await consumer.fetch(1)
            BytesValue.FromString(message.data)
            await message.ack()


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder, Server("nats", Path(folder)) as server:
        subjects = ("messages", "events")
        bus = JetStreamBus(server.url, "bench", consumers={}, tuning=Tuning(trim_every=0.01))
        handled = Semaphore(0)

        def handle(batch: Sequence[Delivery[BytesValue]]) -> None:
            handled.release(len(batch))

        def carry(subject: str, count: int, message: BytesValue = SMALL) -> None:
            """Both ends run in this one process, as the plain loop's do."""
            bus.publish(Outgoing(subject, message, str(next(_ids))) for _ in range(count))
            for _ in range(count):
                handled.acquire()

        def carry_and_delete(subject: str) -> None:
            """The plain loop's stream deletes as it goes, so our deleting is timed too."""
            carry(subject, OURS)
            state = partial(bus.connection.api, f"STREAM.INFO.{stream_name(subject)}")
            while bus.connection.run(state())["state"]["messages"] > 1:
                time.sleep(0.005)

        for subject in subjects:
            bus.consume(Consumption(subject, BytesValue, 256, 0), handle)
            carry(subject, 100)
        seconds = side_by_side(
            {
                "plain": lambda: asyncio.run(plain_loop(server.url, PLAIN)),
                **{subject: partial(carry_and_delete, subject) for subject in subjects},
            }
        )
        plain, ours = PLAIN / seconds["plain"], OURS / seconds["messages"]
        report.figure("plain nats-py loop, 200 bytes", plain, "messages/s")
        report.figure("the bus", ours, "messages/s")
        report.figure("the bus, on a partitioned subject", OURS / seconds["events"], "messages/s")
        report.must("the bus against the plain loop", ours / plain, "times", at_least=3)
        report.aim("the bus against the plain loop", ours / plain, "times", at_least=5)

        delays = []
        for _ in range(200):
            time.sleep(0.005)
            start = time.perf_counter()
            carry("messages", 1)
            delays.append(time.perf_counter() - start)
        report.figure("one message on an idle bus", 1000 * statistics.median(delays), "ms")

        large = BytesValue(value=bytes(20 << 20))
        seconds = side_by_side({"large": partial(carry, "messages", 1, large)}, runs=3)
        report.figure("a 20 MB message, by reference", seconds["large"], "s")
        eventually(lambda: not any(bus.lags().values()))
        bus.close()
