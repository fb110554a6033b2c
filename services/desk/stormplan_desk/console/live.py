"""One watch on the record, shared by every open page."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from threading import Event, Lock, Thread

from stormplan.client import Client
from stormplan.errors import StormplanError


class Changes:
    """Keeps when each topic last changed, so a page that was away misses nothing."""

    def __init__(self, sp: Client) -> None:
        self._sp = sp
        self._changed = {"reset": time.time_ns()}
        self._waiting: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}
        self._announcing = Lock()
        self._closed = Event()

    def start(self) -> None:
        Thread(target=self._watch, name="console-watch", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._wake()

    def announce(self, topic: str) -> None:
        """Every page redraws on "reset"."""
        with self._announcing:
            self._changed = self._changed | {topic: time.time_ns()}
        self._wake()

    async def since(self, moment: int) -> AsyncIterator[str]:
        """Yield server-sent events. Each comes of a word from the desk, so silence is an outage."""
        woken = asyncio.Event()
        self._waiting[woken] = asyncio.get_running_loop()
        try:
            while not self._closed.is_set():
                changed = self._changed
                topics = [topic for topic, when in changed.items() if when > moment]
                moment = max(moment, *changed.values())
                yield f"data: {json.dumps({'topics': topics, 'since': str(moment)})}\n\n"
                await woken.wait()
                woken.clear()
        finally:
            del self._waiting[woken]

    def _watch(self) -> None:
        cursor = None
        while not self._closed.is_set():
            with suppress(StormplanError), closing(self._sp.desk.watch(cursor)) as notices:
                for notice in notices:
                    self.announce("reset" if cursor is None else notice.topic)
                    cursor = notice.cursor
                    if self._closed.is_set():
                        return
            self._closed.wait(0.5)

    def _wake(self) -> None:
        for woken, loop in self._waiting.copy().items():
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(woken.set)
