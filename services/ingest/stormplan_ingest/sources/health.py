"""A source's health. One that answers and brings nothing is quiet; one that fails is down."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from threading import Lock
from typing import Any

from stormplan.model.messages import FeedHealth, FeedState
from stormplan.text import storable
from stormplan_ingest.feeds import Source

FAILURES_BEFORE_ALARM = 2
"""A connection that drops and is made again at once is no news."""


class Health:
    def __init__(self, source: Source) -> None:
        self.failures = 0
        """Since the source last worked."""
        self._started = _now()
        self._patience = timedelta(seconds=source.quiet_after)
        self._lock = Lock()
        self._told = FeedHealth(
            name=source.name, kind=source.kind, state="starting", since=self._started
        )

    def brought(self, seen: int, accepted: int) -> None:
        with self._lock:
            told, now = self._told, _now()
            self._told = replace(
                told,
                last_contact=now,
                last_item=now if accepted else told.last_item,
                seen=told.seen + seen,
                accepted=told.accepted + accepted,
            )

    def works(self) -> None:
        self.failures = 0

    def failed(self, cause: str) -> None:
        self._set(error=_line(cause), last_error=_now())
        self.failures += 1

    def unreadable(self, cause: str) -> None:
        """Count one item that was left out."""
        self._set(error=_line(cause), last_error=_now(), unreadable=self._told.unreadable + 1)

    def missed(self, what: str) -> None:
        self._set(gap=_line(what))

    def read(self) -> FeedHealth:
        with self._lock:
            told, now = self._told, _now()
            state: FeedState = "live" if told.last_contact or told.kind == "webhook" else "starting"
            if self.failures >= FAILURES_BEFORE_ALARM:
                state = "down"
            elif now - (told.last_item or self._started) > self._patience:
                state = "quiet"
            if state != told.state:
                self._told = replace(told, state=state, since=now)
            return self._told

    def _set(self, **changes: Any) -> None:
        with self._lock:
            self._told = replace(self._told, **changes)


def _now() -> datetime:
    return datetime.now(UTC)


def _line(text: str) -> str:
    return storable(" ".join(text.split())[:500])
