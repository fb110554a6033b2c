"""Reading what waits on a subject without consuming it, for a backup."""

import asyncio
import base64
from collections.abc import Iterator
from typing import Any

from stormplan.bus import Outgoing
from stormplan.bus.envelope import CHUNKS, Payloads, stored_headers, unseal
from stormplan.bus.handling import DEAD
from stormplan.bus.topology import Topology
from stormplan.bus.trimming import floor

_WINDOW = 64


def unfinished(topology: Topology, payloads: Payloads, subject: str) -> Iterator[Outgoing]:
    """Yield each message that is unfinished now, unless it is finished before it is reached."""

    async def span() -> range:
        await topology.ensure(subject)
        state = await topology.state(subject)
        first, last = max(1, state["first_seq"]), state["last_seq"]
        if subject != DEAD:
            consumers = (await topology.consumer_states(subject)).values()
            first = max(first, min((floor(one, last) for one in consumers), default=0) + 1)
        return range(first, last + 1)

    async def opened(stored: dict[str, Any]) -> Outgoing:
        headers, data = stored_headers(stored), base64.b64decode(stored.get("data", ""))
        if CHUNKS in headers:
            data = await payloads.fetch(headers[CHUNKS])
        payload, id, key, trace = unseal(data, headers, f"{stored['seq']}-{stored['time']}")
        return Outgoing(subject, payload, id, key, trace)

    async def read(window: range) -> list[Outgoing]:
        found = await asyncio.gather(*(payloads.stored(subject, seq=seq) for seq in window))
        return [await opened(stored) for stored in found if stored]

    waiting = topology.connection.run(span())
    for start in range(0, len(waiting), _WINDOW):
        yield from topology.connection.run(read(waiting[start : start + _WINDOW]))
