"""Finding the processes of a deployment that live and do no work, so that they are restarted."""

import asyncio
import logging
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event

from redis import Redis, RedisError

from stormplan.bus.connection import Connection
from stormplan.errors import Unavailable
from stormplan.serving.supervisor import Child

Probe = Callable[[], bool]
"""Says whether a process answered, within about `SECONDS`."""
SECONDS = 3.0
_EVERY = 1.0
_FULL_BYTES = 1 << 20


class Broken(Exception):
    """Raised by a probe whose process cannot work again until it is restarted."""


def watch(
    child: Child, probe: Probe, patience: float, start: float, stop: Event, dump: bool = False
) -> None:
    """Kill the child once it has been silent for `patience` seconds, or `start` if it is new.

    With `dump`, it is first asked to write its threads' stacks to its log.
    """
    pid, allowed, silent = child.pid, patience, 0.0
    while not stop.wait(_EVERY):
        if child.pid != pid:
            pid, allowed, silent = child.pid, start, 0.0
        began, reason = time.monotonic(), ""
        try:
            if probe():
                allowed, silent = patience, 0.0
                continue
        except Broken as error:
            reason = str(error)
        # A host that was suspended or starved has kept the probe from running too.
        silent += _EVERY + min(time.monotonic() - began, SECONDS)
        if child.pid == pid and not stop.is_set() and (reason or silent > allowed):
            if dump:
                child.send(signal.SIGUSR1)
                time.sleep(0.2)
            child.kill(reason or f"gave no answer for {allowed:g} s")


def redis(url: str) -> Probe:
    client = Redis.from_url(url, socket_timeout=SECONDS)

    def probe() -> bool:
        with suppress(RedisError):
            return bool(client.ping())
        return False

    return probe


def nats(connection: Connection, folder: Path) -> Probe:
    """On a full disk NATS turns JetStream off, and does not turn it on when there is room again."""
    logging.getLogger(Connection.__module__).setLevel(logging.ERROR)
    full = Event()

    async def watch_disk() -> None:
        while True:
            if shutil.disk_usage(folder).free < _FULL_BYTES:
                full.set()
            await asyncio.sleep(0.2)

    def probe() -> bool:
        connected = connection.connected
        try:
            connection.run(connection.api("INFO"))
        except Unavailable as error:
            if connected and full.is_set():
                raise Broken("stopped storing messages when the disk was full") from error
            return False
        full.clear()
        return True

    connection.start(watch_disk())
    return probe
