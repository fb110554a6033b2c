"""One ingest server to a deployment.

A second would have a ledger and a pseudonym key of its own, so it would follow every source
again, and miss the deletions of what the first has passed on.
"""

import logging
import time
from contextlib import ExitStack, suppress
from typing import Any

from stormplan.errors import BadInput
from stormplan.folder import locked, secret
from stormplan.service import Context

log = logging.getLogger(__name__)

RENEW_SECONDS, LEASE_SECONDS = 2, 20
_KEY = "stormplan:ingest:1:folder"
_SECOND = "another ingest service is running in this deployment; run only one"


class Alone:
    """A lock keeps out a server on the same folder, and a lease in Redis one on another."""

    def __init__(self, context: Context) -> None:
        self._held = ExitStack()
        try:
            self._held.enter_context(locked(context.data / "server.lock", wait=False))
        except BlockingIOError:
            raise BadInput(_SECOND) from None
        self._redis: Any = context.redis
        self._folder = secret(context.root, "ingest-id").encode()
        if self._redis:
            self._outwait()
            self.renew()

    def renew(self) -> None:
        """Messages must come in while Redis is down, so then the lease is done without."""
        if self._redis:
            with _redis_down():
                before = self._redis.set(_KEY, self._folder, ex=LEASE_SECONDS, get=True)
                if before not in (None, self._folder):
                    log.error(_SECOND)

    def close(self) -> None:
        self._held.close()

    def _outwait(self) -> None:
        """Let the lease of a lost machine run out. One that is renewed has a living holder."""
        left = float("inf")
        with _redis_down():
            while self._redis.get(_KEY) not in (None, self._folder):
                before, left = left, self._redis.pttl(_KEY)
                if left > before:
                    self.close()
                    raise BadInput(_SECOND)
                time.sleep(0.2)


def _redis_down() -> suppress:
    from redis import RedisError

    return suppress(RedisError)
