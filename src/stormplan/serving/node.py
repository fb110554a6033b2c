"""One server process: a service with its port, its share of the bus and its background tasks."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from prometheus_client import REGISTRY, start_http_server

from stormplan import catalog
from stormplan.bus.jetstream import JetStreamBus
from stormplan.bus.topology import Tuning
from stormplan.caller import service_caller
from stormplan.chores import Chores
from stormplan.client import Client
from stormplan.contract import methods
from stormplan.errors import BadInput, NotFound
from stormplan.folder import secret, setting
from stormplan.gateway import GATEWAY
from stormplan.gateway.tokens import Tokens
from stormplan.model.deployment import ServiceReport
from stormplan.priority import Priority
from stormplan.service import Context, Listener, load
from stormplan.serving import routes
from stormplan.serving.access import Access
from stormplan.serving.gauges import Gauges
from stormplan.serving.listening import require_safe
from stormplan.serving.server import Server
from stormplan.transport.local import LocalTransport
from stormplan.transport.remote import RemoteTransport

ALL = "all"


@dataclass(frozen=True, kw_only=True)
class Settings:
    root: Path
    listeners: Sequence[Listener] = (Listener(),)
    http: Listener | None = None
    metrics: Listener | None = None
    peers: Mapping[str, str] = field(default_factory=dict)
    workers: int | None = None
    queue: int = 128
    grace: float = 10.0
    replicas: int = 1


class Node:
    """Without NATS, the services that this one needs run in its process, as for `connect()`."""

    def __init__(self, name: str, settings: Settings) -> None:
        for listener in (*settings.listeners, settings.http, settings.metrics):
            if listener:
                require_safe(listener)
        self._name = name
        self._names = list(catalog.manifests()) if name == ALL else [catalog.manifest(name).name]
        self._settings = settings
        self._priority = Priority()
        self._bus: JetStreamBus | None = None
        self._ready = False
        self.addresses: list[str] = []

    @contextmanager
    def serving(self) -> Iterator["Node"]:
        """Answer calls, loading each service on first use; on leaving, drain."""
        settings = self._settings
        token = setting("service_token") or secret(settings.root, "service-token")
        if len(token) < 32:
            raise BadInput("STORMPLAN_SERVICE_TOKEN is too short; use 32 random characters or more")
        with ExitStack() as self._closing:
            passed_on = self._connect(token)
            served = [each for name in self._names for each in routes.hosted(name, self._service)]
            self._server = Server(
                [*served, *passed_on, routes.monitor(self._report)],
                Access(Tokens(settings.root), token),
                self._priority,
                workers=settings.workers or _workers(self._name),
                queue=settings.queue,
            )
            self.addresses = [self._server.listen(listener) for listener in settings.listeners]
            if settings.metrics:
                gauges = Gauges(settings.root, lambda: [*map(self._report, self._names)])
                REGISTRY.register(gauges)
                self._closing.callback(REGISTRY.unregister, gauges)
                _serve_metrics(settings.metrics)
            self._server.start()
            try:
                yield self
            finally:
                self._drain()

    def start_work(self) -> None:
        """Load and warm the services, begin on the bus, and report healthy."""
        services = [self._service(name) for name in self._names]
        # Python's own pace, not a command's: a failed call leaves its request in a cycle.
        gc.set_threshold(700)
        for loaded in services:
            loaded.service.warm()
            if self._bus:
                for consumption, consume in loaded.consumers.values():
                    self._bus.consume(consumption, consume)
                self._closing.callback(Chores(loaded).stop, self._settings.grace / 4)
        # The libraries and models stay for good, so no later collection need scan them.
        gc.collect()
        gc.freeze()
        self._ready = True
        self._server.set_healthy(True)

    def check(self) -> None:
        """Report unhealthy while a handler hangs, so that a supervisor restarts the process."""
        self._server.set_healthy(not (self._bus and self._bus.stuck()))

    def _connect(self, token: str) -> list[routes.Route]:
        """Join the deployment, if there is one, and return the routes to its other services."""
        name, settings, nats = self._name, self._settings, setting("nats_url")
        if nats is None:
            if settings.peers:
                raise BadInput("--peers needs the deployment's NATS too, in STORMPLAN_NATS_URL")
            self.local = LocalTransport(settings.root, http=settings.http)
            self._closing.callback(self.local.close)
            self._service = self.local.service
            return []
        if name == ALL:
            raise BadInput("with NATS, each service is a process of its own; use: stormplan up")
        others = {catalog.manifest(peer).name: at for peer, at in settings.peers.items()}
        if name == GATEWAY:
            others.pop(GATEWAY, None)
        peers = RemoteTransport(others, token)
        self._closing.callback(peers.close)
        tuning = Tuning(replicas=settings.replicas)
        self._bus = JetStreamBus(nats, name, tuning=tuning, priority=self._priority)
        self._closing.callback(self._bus.close)
        client = Client(peers.acting_for(service_caller(name)))
        redis = setting("redis_url")
        loaded = load(Context(name, client, self._bus, settings.root, redis, settings.http))
        self._closing.callback(loaded.service.close)
        self._service = lambda name: loaded
        if name != GATEWAY:
            return []
        elsewhere = [other for other in catalog.manifests() if other != GATEWAY]
        return [routes.forwarding(m, peers) for other in elsewhere for m in methods(other).values()]

    def _report(self, name: str) -> ServiceReport:
        if name not in self._names:
            raise NotFound(f"this server runs {', '.join(self._names)}, not {name}")
        if not self._ready:
            return ServiceReport("starting")
        report = self._service(name).report()
        if self._bus and not self._bus.connection.connected:
            state = f"answers calls, but cannot reach NATS: {self._bus.connection.problem}"
            return replace(report, state=state)
        if stuck := self._bus and self._bus.stuck():
            return replace(report, state=f"answers calls, but its work on {stuck[0]} hangs")
        return report

    def _drain(self) -> None:
        with ThreadPoolExecutor(1) as beside:
            if self._bus:
                beside.submit(self._bus.stop_consuming, self._settings.grace)
            self._server.stop(self._settings.grace)


def _serve_metrics(at: Listener) -> None:
    cert, key = (str(path) if path else None for path in (at.cert, at.key))
    try:
        start_http_server(at.port, at.host, certfile=cert, keyfile=key)
    except OSError as error:
        raise BadInput(f"cannot serve metrics on port {at.port}: {error.strerror}") from error


def _workers(name: str) -> int:
    """A process that answers for several services, as the gateway does, takes their largest."""
    if name in (ALL, GATEWAY):
        return max(manifest.workers for manifest in catalog.manifests().values())
    return catalog.manifest(name).workers
