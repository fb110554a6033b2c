"""A caller as the API asks for: it sends a refused call again, unchanged and with its key."""

import time
from collections.abc import Callable
from threading import Event
from typing import ParamSpec, TypeVar

from stormplan.errors import Cancelled, Unavailable

P = ParamSpec("P")
T = TypeVar("T")
PAUSE = 0.1


class Stuck(Exception):
    """What was acknowledged has not happened, long after it should have."""


class Caller:
    def __init__(self, patience: float = 180) -> None:
        """`patience` is only there to end a hang."""
        self.patience = patience
        self.refusals = 0
        self.stopped = Event()

    def insist(self, call: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        name = getattr(call, "__name__", "a call")
        return self.until(f"an answer to {name}", lambda: [call(*arguments, **options)])[0]

    def until(self, what: str, look: Callable[[], T | None], pause: float = PAUSE) -> T:
        """Return the first true value of `look`."""
        give_up, refusal = time.monotonic() + self.patience, ""
        while True:
            try:
                if found := look():
                    return found
            except (Unavailable, Cancelled) as error:
                self.refusals += 1
                refusal = f"; the last refusal: {error}"
            if self.stopped.wait(pause) or time.monotonic() > give_up:
                raise Stuck(f"waited in vain for {what}{refusal}")
