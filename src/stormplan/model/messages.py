"""Public messages and gauge readings on their way in, and the health of their sources."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from stormplan.errors import BadInput
from stormplan.model.triage import Triage
from stormplan.model.triple import Triple

Point = tuple[float, float]
"""Degrees north and east."""
FeedState = Literal["starting", "live", "quiet", "down"]

ORIGIN_DIGITS = 24
KEY_DIGITS = 36
"""A message's key is hexadecimal. All versions of a post share its first digits, the origin."""
REPORT_SECONDS = 20
"""The longest time between two reports on the feeds."""
KEPT_DAYS = 30


def retention(days: str | None) -> timedelta:
    """Return how long a message is kept, given the setting STORMPLAN_MESSAGE_DAYS."""
    with suppress(ValueError):
        if 0 < (number := float(days or KEPT_DAYS)) <= 3650:
            return timedelta(days=number)
    raise BadInput(f"STORMPLAN_MESSAGE_DAYS is {days!r}; give a number above 0, up to 3650")


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    """A message as its source gives it, or its deletion."""

    id: str = ""
    text: str = ""
    time: datetime | None = None
    author: str = ""
    at: Point | None = None
    edited: bool = False
    """This text replaces the post's earlier ones."""
    deleted: bool = False
    """Erases the post or, without an id, everything by the author so far."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GaugeReading:
    gauge: str
    time: datetime
    values: Mapping[str, float]
    source: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Receipt:
    accepted: int = 0
    repeated: int = 0
    deletions: int = 0
    readings: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class FeedMessage:
    """One version of one post, under its author's pseudonym."""

    key: str
    source: str
    author: str = ""
    text: str
    time: datetime
    received: datetime
    at: Point | None = None
    near: Point | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class TriagedMessage:
    message: FeedMessage
    triage: Triage
    triples: tuple[Triple, ...] = ()
    complete: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Erasure:
    keys: tuple[str, ...] = ()
    """Keys, or origins."""
    authors: tuple[str, ...] = ()
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Bulletin:
    """A CAP alert or a track file, as its source gave it."""

    kind: Literal["alert", "track"]
    source: str
    name: str
    data: bytes
    received: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class FeedHealth:
    name: str
    kind: str
    state: FeedState
    since: datetime
    last_contact: datetime | None = None
    last_item: datetime | None = None
    error: str = ""
    last_error: datetime | None = None
    gap: str = ""
    seen: int = 0
    accepted: int = 0
    unreadable: int = 0

    @property
    def alarm(self) -> bool:
        return self.state in ("quiet", "down")


@dataclass(frozen=True, slots=True, kw_only=True)
class FeedReport:
    feeds: tuple[FeedHealth, ...] = ()
    at: datetime
