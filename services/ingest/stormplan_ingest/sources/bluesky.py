"""Bluesky's Jetstream, in both its wire formats. It sends every post, and we filter."""

import json
import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from websockets.sync.client import ClientConnection

from stormplan.errors import Unavailable
from stormplan.model.messages import Post
from stormplan_ingest.feeds import Bluesky
from stormplan_ingest.sources.follower import MISSHAPEN, Follower

POSTS = "app.bsky.feed.post"
SECOND = 10**6
OVERLAP = 5 * SECOND
GAP = 60 * SECOND
REPLAY_WINDOW = 36 * 3600 * SECOND
SILENCE = 120.0
BATCH = 2000
BATCH_SECONDS = 0.25


class Event(NamedTuple):
    time: int
    """In Unix microseconds: a cursor that, unlike a sequence number, every host takes."""
    post: Post | None = None
    languages: tuple[str, ...] = ()


class BlueskyFollower(Follower[Bluesky]):
    def follow(self) -> None:
        cursor = resumed = self.cursor
        with self.web.socket(self._address(cursor)) as socket:
            heard = time.monotonic()
            self.health.brought(0, 0)
            while not self.stopping.is_set():
                events, ended = self._read(socket)
                if events:
                    if resumed:
                        self._note_gap(resumed, events[0].time)
                    self._take(events)
                    cursor, resumed = max(cursor or 0, *(event.time for event in events)), None
                    self.advance(cursor)
                    heard = time.monotonic()
                if ended:
                    raise ended
                if events or self.source.accounts:
                    self.health.works()
                elif time.monotonic() > heard + SILENCE:
                    raise Unavailable(f"the stream has sent nothing for {SILENCE:g} s")

    @cached_property
    def _keywords(self) -> re.Pattern[str]:
        """They match inside words too: hashtags join words, and Chinese has no spaces."""
        return re.compile("|".join(map(re.escape, self.source.keywords)), re.IGNORECASE)

    def _address(self, cursor: int | None) -> str:
        parts = urlsplit(self.source.url)
        second = parts.path.startswith("/xrpc/")
        collections, dids = (
            ("collections", "dids") if second else ("wantedCollections", "wantedDids")
        )
        query = [(collections, POSTS), *((dids, did) for did in self.source.accounts)]
        if cursor:
            query.append(("cursor", str(cursor - OVERLAP)))
        path = parts.path if parts.path.strip("/") else "/subscribe"
        return parts._replace(path=path, query=urlencode(query)).geturl()

    def _read(self, socket: ClientConnection) -> tuple[list[Event], Exception | None]:
        """Return what comes in a short while, and what ended the stream after it, if anything."""
        events: list[Event] = []
        until = time.monotonic() + BATCH_SECONDS
        try:
            while len(events) < BATCH and (left := until - time.monotonic()) > 0:
                frame = socket.recv(left)
                try:
                    events += filter(None, [event(json.loads(frame))])
                except MISSHAPEN as error:
                    self.health.unreadable(f"a frame cannot be read ({type(error).__name__})")
        except TimeoutError:
            pass
        except Exception as error:
            return events, error
        return events, None

    def _take(self, events: list[Event]) -> None:
        wanted: list[Post] = []
        held: set[str] = set()
        for _, post, languages in events:
            if post is None:
                continue
            if post.deleted or post.edited:
                ours = (post.id or post.author) in held or self.intake.concerns(self.channel, post)
            else:
                ours = False
            if ours or (not post.deleted and self._wants(post, languages)):
                wanted.append(post)
                held |= {post.id, post.author}
        self.take(wanted, len(events))

    def _wants(self, post: Post, languages: tuple[str, ...]) -> bool:
        chosen = self.source.languages
        spoken = not (chosen and languages) or any(tag.split("-")[0] in chosen for tag in languages)
        return bool(spoken and post.text and self._keywords.search(post.text))

    def _note_gap(self, cursor: int, first: int) -> None:
        """A server silently starts at its oldest event if it no longer has the cursor's."""
        if first - cursor > (REPLAY_WINDOW if self.source.accounts else GAP):
            start, end = (datetime.fromtimestamp(at / SECOND, UTC) for at in (cursor, first))
            self.health.missed(f"{start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M} UTC")


def event(frame: Any) -> Event | None:
    if frame.get("$type") == "error":
        raise Unavailable(f"the stream ended with {frame.get('error')}")
    if "payload" in frame:
        frame = commit = frame["payload"]
        if "time" not in frame:
            return None
        at = round(datetime.fromisoformat(frame["time"]).timestamp() * SECOND)
    else:
        at, commit = int(frame["time_us"]), frame.get("commit") or {}
    seen = datetime.fromtimestamp(at / SECOND, UTC)
    did = str(frame.get("did", ""))
    if (frame.get("account") or frame).get("status") in ("deleted", "takendown"):
        return Event(at, Post(author=did, deleted=True))
    if commit.get("collection") != POSTS:
        return Event(at)
    id = f"at://{did}/{POSTS}/{commit['rkey']}"
    if commit["operation"] == "delete":
        return Event(at, Post(id=id, deleted=True))
    record, written = commit["record"], seen
    # The author's own program sets this time.
    with suppress(*MISSHAPEN):
        written = min(seen, datetime.fromisoformat(record["createdAt"]).astimezone(UTC))
    edited = commit["operation"] == "update"
    post = Post(id=id, text=record["text"].strip(), time=written, author=did, edited=edited)
    return Event(at, post, tuple(str(tag).lower() for tag in record.get("langs") or ()))
