"""Lets floods of messages give way to calls and to more urgent subjects."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

PATIENCE = 1.0
"""The longest wait before a batch, so that nothing starves."""


class Priority:
    """Work has a rank, 0 being the most urgent, and waits while any of a lower one runs."""

    def __init__(self) -> None:
        self._running: Counter[int] = Counter()
        self._expected: dict[int, float] = {}
        self._lock = Lock()

    @contextmanager
    def turn(self, rank: int, linger: float = 0.0) -> Iterator[None]:
        """`linger` keeps the claim for that many seconds more, while the next batch is fetched."""
        with self._lock:
            self._running[rank] += 1
        try:
            give_up = time.monotonic() + PATIENCE
            while (now := time.monotonic()) < give_up and any(
                self._running[other] or self._expected.get(other, 0) > now for other in range(rank)
            ):
                time.sleep(0.005)
            yield
        finally:
            with self._lock:
                self._running[rank] -= 1
                if linger:
                    self._expected[rank] = time.monotonic() + linger
