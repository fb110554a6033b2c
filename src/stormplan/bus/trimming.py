"""Deleting the messages that every service has finished.

JetStream's interest retention would do this, but NATS 2.9 then loses unfinished messages when a
node is killed. And its purge forgets every consumer's unacknowledged messages, so each message is
deleted by itself.
"""

import asyncio
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from stormplan.bus.connection import TROUBLE
from stormplan.bus.handling import DEAD
from stormplan.bus.topology import Topology, stream_name

_WINDOW = 256


async def keep_trimming(topology: Topology, service: str) -> None:
    """Trim the subjects in this service's care, to what two rounds in a row found finished."""
    before: dict[str, int] = {}
    while not topology.connection.closing:
        await asyncio.sleep(topology.tuning.trim_every)
        for subject in sorted(topology.used - {DEAD}):
            if min(topology.consumers.get(subject, ()), default=service) == service:
                with suppress(*TROUBLE):
                    before[subject] = await _trim(topology, subject, before.pop(subject, 0))


async def _trim(topology: Topology, subject: str, before: int) -> int:
    """Return the sequence number up to which everything is finished."""
    state = await topology.state(subject)
    if not state["messages"]:
        return 0
    consumers = await topology.consumer_states(subject)
    if any(durable.name not in consumers for durable in topology.durables(subject)):
        topology.doubt(subject)
        return 0
    last: int = state["last_seq"]
    # A crash while a stream is being emptied can reset its numbering, so a busy one never is.
    quiet = time.time() - datetime.fromisoformat(state["last_ts"]).timestamp()
    ceiling = last if quiet > topology.tuning.keep_last else last - 1
    finished = min([ceiling, *(floor(consumer, last) for consumer in consumers.values())])
    await _delete(topology, subject, state["first_seq"], min(before, finished))
    return finished


async def _delete(topology: Topology, subject: str, first: int, last: int) -> None:
    """Wait for NATS once a window; what it missed is still there in the next round."""
    address = f"$JS.API.STREAM.MSG.DELETE.{stream_name(subject)}"
    for start in range(first, last + 1, _WINDOW):
        client = topology.connection.require()
        for sequence in range(start, min(start + _WINDOW, last + 1)):
            await client.publish(address, b'{"seq":%d,"no_erase":true}' % sequence)
        await topology.state(subject)


def floor(consumer: dict[str, Any], last: int) -> int:
    """An idle partition's floor stays behind, though it needs nothing up to `last`."""
    idle = not (consumer["num_pending"] or consumer["num_ack_pending"])
    return last if idle else int(consumer["ack_floor"]["stream_seq"])
