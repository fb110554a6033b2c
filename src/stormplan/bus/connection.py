"""One connection to NATS, on an event loop in a thread of its own."""

import asyncio
import json
import logging
import os
import ssl
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from threading import Thread
from typing import Any, TypeVar

import nats.errors
from nats.aio.client import Client
from nats.js.errors import APIError

from stormplan import telemetry
from stormplan.errors import Unavailable

log = logging.getLogger(__name__)
T = TypeVar("T")

TROUBLE = (nats.errors.Error, TimeoutError, OSError)
"""What NATS raises while it is down or electing a leader."""
_REQUEST_TIMEOUT = 3.0


class Connection:
    """Connects in the background, so that a service answers calls while NATS is down."""

    def __init__(self, urls: str, name: str) -> None:
        """`urls` is one URL, or a cluster's with commas between them."""
        self.client = Client()
        self.problem = "not connected yet"
        self.closing = False
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(_report)
        self._thread = Thread(target=self._loop.run_forever, name="nats", daemon=True)
        self._thread.start()
        self._limits: set[asyncio.Timeout] = set()
        self._background: list[object] = []
        self.start(self._stay_connected([url.strip() for url in urls.split(",")], name))
        telemetry.BUS_CONNECTED.set_function(lambda: self.connected)

    @property
    def connected(self) -> bool:
        return self.client.is_connected

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Run a coroutine from another thread."""
        if self.closing:
            work.close()
            raise Unavailable("the service is stopping")
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()
        except TROUBLE as error:
            raise Unavailable(f"NATS cannot be used: {describe(error)}") from error

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run a coroutine until the connection is closed."""
        self._background.append(asyncio.run_coroutine_threadsafe(work, self._loop))

    def require(self) -> Client:
        if not self.connected:
            raise ConnectionError(self.problem)
        return self.client

    @asynccontextmanager
    async def within(self, seconds: float) -> AsyncIterator[None]:
        """Time out after `seconds`, or as soon as the connection is lost."""
        async with asyncio.timeout(seconds) as limit:
            self._limits.add(limit)
            try:
                yield
            finally:
                self._limits.discard(limit)

    async def request(
        self, subject: str, data: bytes = b"", headers: dict[str, str] | None = None
    ) -> dict[str, Any]:
        """Return JetStream's answer to a publish or to a request of its API."""
        async with self.within(_REQUEST_TIMEOUT):
            reply = await self.require().request(
                subject, data, 2 * _REQUEST_TIMEOUT, headers=headers
            )
        answer: dict[str, Any] = json.loads(reply.data)
        if "error" in answer:
            raise APIError(**answer["error"])
        return answer

    async def api(self, path: str, /, **body: object) -> dict[str, Any]:
        """nats-py's wrappers leave out a stream's times, and the search by subject."""
        return await self.request(f"$JS.API.{path}", json.dumps(body).encode() if body else b"")

    def close(self) -> None:
        with suppress(Unavailable):
            self.run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self) -> None:
        self.closing = True
        try:
            if self.connected:
                await self.client.flush(1)
        finally:
            if self.connected:
                await self.client.close()
            if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks, timeout=1)

    async def _stay_connected(self, urls: list[str], name: str) -> None:
        """Use a new client each time: nats-py's own reconnecting can stall in repeated crashes."""
        ca = os.environ.get("STORMPLAN_TLS_CA") if urls[0].startswith("tls:") else None
        while not self.closing:
            self.client = Client()
            try:
                await self.client.connect(
                    urls,
                    tls=ssl.create_default_context(cafile=ca) if ca else None,
                    name=name,
                    error_cb=self._note,
                    allow_reconnect=False,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.2,  # type: ignore[arg-type]
                    ping_interval=1,
                    max_outstanding_pings=4,
                    flush_timeout=5,
                    skip_subject_validation=True,
                )
                while not self.client.is_closed:
                    await asyncio.sleep(0.2)
                for limit in self._limits:
                    if not limit.expired():
                        limit.reschedule(0)
            except TROUBLE as error:
                await self._note(error)
                await asyncio.sleep(0.5)

    async def _note(self, error: Exception) -> None:
        if describe(error) != self.problem:
            self.problem = describe(error)
            log.warning("NATS: %s", self.problem)


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A client whose socket broke leaves tasks and errors behind, which say nothing new."""
    if not isinstance(context.get("exception", OSError()), TROUBLE):
        loop.default_exception_handler(context)


def describe(error: Exception) -> str:
    return getattr(error, "description", None) or str(error) or "no answer in time"
