"""Where a night is played: the processes, who restarts them, and how to reach them."""

import json
import os
import shutil
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import IO

import stormplan
from drill import isolation
from drill.caller import Caller, Stuck
from stormplan import caller
from stormplan.client import Client
from stormplan.folder import ADMIN_TOKEN, UP_STATE
from stormplan.serving import supervisor
from stormplan.serving.supervisor import Child
from stormplan.transport.local import LocalTransport

CALL_SECONDS = 30
STORMPLAN = (sys.executable, "-P", "-m", "stormplan")
_ADMIN = caller.Caller(name="admin", role="admin")


class Site(ABC):
    nats_url: str
    redis_url: str
    network: isolation.Network

    def __init__(self, folder: Path, logs: Path, lock: IO[bytes]) -> None:
        self.folder = folder
        self.disks: dict[str, Path] = {}
        self.lost: set[str] = set()
        """The processes that are not restarted for now."""
        self._logs = logs
        self._lock = lock
        self._children: dict[str, Child] = {}

    @contextmanager
    def running(self) -> Iterator[Client]:
        """Give a client of the admin's, once all is healthy."""
        stop = Event()
        tending = Thread(target=self._supervise, args=(stop,))
        try:
            self._start()
            with self._connect() as sp:
                self._await(lambda: self.whole() and sp.gateway.status().healthy)
                tending.start()
                yield sp
        finally:
            stop.set()
            if tending.is_alive():
                tending.join()
            self._stop()

    def pid(self, name: str) -> int:
        return self._children[name].pid

    def signal(self, name: str, number: signal.Signals) -> None:
        self._children[name].send(number)

    def whole(self) -> bool:
        """Whether the processes that `status` does not speak for are ready too."""
        return True

    def elected(self) -> float:
        """Return when NATS last elected a leader, as a Unix time."""
        return 0.0

    def report(self) -> str:
        """Return the servers' own account of their state, for finding why a night is stuck."""
        return ""

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _connect(self) -> Client: ...

    def _stop(self) -> None:
        for child in reversed(self._children.values()):
            child.finish(0)

    def _launch(self, name: str, command: Sequence[str | Path], **settings: object) -> None:
        own = {f"STORMPLAN_{key.upper()}": str(value) for key, value in settings.items()}
        log, environment = self._logs / f"{name}.log", os.environ | own
        words = [str(word) for word in command]
        self._children[name] = Child(name, words, environment, log, self._lock, self.folder)

    def _await(self, ready: Callable[[], bool]) -> None:
        def look() -> bool:
            for child in self._children.values():
                if child.status is not None:
                    raise Stuck(f"{child.name} did not start: {child.last_words()}")
            return ready()

        Caller().until("a healthy start", look)

    def _supervise(self, stop: Event) -> None:
        while not stop.wait(0.1):
            for name in self._children.keys() - self.lost:
                self._children[name].tend()


class Process(Site):
    """Every service in the drill's own process: no server, and so nothing to strike."""

    def _start(self) -> None:
        pass

    def _connect(self) -> Client:
        return Client(LocalTransport(self.folder / "data", caller=_ADMIN))


class Host(Site):
    """`stormplan up`, with its one NATS and its SQLite, and everything on one disk."""

    def pid(self, name: str) -> int:
        return int(json.loads((self._data / UP_STATE).read_bytes())["pids"][name])

    def signal(self, name: str, number: signal.Signals) -> None:
        os.kill(self.pid(name), number)

    def _start(self) -> None:
        self._data = self.disks["host"] = isolation.disk(self.folder / "host", 400)
        self._launch("up", [*STORMPLAN, "up", "--data", self._data])

    def _connect(self) -> Client:
        self._await((self._data / UP_STATE).exists)
        address = json.loads((self._data / UP_STATE).read_bytes())["inside"]
        self.nats_url, self.redis_url, token = (
            (self._data / name).read_text(encoding="utf-8")
            for name in ("secrets/nats-url", "secrets/redis-url", ADMIN_TOKEN)
        )
        return stormplan.connect(address, token=token, ca="", timeout=CALL_SECONDS)

    def _stop(self) -> None:
        supervisor.stop(list(self._children.values()), 20)
        with suppress(FileNotFoundError):
            shutil.copytree(self._data / "logs", self._logs, dirs_exist_ok=True)
