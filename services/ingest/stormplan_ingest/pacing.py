"""Batches of a replay, each when it is due."""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from stormplan.model.messages import GaugeReading, Post

Item = Post | GaugeReading

BATCH = 500
BATCH_CHARACTERS = 1_000_000
TICK = 0.05
"""Items due within this many seconds travel together."""


def schedule(
    items: Iterable[Item], speed: float, rate: float, longest_pause: float
) -> Iterator[tuple[float, Item]]:
    """Give each item its seconds from the start. A `speed` or `rate` of 0 sets no limit."""
    due, last = 0.0, None
    latest: datetime | None = None
    for item in items:
        pause = 1 / rate if rate and last else 0.0
        if speed and item.time:
            if latest:
                pause = max(pause, min((item.time - latest).total_seconds() / speed, longest_pause))
            # Slight disorder costs no time, and a file that starts again is followed.
            if not latest or (latest - item.time).total_seconds() / speed > longest_pause:
                latest = item.time
            latest = max(latest, item.time)
        due, last = due + pause, item
        yield due, item


def batches(
    scheduled: Iterable[tuple[float, Item]],
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], object] = time.sleep,
) -> Iterator[list[Item]]:
    start = clock()
    batch: list[Item] = []
    size = 0
    for due, item in scheduled:
        early = start + due - clock() > TICK
        if batch and (early or len(batch) == BATCH or size > BATCH_CHARACTERS):
            yield batch
            batch, size = [], 0
        if early:
            sleep(max(0.0, start + due - clock()))
        batch.append(item)
        size += len(item.text) if isinstance(item, Post) else 0
    if batch:
        yield batch
