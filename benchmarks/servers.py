"""Real servers for tests and benchmarks: NATS or Redis alone, and a whole `stormplan up`."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self, TypeVar

import psutil

import stormplan
from stormplan.errors import Unavailable
from stormplan.model.deployment import Status
from stormplan.serving import servers

T = TypeVar("T")


def eventually(condition: Callable[[], T], seconds: float = 120) -> T:
    """Return the condition's first true value. The limit is only there to end a hang."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.05)
    return value


class Server:
    """One server, set up as `up` sets it up, which can be killed and started again."""

    def __init__(self, kind: Literal["nats", "redis"], data: Path) -> None:
        self.port = next(servers.free_ports())
        self._launch: servers.Launch = getattr(servers, kind)(data, self.port)
        self.url = self._launch.url_file.read_text(encoding="utf-8")
        self.folder = self._launch.folder

    def start(self) -> None:
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(
            self._launch.command, cwd=self.folder, stdout=quiet, stderr=quiet
        )
        eventually(lambda: _listens(self.port))

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class Up:
    """`stormplan up`, once it is healthy."""

    def __init__(self, data: Path, *flags: str) -> None:
        self.data = data
        command = [sys.executable, "-m", "stormplan", "up", "--data", str(data), "--json", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self.process.stdout
        with self.process.stdout as output:
            line = output.readline()
        if not line:
            raise RuntimeError(f"stormplan up ended with status {self.process.wait()}")
        self.said = json.loads(line)
        self.server: str = self.said["server"]
        self.token: str = self.said["token"]
        self.client = stormplan.connect(self.server, token=self.token)

    @property
    def pids(self) -> dict[str, int]:
        return dict(json.loads((self.data / "run/up.json").read_bytes())["pids"])

    @property
    def ports(self) -> dict[str, int]:
        return dict(json.loads((self.data / "run/up.json").read_bytes())["ports"])

    def megabytes(self) -> dict[str, float]:
        """Return each process's resident memory."""
        return {n: psutil.Process(pid).memory_info().rss / 2**20 for n, pid in self.pids.items()}

    def secret(self, name: str) -> str:
        """Return, for example, "nats-url" or "redis-url"."""
        return (self.data / "secrets" / name).read_text(encoding="utf-8")

    def kill(self, name: str) -> None:
        """`kill -9` a service, "nats" or "redis", and wait until it has been started again."""
        pid = self.pids[name]
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: self.pids[name] != pid)

    def pause(self, *names: str) -> dict[str, int]:
        """Send SIGSTOP, which takes a moment, and return the ids once all have stopped."""
        pids = {name: self.pids[name] for name in names}
        processes = [*map(psutil.Process, pids.values())]
        for process in processes:
            process.suspend()
        eventually(lambda: all(one.status() == psutil.STATUS_STOPPED for one in processes))
        return pids

    def wait_until_healthy(self) -> Status:
        """Return a healthy status: any other lacks the counts of whatever was slow to answer."""

        def healthy() -> list[Status]:
            with suppress(Unavailable):
                return [status] if (status := self.client.gateway.status()).healthy else []
            return []

        return eventually(healthy)[0]

    def stop(self) -> None:
        self.client.close()
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((servers.LOOPBACK, port)) == 0
