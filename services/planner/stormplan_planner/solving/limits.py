"""How long a search may take, and how much it may hold."""

import time
from collections.abc import Callable

from stormplan.errors import BadInput

SECONDS = 60.0
MEMORY = 2048
MAX_SECONDS = 86_400
MEMORY_RANGE = (256, 1 << 20)


class Exhausted(Exception):
    """A limit was reached; the message says which."""


class Limits:
    """The clock runs from the moment that this is made."""

    def __init__(
        self,
        seconds: float = SECONDS,
        memory: int = MEMORY,
        on_check: Callable[[], None] = lambda: None,
    ) -> None:
        if not 0 < seconds <= MAX_SECONDS:
            raise BadInput(f"the time limit must be above 0 and at most {MAX_SECONDS:,} seconds")
        if not MEMORY_RANGE[0] <= memory <= MEMORY_RANGE[1]:
            raise BadInput("the memory limit must be from {:,} to {:,} MiB".format(*MEMORY_RANGE))
        self.seconds = seconds
        self.memory = memory
        self._on_check = on_check
        self._deadline = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return self._deadline - time.monotonic()

    def check(self) -> None:
        """Raise if the time is up, or if nobody waits for the answer any more."""
        self._on_check()
        if self.remaining <= 0:
            raise Exhausted(f"no plan was found within {self.seconds:g} s")
