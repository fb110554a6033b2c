"""What every source that connects outward shares: a thread, a cursor and back-off."""

import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from threading import Event, Thread
from typing import Any, Generic, TypeVar

from stormplan.errors import StormplanError
from stormplan.model.messages import Post
from stormplan_ingest.feeds import Remote
from stormplan_ingest.intake import MAX_TEXT, Channel, Intake, fault
from stormplan_ingest.sources.health import Health
from stormplan_ingest.sources.web import TROUBLE, Stopped, Web

log = logging.getLogger(__name__)
S = TypeVar("S", bound=Remote)

FIRST_PAUSE = 1.0
LONGEST_PAUSE = 120.0
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
"""What reading an item raises if it is not as its protocol says."""


def pause(failures: int) -> float:
    """Doubles with each failure; the jitter keeps many offices from returning at once."""
    return min(FIRST_PAUSE * 2.0 ** min(failures - 1, 20), LONGEST_PAUSE) * random.uniform(0.5, 1)


class Follower(Generic[S]):
    def __init__(self, source: S, channel: Channel, intake: Intake) -> None:
        self.source, self.channel, self.intake = source, channel, intake
        self.health = Health(source)
        self.stopping = Event()
        self.web = Web(source, self.stopping)
        # A cursor means nothing to another server.
        self.place = f"{source.name} {digest(source.url.encode())}"
        self.thread = Thread(target=self._run, name=f"source {source.name}", daemon=True)

    def follow(self) -> None:
        """Read once and wait, or for as long as a connection lasts."""
        raise NotImplementedError

    @property
    def cursor(self) -> Any:
        return self.intake.ledger.cursor(self.place)

    def advance(self, cursor: object) -> None:
        """Call this only once all that came before is stored."""
        self.intake.ledger.advance(self.place, cursor)

    def take(self, posts: Sequence[Post], seen: int) -> None:
        """Pass posts on. One that is at fault must not hold up the source for good."""
        good = []
        for post in posts:
            post = replace(post, text=post.text[:MAX_TEXT])
            if cause := fault(post):
                self.health.unreadable(cause)
            else:
                good.append(post)
        accepted = self.intake.submit(self.channel, good).accepted if good else 0
        self.health.brought(seen, accepted)

    def rest(self, seconds: float) -> None:
        self.health.works()
        self.stopping.wait(seconds)

    def _run(self) -> None:
        while not self.stopping.is_set():
            try:
                self.web.wait_for_turn()
                self.follow()
            except Stopped:
                break
            except Exception as error:
                ours = isinstance(error, StormplanError)
                cause = str(error) if ours else f"{type(error).__name__}: {error}"
                expected = ours or isinstance(error, TROUBLE)
                log.warning("the source %s: %s", self.source.name, cause, exc_info=not expected)
                self.health.failed(cause)
                self.stopping.wait(pause(self.health.failures))
        self.web.close()


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
