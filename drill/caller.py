"""A caller as the API asks for: it sends a refused call again, unchanged and with its key."""

import time
from collections.abc import Callable
from threading import Event
from typing import ParamSpec, TypeVar

from stormplan.errors import Cancelled, Unavailable

P = ParamSpec("P")
T = TypeVar("T")
PATIENCE = 120.0
"""Seconds; it is only there to end a hang."""
_LONG = 15.0


class Stuck(Exception):
    """What was acknowledged has not happened, long after it should have."""


class Caller:
    def __init__(
        self, patience: float = PATIENCE, doubt: Callable[[], None] = lambda: None
    ) -> None:
        """`doubt` is asked during a long wait, and raises `Stuck` if it can never end."""
        self._doubt = doubt
        self.patience = patience
        self.refusals = 0
        self.stopped = Event()

    def insist(self, call: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        name = getattr(call, "__name__", "a call")
        return self.until(f"an answer to {name}", lambda: [call(*arguments, **options)])[0]

    def until(self, what: str, look: Callable[[], T | None]) -> T:
        """Return the first true value of `look`, which is asked ever less often."""
        began, refusal = time.monotonic(), ""
        while True:
            try:
                if found := look():
                    return found
                if time.monotonic() > began + _LONG:
                    self._doubt()
            except (Unavailable, Cancelled) as error:
                self.refusals += 1
                refusal = f"; the last refusal: {error}"
            waited = time.monotonic() - began
            if self.stopped.wait(min(0.03 + waited / 3, 0.4)) or waited > self.patience:
                raise Stuck(f"waited in vain for {what}{refusal}")
