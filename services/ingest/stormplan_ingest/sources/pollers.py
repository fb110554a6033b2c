"""Sources that are one address, asked at intervals: a feed, a track file, a table of gauges."""

import io
from datetime import UTC, datetime
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from stormplan.errors import BadInput, Unavailable
from stormplan.model.messages import Bulletin, GaugeReading
from stormplan_ingest.feeds import Feed, Gauges, Polled, Track
from stormplan_ingest.intake import MAX_BATCH
from stormplan_ingest.sources.follower import Follower, digest
from stormplan_ingest.sources.syndication import Entry, entries
from stormplan_ingest.sources.web import TROUBLE

P = TypeVar("P", bound=Polled)
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Poller(Follower[P]):
    def read(self, body: bytes, held: dict[str, Any]) -> None:
        """Pass on what is new, noting in `held` what has been passed on."""
        raise NotImplementedError

    def follow(self) -> None:
        cursor = self.cursor or {"headers": {}, "held": {}}
        answer = self.web.get(self.source.url, cursor["headers"], also=(304,))
        self.health.brought(0, 0)
        if answer.status == 200:
            try:
                self.read(answer.body, cursor["held"])
                given = answer.headers
                cursor["headers"] = {ask: given[h] for h, ask in _VALIDATORS.items() if h in given}
            finally:
                self.advance(cursor)
        self.rest(self.source.every)

    def hand_over(self, kind: Literal["alert", "track"], data: bytes, url: str) -> None:
        name = urlsplit(url).path.rpartition("/")[2] or self.source.name
        now, source = datetime.now(UTC), self.source.name
        bulletin = Bulletin(kind=kind, source=source, name=name, data=data, received=now)
        self.intake.post_bulletin(bulletin)
        self.health.brought(1, 1)


class FeedPoller(Poller[Feed]):
    def read(self, body: bytes, held: dict[str, Any]) -> None:
        listed = {entry.mark: entry for entry in entries(body, self.source.url)}
        for mark in held.keys() - listed.keys():
            del held[mark]
        new = [entry for mark, entry in listed.items() if mark not in held]
        news = [entry for entry in new if not self._is_alert(entry)]
        for start in range(0, len(news), MAX_BATCH):
            some = news[start : start + MAX_BATCH]
            self.take([entry.post for entry in some if entry.post.text], len(some))
            held |= {entry.mark: 1 for entry in some}
        # One alert that cannot be had must not hold up the others, and is asked for again.
        failures = []
        for entry in filter(self._is_alert, new):
            try:
                self._take_alert(entry)
                held[entry.mark] = 1
            except (BadInput, Unavailable, *TROUBLE) as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def _is_alert(self, entry: Entry) -> bool:
        return bool(entry.alert) or self.source.carries == "alerts"

    def _take_alert(self, entry: Entry) -> None:
        link = entry.alert_link or entry.link
        if entry.alert:
            self.hand_over("alert", entry.alert, self.source.url)
        elif not link:
            self.health.unreadable("an entry has no link to its alert")
        elif (answer := self.web.get(link, also=(404, 410))).status == 200:
            self.hand_over("alert", answer.body, link)
        else:
            raise Unavailable(f"the alert {entry.post.id[:200]} is listed, and not there")


class TrackPoller(Poller[Track]):
    def read(self, body: bytes, held: dict[str, Any]) -> None:
        if held.get("digest") != digest(body):
            self.hand_over("track", body, self.source.url)
            held["digest"] = digest(body)


class GaugePoller(Poller[Gauges]):
    def read(self, body: bytes, held: dict[str, Any]) -> None:
        """`held` has the time of each gauge's last reading."""
        items = self.source.reader("the answer", gauges=True).read(io.BytesIO(body))
        readings = [item for item in items if isinstance(item, GaugeReading)]
        new = [one for one in readings if one.time.timestamp() > held.get(one.gauge, 0)]
        new.sort(key=lambda reading: reading.time)
        for start in range(0, len(new), MAX_BATCH):
            self.intake.submit(self.channel, new[start : start + MAX_BATCH])
        # A reading dated in the future must not shut out all until then.
        now = datetime.now(UTC)
        held |= {one.gauge: one.time.timestamp() for one in new if one.time <= now}
        self.health.brought(len(readings), len(new))
