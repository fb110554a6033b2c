"""The flow of public messages: triage for all of them first, then triples for the informative."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import TTLCache

from stormplan.bus.local import LocalBus
from stormplan.convert import to_proto
from stormplan.model.messages import Point
from stormplan.model.reposts import core
from stormplan.service import Context, Delivery, Outgoing, Service, consumes
from stormplan.v1 import message_pb2 as pb
from stormplan.v1 import triage_pb2, triple_pb2

if TYPE_CHECKING:
    from stormplan_extractor.engine import Engine
    from stormplan_extractor.triage.triager import Triager

BATCH = 64
BUNDLE = 8
"""Messages that wait on the bus for their triples together."""
TRICKLE = 40
"""Bulk work yields the processor, which on a busy host would delay even a few messages."""
REMEMBERED = 20_000
REMEMBERED_SECONDS = 600
LULL = 0.15
"""Seconds after a full batch within which the next is taken to be on its way."""


class MessageFlows(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # Reposts are most of a flood. The keys are digests, so no message is kept.
        self._verdicts: TTLCache[tuple[bytes, Point | None], bytes]
        self._verdicts = TTLCache(REMEMBERED, REMEMBERED_SECONDS)
        self._remembering = Lock()
        self._flooded_until = 0.0

    @property
    def engine(self) -> "Engine":
        raise NotImplementedError

    @property
    def triager(self) -> "Triager":
        raise NotImplementedError

    @consumes("messages", pb.FeedMessage, batch=BATCH, bulk=True)
    def on_messages(self, batch: Sequence[Delivery[pb.FeedMessage]]) -> Iterator[Outgoing]:
        # In process nothing waits on the bus, so there is no flood to give way to.
        flood = len(batch) == BATCH and not isinstance(self.context.bus, LocalBus)
        if flood:
            self._flooded_until = math.inf
        try:
            triaged = self._triaged([delivery.message for delivery in batch])
        finally:
            self._flooded_until = time.monotonic() + LULL * flood
        yield _bundle("triaged", triaged, batch[0].trace)
        waiting = sorted((m for m in triaged if not m.complete), key=lambda m: -m.triage.urgency)
        for start in range(0, len(waiting), BUNDLE):
            yield _bundle("informative", waiting[start : start + BUNDLE], batch[0].trace)

    @consumes("informative", pb.TriagedMessages, batch=BATCH // BUNDLE, bulk=2)
    def on_informative(self, batch: Sequence[Delivery[pb.TriagedMessages]]) -> Iterator[Outgoing]:
        while time.monotonic() < self._flooded_until:
            time.sleep(0.02)
        messages = [one for delivery in batch for one in delivery.message.messages]
        texts = [core(one.message.text).replace("#", "") for one in messages]
        for triple in self.engine.triples(texts, bulk=len(texts) > TRICKLE):
            found = to_proto(triple_pb2.Triple, triple)
            found.line = 1
            messages[triple.line - 1].triples.append(found)
        for one in messages:
            one.complete = True
        yield _bundle("triaged", messages, batch[0].trace)

    def _triaged(self, messages: list[pb.FeedMessage]) -> list[pb.TriagedMessage]:
        """Credits and links sway the model, so only the very same text shares a verdict."""
        keys = [(blake2b(m.text.encode(), digest_size=16).digest(), _near(m)) for m in messages]
        with self._remembering:
            verdicts = {key: found for key in keys if (found := self._verdicts.get(key))}
        new: dict[Point | None, dict[bytes, str]] = defaultdict(dict)
        for key, message in zip(keys, messages, strict=True):
            if key not in verdicts:
                new[key[1]].setdefault(key[0], message.text)
        for near, texts in new.items():
            results = self.triager.triage(list(texts.values()), near, bulk=len(messages) > TRICKLE)
            for digest, triage in zip(texts, results, strict=True):
                packed = to_proto(triage_pb2.Triage, triage).SerializeToString()
                with self._remembering:
                    verdicts[digest, near] = self._verdicts[digest, near] = packed
        triages = [triage_pb2.Triage.FromString(verdicts[key]) for key in keys]
        return [
            pb.TriagedMessage(message=message, triage=triage, complete=not triage.informative)
            for message, triage in zip(messages, triages, strict=True)
        ]


def _near(message: pb.FeedMessage) -> Point | None:
    """Rounded, so that messages with coordinates of their own are still triaged together."""
    return (
        (round(message.near.lat, 1), round(message.near.lon, 1))
        if message.HasField("near")
        else None
    )


def _bundle(subject: str, messages: list[pb.TriagedMessage], trace: str) -> Outgoing:
    payload = pb.TriagedMessages(messages=messages).SerializeToString()
    return Outgoing(subject, payload, blake2b(payload, digest_size=16).hexdigest(), trace=trace)
