"""The feeds file, and the life of its sources in a server."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from uuid import uuid4

from stormplan.convert import to_proto
from stormplan.errors import BadInput
from stormplan.folder import secret
from stormplan.model.messages import REPORT_SECONDS, FeedReport
from stormplan.service import Context, Listener, Outgoing, background
from stormplan.v1 import message_pb2
from stormplan_ingest.alone import RENEW_SECONDS, Alone
from stormplan_ingest.feeds import Feeds, read_feeds
from stormplan_ingest.service.messages import MessageCalls

if TYPE_CHECKING:
    from stormplan_ingest.sources.running import Running

log = logging.getLogger(__name__)

BRISK_REPORT_SECONDS = 3


class Sources(MessageCalls):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._named = context.setting("feeds")
        self.feeds_file = Path(self._named or context.root / "feeds.toml")
        self._alone: Alone | None = None
        self._running: Running | None = None
        self._told: FeedReport | None = None
        self._changing = Lock()
        self._version = self._last_seen = self._file_version()
        self._read()

    def warm(self) -> None:
        """Only a server follows sources."""
        from stormplan_ingest.sources.running import Running

        super().warm()
        context = self.context
        self._alone = Alone(context)
        with self._changing:
            web = context.http or Listener()
            self._running = Running(self.intake, web, partial(secret, context.root))
            self._read()

    def counts(self) -> dict[str, int]:
        feeds = self._running.health() if self._running else []
        return super().counts() | Counter(f"feeds.{feed.state}" for feed in feeds)

    def links(self) -> dict[str, str]:
        server = self._running and self._running.server
        return {"webhook": server.url} if server else {}

    def close(self) -> None:
        if self._running:
            self._running.close()
        if self._alone:
            self._alone.close()
        super().close()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop following the sources, and then start from the feeds file and cursors anew."""
        with self._changing:
            if self._running:
                self._running.stop_following()
            try:
                yield
            finally:
                self._read()

    @background(every=1.0)
    def tend_sources(self) -> None:
        if self._running is None or self.context.stopping.is_set():
            return
        with self._changing:
            # A file that is being saved may be empty or gone, so it must stand still first.
            before, self._last_seen = self._last_seen, self._file_version()
            if before == self._last_seen != self._version:
                self._read()
        self._report(FeedReport(feeds=tuple(self._running.health()), at=datetime.now(UTC)))

    @background(every=RENEW_SECONDS)
    def stay_alone(self) -> None:
        if self._alone:
            self._alone.renew()

    def _read(self) -> None:
        """A slip in the file must neither stop the sources nor keep messages from being taken."""
        self._version = self._last_seen = self._file_version()
        try:
            feeds = read_feeds(self.feeds_file) if self._named or self._version else Feeds()
            if self._running:
                self._running.set_to(feeds)
            self.feeds = feeds
        except BadInput as error:
            log.error("%s", error)
            if self._running:
                self._running.refuse(self.feeds_file, error)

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
            stat = self.feeds_file.stat()
        except OSError:
            return None
        return stat.st_mtime_ns, stat.st_size
