"""Calls that submit messages, and their way onto the bus."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import blake2b
from uuid import uuid4

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput, StormplanError
from stormplan.folder import secret
from stormplan.model.desk.record import Job
from stormplan.model.messages import (
    Bulletin,
    Erasure,
    FeedMessage,
    GaugeReading,
    Post,
    retention,
)
from stormplan.service import Call, Context, Outgoing, Service, background, rpc
from stormplan.text import storable
from stormplan.v1 import ingest_pb2 as pb
from stormplan.v1 import message_pb2
from stormplan_ingest.feeds import Feeds
from stormplan_ingest.intake import Channel, Intake, Item
from stormplan_ingest.ledger import Ledger

MAX_SOURCE = 100
SLICE = 125
PATIENCE = 1.0
LOOK = 0.1
"""Seconds that the desk gets to say whether a job is under way."""


class MessageCalls(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.feeds = Feeds()
        """What the feeds file sets, such as the office's `location`."""
        self._kept = retention(context.setting("message_days"))
        self.ledger = Ledger(context.data / "ledger.db")
        self.intake = Intake(self.ledger, self._publish, self.pseudonym_key())
        self._serving = False
        self._asking = ThreadPoolExecutor(1)
        self._asked: Future[list[Job]] | None = None

    def pseudonym_key(self) -> str:
        return self.context.setting("pseudonym_key") or secret(self.context.root, "pseudonym-key")

    def warm(self) -> None:
        super().warm()
        self._serving = True

    def counts(self) -> dict[str, int]:
        return super().counts() | {"messages.accepted": self.ledger.accepted()}

    def close(self) -> None:
        self._asking.shutdown(wait=False)
        self.ledger.close()
        super().close()

    @rpc("agency")
    def submit(self, request: pb.SubmitRequest, call: Call) -> pb.Receipt:
        # Under another's name, an agency could edit or delete what is not its own.
        caller = call.caller
        name = (request.source.strip() or "api") if caller.has("officer") else f"@{caller.name}"
        if len(name) > MAX_SOURCE + 1 or storable(name) != name:
            raise BadInput(f"a source's name is text of at most {MAX_SOURCE} characters")
        network, near = self.feeds.origin(name)
        if request.HasField("near"):
            near = request.near.lat, request.near.lon
        items: list[Post | GaugeReading] = [from_proto(Post, post) for post in request.posts]
        items += [from_proto(GaugeReading, reading) for reading in request.readings]
        receipt = self.intake.submit(Channel(name, network, near), items, again=request.again)
        return to_proto(pb.Receipt, receipt)

    @rpc("agency")
    def submit_stream(
        self, request: Iterator[pb.SubmitRequest], call: Call
    ) -> Iterator[pb.Receipt]:
        for batch in request:
            call.check()
            yield self.submit(batch, call)

    @background(every=3600)
    def forget(self) -> None:
        self.ledger.forget(time.time() - 2 * self._kept.total_seconds())

    def _publish(self, items: Sequence[Item]) -> None:
        for start in range(0, len(items), SLICE):
            if len(items) >= SLICE:
                self._give_way()
            self.context.bus.publish([_outgoing(item) for item in items[start : start + SLICE]])

    def _give_way(self) -> None:
        """Hold a flood back while an officer's job is under way, but never wait for the desk."""
        give_up = time.monotonic() + PATIENCE
        while self._serving and time.monotonic() < give_up:
            if self._asked is None or self._asked.done():
                self._asked = self._asking.submit(self.context.client.desk.jobs, unfinished=True)
            try:
                if not any(job.pressing for job in self._asked.result(LOOK)):
                    return
            except (StormplanError, TimeoutError):
                return
            time.sleep(LOOK / 2)


def _outgoing(item: Item) -> Outgoing:
    match item:
        case FeedMessage():
            return Outgoing("messages", to_proto(message_pb2.FeedMessage, item), item.key)
        case Erasure():
            return Outgoing("erasures", to_proto(message_pb2.Erasure, item), uuid4().hex)
        case GaugeReading():
            data = to_proto(message_pb2.GaugeReading, item).SerializeToString(deterministic=True)
            return Outgoing("telemetry", data, _digest(data), item.gauge)
        case Bulletin():
            return Outgoing("bulletins", to_proto(message_pb2.Bulletin, item), _digest(item.data))


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()
