"""Which services are down, so that every page can say what does not work."""

import time
from collections.abc import Callable
from threading import Event, Thread

from stormplan.errors import StormplanError
from stormplan.model.deployment import SERVING, Status
from stormplan_desk.console.wording import catalogue

ASK_SECONDS = 3.0
WATCHED_SECONDS = 30


class Health:
    """Asks only while someone has a page open, and never holds a page up."""

    def __init__(self, status: Callable[[], Status], changed: Callable[[], None]) -> None:
        self._status, self._changed = status, changed
        self._down: tuple[str, ...] = ()
        self._watched_until = 0.0
        self._closed = Event()
        Thread(target=self._ask, name="console-health", daemon=True).start()

    def down(self) -> tuple[str, ...]:
        self._watched_until = time.monotonic() + WATCHED_SECONDS
        return self._down

    def close(self) -> None:
        self._closed.set()

    def _ask(self) -> None:
        before: list[str] = []
        while not self._closed.wait(ASK_SECONDS):
            if time.monotonic() > self._watched_until:
                continue
            silent = self._silent()
            # One slow answer on a busy host is no outage.
            down, before = tuple(name for name in silent if name in before), silent
            if down != self._down:
                self._down = down
                self._changed()

    def _silent(self) -> list[str]:
        try:
            states = self._status().services
        except StormplanError:
            return ["gateway"]
        return [name for name in catalogue("values")["outage"] if states.get(name) != SERVING]
