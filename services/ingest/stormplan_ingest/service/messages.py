"""Calls that submit messages, and the sources' life in a server."""

import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from stormplan.convert import from_proto, to_proto
from stormplan.errors import BadInput, StormplanError
from stormplan.folder import secret
from stormplan.model.desk.record import Job
from stormplan.model.messages import (
    REPORT_SECONDS,
    Bulletin,
    Erasure,
    FeedMessage,
    FeedReport,
    GaugeReading,
    Post,
    retention,
)
from stormplan.service import Call, Context, Listener, Outgoing, Service, background, rpc
from stormplan.v1 import ingest_pb2 as pb
from stormplan.v1 import message_pb2
from stormplan_ingest.feeds import Feeds, read_feeds
from stormplan_ingest.intake import Channel, Intake, Item, storable
from stormplan_ingest.ledger import Ledger

if TYPE_CHECKING:
    from stormplan_ingest.sources.running import Running

log = logging.getLogger(__name__)

MAX_SOURCE = 100
BRISK_REPORT_SECONDS = 3
SLICE = 125
PATIENCE = 1.0
LOOK = 0.1
"""Seconds that the desk gets to say whether a job is under way."""


class MessageCalls(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        named = context.setting("feeds")
        self._path = Path(named) if named else context.root / "feeds.toml"
        self._version = self._file_version()
        self._fault: BadInput | None = None
        self.feeds = Feeds()
        """What the feeds file sets, such as the office's `location`."""
        try:
            self.feeds = read_feeds(self._path) if named or self._version else Feeds()
        except BadInput as error:
            # A slip in the file must not keep a restarted service from taking messages.
            log.error("%s", error)
            self._fault = error
        self._kept = retention(context.setting("message_days"))
        self._ledger = Ledger(context.data / "ledger.db")
        key = context.setting("pseudonym_key") or secret(context.root, "pseudonym-key")
        self.intake = Intake(self._ledger, self._publish, key)
        self._running: Running | None = None
        self._told: FeedReport | None = None
        self._asking = ThreadPoolExecutor(1)
        self._asked: Future[list[Job]] | None = None

    def warm(self) -> None:
        """Only a server follows sources."""
        from stormplan_ingest.sources.running import Running

        super().warm()
        context = self.context
        running = Running(
            self.intake, context.http or Listener(), lambda n: secret(context.root, n)
        )
        if self._fault:
            running.refuse(self._path, self._fault)
        else:
            self._apply(running, self.feeds)
        self._running = running

    def counts(self) -> dict[str, int]:
        feeds = self._running.health() if self._running else []
        own = {"messages.accepted": self._ledger.accepted()}
        for feed in feeds:
            own[f"feeds.{feed.state}"] = own.get(f"feeds.{feed.state}", 0) + 1
        return super().counts() | own

    def links(self) -> dict[str, str]:
        server = self._running and self._running.server
        return {"webhook": server.url} if server else {}

    def close(self) -> None:
        if self._running:
            self._running.close()
        self._asking.shutdown(wait=False)
        self._ledger.close()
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

    @background(every=1.0)
    def tend_sources(self) -> None:
        if self._running is None or self.context.stopping.is_set():
            return
        if (version := self._file_version()) != self._version:
            self._version = version
            self._apply(self._running, None if version else Feeds())
        self._report(FeedReport(feeds=tuple(self._running.health()), at=datetime.now(UTC)))

    @background(every=3600)
    def forget(self) -> None:
        self._ledger.forget(time.time() - 2 * self._kept.total_seconds())

    def _apply(self, running: "Running", feeds: Feeds | None) -> None:
        try:
            feeds = feeds or read_feeds(self._path)
            running.set_to(feeds)
            self.feeds = feeds
        except BadInput as error:
            log.error("%s", error)
            running.refuse(self._path, error)

    def _report(self, report: FeedReport) -> None:
        """Tell the desk of a change of state at once, of traffic soon, and that we live."""
        was = self._told
        before = {feed.name: feed.state for feed in was.feeds} if was else None
        if was and before == {feed.name: feed.state for feed in report.feeds}:
            wait = REPORT_SECONDS if was.feeds == report.feeds else BRISK_REPORT_SECONDS
            if not report.feeds or (report.at - was.at).total_seconds() < wait:
                return
        message = to_proto(message_pb2.FeedReport, report)
        self.context.bus.publish([Outgoing("feeds", message, uuid4().hex)])
        self._told = report
        for feed in report.feeds:
            if feed.alarm and (before or {}).get(feed.name) != feed.state:
                log.error("the source %s is %s. %s", feed.name, feed.state, feed.error)

    def _file_version(self) -> tuple[int, int] | None:
        try:
            stat = self._path.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size

    def _publish(self, items: Sequence[Item]) -> None:
        for start in range(0, len(items), SLICE):
            if len(items) >= SLICE:
                self._give_way()
            self.context.bus.publish([_outgoing(item) for item in items[start : start + SLICE]])

    def _give_way(self) -> None:
        """Hold a flood back while an officer's job is under way, but never wait for the desk."""
        give_up = time.monotonic() + PATIENCE
        while self._running and time.monotonic() < give_up:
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
