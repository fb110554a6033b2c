"""The one door for every source: check, pseudonymise, drop repeats, and pass on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from typing import NamedTuple

from stormplan.errors import BadInput
from stormplan.model.messages import (
    KEY_DIGITS,
    ORIGIN_DIGITS,
    Bulletin,
    Erasure,
    FeedMessage,
    GaugeReading,
    Point,
    Post,
    Receipt,
)
from stormplan.model.reposts import without_credits
from stormplan.text import storable
from stormplan_ingest.ledger import Ledger

MAX_BATCH = 5000
MAX_TEXT = 20_000
MAX_ID = 2000
MAX_QUANTITIES = 200

Item = FeedMessage | Erasure | GaugeReading | Bulletin
Publish = Callable[[Sequence[Item]], None]
"""Returns once the items are stored durably."""


class Channel(NamedTuple):
    source: str
    network: str
    """Where its ids and authors are unique: two servers of one network give the same posts."""
    near: Point | None = None


class Intake:
    def __init__(self, ledger: Ledger, publish: Publish, secret: str) -> None:
        self.ledger = ledger
        self._publish = publish
        self.use_key(secret)

    def use_key(self, secret: str) -> None:
        self._secret = blake2b(secret.encode()).digest()

    def submit(
        self, channel: Channel, items: Sequence[Post | GaugeReading], *, again: bool = False
    ) -> Receipt:
        """Pass on all the items or, if one is at fault, none."""
        _check_batch(items, channel.near)
        readings = sorted((i for i in items if isinstance(i, GaugeReading)), key=lambda r: r.time)
        if readings:
            self._publish([replace(reading, source=channel.source) for reading in readings])
        receipt = self._take(channel, [item for item in items if isinstance(item, Post)], again)
        return replace(receipt, readings=len(readings))

    def _take(self, channel: Channel, posts: Sequence[Post], again: bool) -> Receipt:
        """Deletions go first, so that no deleted text is put on the bus."""
        now = datetime.now(UTC)
        messages = [(p, self._message(channel, p, now)) for p in posts if not p.deleted]
        deletions = [post for post in posts if post.deleted]
        origins = [origin(channel.network, post.id) for post in deletions if post.id]
        authors = [self.pseudonym(channel, post.author) for post in deletions if not post.id]
        fresh = {message.key: message for _, message in messages}
        known = self.ledger.known(fresh)
        replaced = self._replaced(messages, known)
        self.erase(origins, authors, replaced, now)

        gone = self.ledger.deleted({key[:ORIGIN_DIGITS] for key in fresh})
        skipped = set() if again else known
        new = [m for k, m in fresh.items() if k not in skipped and k[:ORIGIN_DIGITS] not in gone]
        accepted = 0
        if new:
            # In this order a crash can only repeat a message, and the desk drops a repeat.
            self._publish(new)
            accepted = self.ledger.add((m.key for m in new), {m.author for m in new} - {""})
        return Receipt(
            accepted=accepted, repeated=len(messages) - accepted, deletions=len(deletions)
        )

    def concerns(self, channel: Channel, deletion: Post) -> bool:
        """Whether a deletion is of anything kept; a whole network's deletions mostly are not."""
        if deletion.id:
            return bool(self.ledger.versions(origin(channel.network, deletion.id)))
        return bool(self.ledger.known_authors([self.pseudonym(channel, deletion.author)]))

    def erase(
        self,
        origins: Sequence[str],
        authors: Sequence[str] = (),
        keys: Sequence[str] = (),
        at: datetime | None = None,
    ) -> None:
        if origins or authors or keys:
            at = at or datetime.now(UTC)
            self._publish([Erasure(keys=(*origins, *keys), authors=tuple(authors), at=at)])
            self.ledger.delete(origins)

    def post_bulletin(self, bulletin: Bulletin) -> None:
        self._publish([bulletin])

    def pseudonym(self, channel: Channel, author: str) -> str:
        """Keyed, since anyone could try every telephone number against a plain hash."""
        name = _bytes(channel.network, author.strip().removeprefix("@").casefold())
        return blake2b(name, key=self._secret, digest_size=8).hexdigest() if author else ""

    def _message(self, channel: Channel, post: Post, now: datetime) -> FeedMessage:
        text, author = storable(post.text), self.pseudonym(channel, post.author)
        # Without an id, a gateway's retry is told from a new message by its minute.
        id = post.id or f"{author} {post.time or now.replace(second=0, microsecond=0)} {text}"
        version = _digest(KEY_DIGITS - ORIGIN_DIGITS, channel.network, id, author, text)
        return FeedMessage(
            key=origin(channel.network, id) + version,
            source=channel.source,
            author=author,
            text=without_credits(text),
            time=post.time or now,
            received=now,
            at=post.at,
            near=post.at or channel.near,
        )

    def _replaced(self, messages: Sequence[tuple[Post, FeedMessage]], known: set[str]) -> list[str]:
        """Return the keys that new edits replace. An edit that is replayed replaces nothing."""
        replaced: list[str] = []
        earlier: dict[str, list[str]] = {}
        for post, message in messages:
            start = message.key[:ORIGIN_DIGITS]
            if post.edited and message.key not in known:
                versions = (*self.ledger.versions(start), *earlier.get(start, ()))
                replaced += [key for key in versions if key != message.key]
            earlier.setdefault(start, []).append(message.key)
        return replaced


def origin(network: str, id: str) -> str:
    return _digest(ORIGIN_DIGITS, network, id)


def fault(item: Post | GaugeReading) -> str | None:
    """Say why a post or a reading cannot be taken."""
    if isinstance(item, GaugeReading):
        if not 0 < len(item.gauge) <= MAX_ID:
            return f"a gauge's name has 1 to {MAX_ID:,} characters"
        values = item.values.values()
        if not 0 < len(values) <= MAX_QUANTITIES or not all(map(math.isfinite, values)):
            return f"a reading has 1 to {MAX_QUANTITIES} finite values"
        return None if item.time.year > 1970 else "a reading needs its time"
    if len(item.text) > MAX_TEXT:
        return f"the text is over the limit of {MAX_TEXT:,} characters"
    if max(len(item.id), len(item.author)) > MAX_ID:
        return f"the id or author is over the limit of {MAX_ID:,} characters"
    if item.deleted and not (item.id or item.author):
        return "a deletion needs an id or an author"
    return _off_earth(item.at)


def _off_earth(at: Point | None) -> str | None:
    if at and not (abs(at[0]) <= 90 and abs(at[1]) <= 180):
        return f"{at[0]:g}, {at[1]:g} is no latitude and longitude"
    return None


def _check_batch(items: Sequence[Post | GaugeReading], near: Point | None) -> None:
    if len(items) > MAX_BATCH:
        raise BadInput(f"one request holds at most {MAX_BATCH:,} messages or readings; split it")
    if cause := _off_earth(near):
        raise BadInput(cause)
    for number, item in enumerate(items, 1):
        if cause := fault(item):
            raise BadInput(f"item {number}: {cause}")


def _digest(digits: int, *parts: str) -> str:
    return blake2b(_bytes(*parts), digest_size=digits // 2).hexdigest()


def _bytes(*parts: str) -> bytes:
    return "\0".join(parts).encode(errors="replace")
