"""Sharing a subject's partitions among a service's replicas, by leases that expire."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from uuid import uuid4

from nats.js.errors import APIError

from stormplan.bus.connection import TROUBLE
from stormplan.bus.consumer import Lane
from stormplan.bus.topology import LEASES, Durable, Topology, internal, stream_name

_WRONG_SEQUENCE = 10071


class Partitions:
    """Runs a lane for each partition that this replica holds: its fair share of them."""

    def __init__(
        self, topology: Topology, durables: list[Durable], lane: Callable[[Durable], Lane]
    ) -> None:
        self._topology = topology
        self._lane = lane
        prefix = f"{internal(LEASES)}.{durables[0].subject}.{durables[0].service}"
        self._pattern = f"{prefix}.>"
        self._durables = {f"{prefix}.partition.{each.partition}": each for each in durables}
        self._member = f"{prefix}.replica.{uuid4().hex}"
        self._sequences: dict[str, int] = {}
        """Of the last message of each lease that is held."""
        self._lanes: dict[str, Lane] = {}
        self._stopping = False
        self._woken = asyncio.Event()
        self.task = asyncio.create_task(self._run())

    def stop(self) -> None:
        self._stopping = True
        for lane in self._lanes.values():
            lane.stop()
        self._woken.set()

    async def _run(self) -> None:
        while self._lanes or not self._stopping:
            pause = self._topology.tuning.lease / 6
            try:
                await self._release_finished()
                await self._balance()
            except TROUBLE:
                self._topology.doubt(LEASES)
                pause /= 5
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._woken.wait()
            self._woken.clear()
        with suppress(*TROUBLE):
            await self._release(self._member)

    async def _balance(self) -> None:
        await self._topology.ensure(LEASES)
        self._sequences[self._member] = (await self._topology.connection.request(self._member))[
            "seq"
        ]
        for lease, lane in self._lanes.items():
            if lease in self._sequences and not await self._claim(lease):
                lane.stop()
        taken = await self._topology.count(LEASES, self._pattern)
        replicas = max(1, len(taken.keys() - self._durables.keys()))
        share = math.ceil(len(self._durables) / replicas)
        for lane in list(self._lanes.values())[share:]:
            lane.stop()
        for lease, durable in self._durables.items():
            free = lease not in taken and lease not in self._lanes and len(self._lanes) < share
            if free and await self._claim(lease) and not self._stopping:
                self._lanes[lease] = lane = self._lane(durable)
                lane.task.add_done_callback(lambda _: self._woken.set())

    async def _claim(self, lease: str) -> bool:
        """Take or renew a lease, unless another replica wrote to it last."""
        expected = {"Nats-Expected-Last-Subject-Sequence": str(self._sequences.get(lease, 0))}
        try:
            stored = await self._topology.connection.request(lease, b"", expected)
        except APIError as error:
            if error.err_code != _WRONG_SEQUENCE:
                raise
            self._sequences.pop(lease, None)
            return False
        self._sequences[lease] = stored["seq"]
        return True

    async def _release_finished(self) -> None:
        finished = [lease for lease, lane in self._lanes.items() if lane.task.done()]
        for lease in finished:
            del self._lanes[lease]
        await asyncio.gather(*map(self._release, finished))

    async def _release(self, lease: str) -> None:
        if sequence := self._sequences.pop(lease, None):
            await self._topology.connection.api(
                f"STREAM.MSG.DELETE.{stream_name(LEASES)}", seq=sequence, no_erase=True
            )
