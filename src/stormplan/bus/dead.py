"""The messages that failed for good, which stay until an operator retries or drops them."""

import base64
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from nats.js.errors import APIError

from stormplan.bus.envelope import CHUNKS, TRACE, Payloads, fingerprint, reseal, stored_headers
from stormplan.bus.handling import DEAD
from stormplan.bus.publisher import Publisher
from stormplan.bus.topology import PREFIX, Topology, stream_name
from stormplan.v1.bus_pb2 import DeadLetter


class Filed(NamedTuple):
    letter: DeadLetter
    sequence: int
    trace: str


class DeadLetters:
    def __init__(self, topology: Topology, payloads: Payloads, publisher: Publisher) -> None:
        self._topology = topology
        self._payloads = payloads
        self._publisher = publisher
        self._connection = topology.connection

    def find(self, subject: str = "", id: str | None = None) -> Iterator[Filed]:
        """Yield the letters that are there now, oldest first; not those that die meanwhile."""
        pattern = f"{PREFIX}.{DEAD}.{subject or '*'}.*.{'*' if id is None else fingerprint(id)}"
        self._connection.run(self._topology.ensure(DEAD))
        last, sequence = self._connection.run(self._topology.state(DEAD))["last_seq"], 0
        while filed := self._connection.run(self._next(pattern, sequence + 1)):
            if (sequence := filed.sequence) > last:
                return
            yield filed

    def retry(self, filed: Filed) -> None:
        self._connection.run(self._publisher.publish([reseal(filed.letter, filed.trace)]))
        self.drop(filed)

    def drop(self, filed: Filed) -> None:
        self._connection.run(self._erase(filed.sequence))

    def counts(self) -> Counter[str]:
        """Return how many distinct messages of each subject are dead."""
        self._connection.run(self._topology.ensure(DEAD))
        letters = self._connection.run(self._topology.count(DEAD, f"{PREFIX}.{DEAD}.*.*.*"))
        distinct = {(parts[-3], parts[-1]) for parts in (name.split(".") for name in letters)}
        return Counter(subject for subject, _ in distinct)

    async def _erase(self, sequence: int) -> None:
        try:
            await self._connection.api(f"STREAM.MSG.DELETE.{stream_name(DEAD)}", seq=sequence)
        except APIError:
            # A letter is replaced when its message dies again.
            if await self._payloads.stored(DEAD, seq=sequence):
                raise

    async def _next(self, pattern: str, sequence: int) -> Filed | None:
        stored = await self._payloads.stored(DEAD, seq=sequence, next_by_subj=pattern)
        if stored is None:
            return None
        headers = stored_headers(stored)
        payload = base64.b64decode(stored.get("data", ""))
        if CHUNKS in headers:
            payload = await self._payloads.fetch(headers[CHUNKS])
        return Filed(DeadLetter.FromString(payload), stored["seq"], headers.get(TRACE, ""))
