"""Public messages in the record: filing them, the officers' queue, proposals and erasure."""

import time
from collections.abc import Sequence
from functools import cached_property
from threading import Event

from stormplan.convert import from_proto, to_proto
from stormplan.model.desk.messages import ClusterFilter
from stormplan.model.messages import Erasure, FeedReport, TriagedMessage, retention
from stormplan.service import Call, Context, Delivery, background, consumes, rpc
from stormplan.v1 import desk_messages_pb2 as pb
from stormplan.v1 import message_pb2
from stormplan_desk.messages import claims, erasing, health, proposals, proposing, queue, tables
from stormplan_desk.messages.filing import Filer
from stormplan_desk.record import jobs
from stormplan_desk.record.database import Write, now
from stormplan_desk.service.part import Part

BUNDLES = 4
FILED_AT_ONCE = 128
"""There is one writer at a time, and an officer may be waiting to be it."""
PATIENCE = 1.0


class MessageCalls(Part):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._kept = retention(context.setting("message_days"))
        self._proposer = proposing.Proposer()
        self._unscrubbed = Event()

    @cached_property
    def _filer(self) -> Filer:
        return Filer(self._proposer)

    def warm(self) -> None:
        super().warm()
        # A crash may have come between an erasure and its scrubbing.
        self._unscrubbed.set()
        # Compiling these patterns would otherwise hold up a write.
        for text in ("They closed Quay Road.", "海滨路封闭"):
            list(claims.outages(text))
        with self.record.read() as db:
            self._filer.catch_up(db)

    def counts(self) -> dict[str, int]:
        with self.record.read() as db:
            tally = tables.tally(db)
        own = {f"messages.{n}": tally.get(n, 0) for n in ("triaged", "processed", "erased")}
        return super().counts() | own

    @consumes("triaged", message_pb2.TriagedMessages, batch=BUNDLES, bulk=True)
    def on_triaged(self, batch: Sequence[Delivery[message_pb2.TriagedMessages]]) -> None:
        triaged = [from_proto(TriagedMessage, m) for one in batch for m in one.message.messages]
        for some in tables.pieces(triaged, FILED_AT_ONCE):
            if len(triaged) >= FILED_AT_ONCE // 2 and self.deployed:
                self._give_way()
            with self.writing() as write:
                self._filer.file(write, some)

    @consumes("erasures", message_pb2.Erasure, batch=64)
    def on_erasures(self, batch: Sequence[Delivery[message_pb2.Erasure]]) -> None:
        with self.writing() as write:
            count = sum(erasing.at_source(write, from_proto(Erasure, d.message)) for d in batch)
        self._scrub(count)

    @consumes("feeds", message_pb2.FeedReport, batch=64)
    def on_feeds(self, batch: Sequence[Delivery[message_pb2.FeedReport]]) -> None:
        with self.writing("ingest") as write:
            for delivery in batch:
                health.store(write, from_proto(FeedReport, delivery.message))

    @background(every=1.0)
    def tend_messages(self) -> bool:
        """Expire old messages, and read recent ones again for a plan that has changed."""
        before = now() - self._kept
        with self.record.read() as db:
            due, changed = erasing.expired(db, before, 1), proposing.to_reread(db)
        if due or changed:
            with self.writing() as write:
                if changed:
                    self._proposer.reread(write, *changed)
                if due:
                    erasing.expire(write, before)
        self._scrub(len(due))
        if (due or changed) and self.deployed:
            # Leave the record to officers for most of the time, unless there is a job to send.
            self.context.woken.wait(0.03)
        return bool(due or changed)

    @rpc("viewer")
    def list_clusters(self, request: pb.ListClustersRequest, call: Call) -> pb.ClusterQueue:
        chosen = from_proto(ClusterFilter, request.filter)
        with self.record.read() as db:
            page = queue.page(db, chosen, request.order, request.offset, request.limit)
        return to_proto(pb.ClusterQueue, page)

    @rpc("viewer")
    def list_messages(self, request: pb.ListMessagesRequest, call: Call) -> pb.ListMessagesResponse:
        with self.record.read() as db:
            found = queue.stored(db, request.cluster, request.after, request.limit)
        return pb.ListMessagesResponse(messages=[to_proto(pb.StoredMessage, m) for m in found])

    @rpc("officer")
    def decide_clusters(self, request: pb.DecideClustersRequest, call: Call) -> pb.Decided:
        given = from_proto(ClusterFilter, request.filter), request.state, request.note
        return self.once(
            call, request, pb.Decided, lambda write: pb.Decided(numbers=queue.decide(write, *given))
        )

    @rpc("viewer")
    def list_proposals(
        self, request: pb.ListProposalsRequest, call: Call
    ) -> pb.ListProposalsResponse:
        with self.record.read() as db:
            found = proposals.listed(db, request.incident, request.states, request.numbers)
        return pb.ListProposalsResponse(proposals=[to_proto(pb.Proposal, one) for one in found])

    @rpc("officer")
    def decide_proposals(self, request: pb.DecideProposalsRequest, call: Call) -> pb.Decided:
        def decide(write: Write) -> pb.Decided:
            given = request.numbers, request.state, request.name, request.note
            return pb.Decided(numbers=proposals.decide(write, call.caller, *given))

        return self.once(call, request, pb.Decided, decide)

    @rpc("officer")
    def erase(self, request: pb.EraseRequest, call: Call) -> pb.EraseResponse:
        def erase(write: Write) -> pb.EraseResponse:
            count = erasing.on_request(write, request.messages, request.clusters, request.authors)
            return pb.EraseResponse(erased=count)

        response = self.once(call, request, pb.EraseResponse, erase)
        self._scrub(response.erased)
        return response

    @rpc("viewer")
    def list_feeds(self, _: pb.ListFeedsRequest, call: Call) -> message_pb2.FeedReport:
        with self.record.read() as db:
            return to_proto(message_pb2.FeedReport, health.current(db, now()))

    def _give_way(self) -> None:
        """Hold a flood back while an upload or a replan is under way, here or in any service."""
        give_up = time.monotonic() + PATIENCE
        while time.monotonic() < give_up:
            with self.record.read() as db:
                if not jobs.pressing(db):
                    return
            time.sleep(0.05)

    def _scrub(self, erased: int) -> None:
        """Clear erased text from the database's log, now or once a long reader has finished."""
        if erased or self._unscrubbed.is_set():
            self._unscrubbed.clear()
            if not self.record.scrub():
                self._unscrubbed.set()
