"""A whole deployment on one host: NATS, Redis and a process for each service."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import IO

import stormplan
from stormplan import catalog
from stormplan.client import Client
from stormplan.errors import BadInput, StormplanError
from stormplan.folder import UP_LOCK, UP_STATE, locked, private_folder, secret, write_private
from stormplan.gateway import GATEWAY
from stormplan.gateway.tokens import Tokens
from stormplan.model.deployment import SERVING, Status
from stormplan.service import Listener
from stormplan.serving import servers, supervisor
from stormplan.serving.listening import require_safe
from stormplan.serving.servers import LOOPBACK
from stormplan.serving.supervisor import Child
from stormplan.transport import wire

START_SECONDS = 180
DRAIN_SECONDS = 5
# What would make a child listen or connect otherwise than its deployment says.
_NOT_INHERITED = (
    *("HOST", "PORT", "LOOPBACK_PORT", "HTTP_PORT", "METRICS_PORT", "SERVER"),
    *("TLS_CA", "TLS_CERT", "TLS_KEY", "TOKEN", "TOKEN_FILE", "NATS_REPLICAS"),
)


class Deployment:
    def __init__(
        self,
        root: Path,
        listener: Listener,
        only: Sequence[str] = (),
        http_port: int = 0,
        metrics: bool = False,
    ) -> None:
        require_safe(listener)
        self.root = root.absolute()
        self._listener = listener
        self._http_port = http_port
        self._metrics = metrics
        names = [catalog.manifest(name).name for name in only or catalog.manifests()]
        self._names = list(dict.fromkeys([GATEWAY, *names]))
        self._services: list[Child] = []
        self._servers: list[Child] = []
        self._recorded: dict[str, int] = {}

    @property
    def pids(self) -> dict[str, int]:
        return {child.name: child.pid for child in (*self._services, *self._servers)}

    @contextmanager
    def running(self) -> Iterator["Deployment"]:
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(self.root / UP_LOCK, wait=False))
            except BlockingIOError as error:
                raise BadInput(
                    f"{self.root}: stormplan is already up on this folder; "
                    "stop it, or give another --data"
                ) from error
            # The children of a killed `up` hold this for the moment that they take to end.
            lock = stack.enter_context(locked(self.root / "run/children.lock"))
            stack.callback(supervisor.stop, self._servers, DRAIN_SECONDS)
            stack.callback(supervisor.stop, self._services, DRAIN_SECONDS + 3)
            self._launch(lock)
            yield self

    def connect(self, timeout: float = 120) -> Client:
        """Return a client of the admin's."""
        return stormplan.connect(self._inside, token=self.token, ca="", timeout=timeout)

    def wait_until_healthy(self, stop: Event) -> Status | None:
        """Return None if told to stop first."""
        give_up, waiting = time.monotonic() + START_SECONDS, "the gateway does not answer"
        with self.connect(timeout=10) as sp:
            while not stop.wait(0.2):
                for child in (*self._servers, *self._services):
                    if child.status is not None:
                        kind = BadInput if child.status == 2 else StormplanError
                        # One install command for all, instead of one for each service in turn.
                        cause = re.sub(r'"\.\[\w+\]"', '".[all]"', child.last_words())
                        raise kind(f"{child.name} did not start: {cause}")
                if time.monotonic() > give_up:
                    raise StormplanError(f"not healthy after {START_SECONDS} s: {waiting}")
                with suppress(StormplanError):
                    status = sp.gateway.status()
                    if status.healthy:
                        return status
                    waiting = "; ".join(
                        f"{n}: {s}" for n, s in status.services.items() if s != SERVING
                    )
        return None

    def supervise(self, stop: Event, tell: Callable[[str], None], patience: float) -> None:
        """Restart what dies, and what gives no answer for `patience` seconds."""
        from stormplan.bus.connection import Connection
        from stormplan.serving import liveness, probe

        with closing(Connection(secret(self.root, "nats-url"), "stormplan-up")) as nats:
            probes = {
                "nats": liveness.nats(nats, self.root / "nats"),
                "redis": liveness.redis(secret(self.root, "redis-url")),
            }
            for name in self._names:
                probes[name] = partial(probe.healthy, self._ports[name], liveness.SECONDS)
            for child in (children := (*self._servers, *self._services)):
                dump = child in self._services
                watching = (child, probes[child.name], patience, START_SECONDS, stop, dump)
                Thread(target=liveness.watch, args=watching, daemon=True).start()
            while not stop.wait(0.1):
                for child in children:
                    if reason := child.tend():
                        tell(f"{child.name} {reason}; restarted; see {child.log}")
                if self._recorded != self.pids:
                    self._record()

    def _launch(self, lock: IO[bytes]) -> None:
        root, listener, ports = self.root, self._listener, self._choose_ports()
        launches = {
            "nats": servers.nats(root, ports["nats"]),
            "redis": servers.redis(root, ports["redis"]),
        }
        self.token = Tokens(root).admin()
        secret(root, "service-token")
        self.address = wire.join_address(listener.host, ports["public"])
        self._inside = f"{LOOPBACK}:{ports[GATEWAY]}"
        dropped = {f"STORMPLAN_{name}" for name in _NOT_INHERITED}
        environment = {name: value for name, value in os.environ.items() if name not in dropped} | {
            "STORMPLAN_DATA": str(root),
            "STORMPLAN_NATS_URL_FILE": str(launches["nats"].url_file),
            "STORMPLAN_REDIS_URL_FILE": str(launches["redis"].url_file),
            "STORMPLAN_SERVICE_TOKEN_FILE": str(root / "secrets/service-token"),
            "STORMPLAN_PEERS": ",".join(f"{name}={LOOPBACK}:{ports[name]}" for name in self._names),
        }
        logs = private_folder(root / "logs")
        for name, (command, folder, _) in launches.items():
            self._servers.append(
                Child(name, command, environment, logs / f"{name}.log", lock, folder)
            )
        for name in self._names:
            command = [
                sys.executable,
                "-P",
                "-m",
                "stormplan",
                "serve",
                name,
                *self._flags(name, ports),
            ]
            self._services.append(Child(name, command, environment, logs / f"{name}.log", lock))
        self._ports = ports
        self._record()

    def _flags(self, name: str, ports: dict[str, int]) -> list[str]:
        listener = self._listener
        flags = {
            "host": listener.host,
            "tls-cert": listener.cert,
            "tls-key": listener.key,
            "loopback-port": ports[name],
            "port": ports["public"] if name == GATEWAY and ports["public"] != ports[name] else None,
            "http-port": ports.get(f"{name}-http"),
            "metrics-port": ports.get(f"{name}-metrics"),
            "drain": DRAIN_SECONDS,
        }
        return [f"--{flag}={value}" for flag, value in flags.items() if value is not None]

    def _choose_ports(self) -> dict[str, int]:
        """Keep the ports of the folder's last run where they are free, so that addresses last."""
        listener, before = self._listener, {}
        with suppress(OSError, ValueError, LookupError):
            before = json.loads((self.root / UP_STATE).read_bytes())["ports"]
        asked = {"public": listener.port, "desk-http": self._http_port}
        ports = {name: port for name, port in asked.items() if port}
        for port in ports.values():
            if not servers.is_free(port, listener.host):
                raise BadInput(f"cannot listen on {listener.host} at port {port}; is it taken?")
        shared = listener.cert is None and listener.host == LOOPBACK
        wanted = ["public", "nats", "redis", *self._names[shared:]]
        wanted += [f"{name}-http" for name in self._names if catalog.manifest(name).http]
        wanted += [f"{name}-metrics" for name in self._names if self._metrics]
        free = (port for port in servers.free_ports() if port not in before.values())
        for name in wanted:
            old = before.get(name, 0)
            usable = old and old not in ports.values() and servers.is_free(old)
            ports.setdefault(name, old if usable else next(free))
        ports.setdefault(GATEWAY, ports["public"])
        return {name: ports[name] for name in (GATEWAY, *wanted)}

    def _record(self) -> None:
        """Say where everything is; on a full disk, that waits until there is room."""
        state = {"format": 1, "inside": self._inside, "ports": self._ports, "pids": self.pids}
        targets = [
            {
                "targets": [wire.join_address(self._listener.host, port)],
                "labels": {"component": name},
            }
            for name in self._names
            if (port := self._ports.get(f"{name}-metrics"))
        ]
        with suppress(OSError):
            write_private(self.root / UP_STATE, json.dumps(state))
            write_private(self.root / "run/metrics.json", json.dumps(targets))
            self._recorded = self.pids
