"""What a service is written against: its calls, the subjects that it consumes, its chores."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

from google.protobuf.message import Message

from stormplan import catalog
from stormplan.bus import Bus, Delivery, Outgoing
from stormplan.caller import Call, Caller, Role
from stormplan.client import Client
from stormplan.contract import Method, methods
from stormplan.errors import StormplanError
from stormplan.folder import private_folder, setting
from stormplan.model.deployment import SERVING, ServiceReport

if TYPE_CHECKING:
    from redis import Redis

__all__ = [
    "Call",
    "Caller",
    "Context",
    "Delivery",
    "Listener",
    "Outgoing",
    "Service",
    "background",
    "consumes",
    "rpc",
]

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Listener:
    """Where to listen; beyond loopback there is always a TLS certificate and its key."""

    host: str = "127.0.0.1"
    port: int = 0
    cert: Path | None = None
    key: Path | None = None


@dataclass
class Context:
    """What a service is given."""

    name: str
    client: Client
    """Reaches the other services, in this service's own name."""
    bus: Bus
    root: Path
    """The deployment's data folder."""
    redis_url: str | None = field(default=None, repr=False)
    http: Listener | None = None
    """Where a service whose manifest says `http = true` serves the web, from `warm` on."""
    stopping: Event = field(default_factory=Event)
    woken: Event = field(default_factory=Event)

    @cached_property
    def data(self) -> Path:
        """This service's own folder, made on first use."""
        return private_folder(self.root / self.name)

    @cached_property
    def redis(self) -> "Redis | None":
        """The deployment's Redis; None in process, where state stays in memory."""
        if self.redis_url is None:
            return None
        from redis import Redis

        return Redis.from_url(self.redis_url, socket_timeout=3, health_check_interval=30)

    def setting(self, name: str) -> str | None:
        """Return STORMPLAN_<NAME>, or the text of the file that STORMPLAN_<NAME>_FILE names."""
        return setting(name)

    def client_for(self, caller: Caller) -> Client:
        """Return a client whose calls are checked and recorded as `caller`'s, a signed-in user."""
        return Client(self.client.transport.acting_for(caller))

    def wake(self) -> None:
        """Run the service's background tasks now, as after writing to an outbox."""
        self.woken.set()


@dataclass(frozen=True, slots=True)
class Rpc:
    role: Role


@dataclass(frozen=True, slots=True)
class Consumption:
    subject: str
    kind: type[Message]
    batch: int
    bulk: int


@dataclass(frozen=True, slots=True)
class Chore:
    every: float
    woken: bool


def _marking(mark: object) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        vars(function)["stormplan"] = mark
        return function

    return decorate


def rpc(role: Role) -> Callable[[F], F]:
    """Answer the proto's method of the same name, for callers of at least `role`.

    `list_duties(self, request, call)` answers `ListDuties`. It returns the response, or yields
    a stream of them; for a streamed request, `request` is an iterator.
    """
    return _marking(Rpc(role))


def consumes(
    subject: str, kind: type[Message], *, batch: int = 1, bulk: int = False
) -> Callable[[F], F]:
    """Handle `subject`: the method takes up to `batch` deliveries, and returns or yields outputs.

    The batch is acknowledged once its outputs are stored. `BadInput` and `NoPlan` send a
    message to the dead subject at once, `Unavailable` retries for as long as it takes, and any
    other error retries a few times first. A batch that fails is tried message by message.
    `bulk` work gives way to the process's calls and other subjects, and `bulk=2` to that too.
    """
    return _marking(Consumption(subject, kind, batch, bulk))


def background(every: float, *, woken: bool = True) -> Callable[[F], F]:
    """Run at start, every `every` seconds, again if it returns True, and on `context.wake()`."""
    return _marking(Chore(every, woken))


class Service:
    """The base of the one class in each `service.py`."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def warm(self) -> None:
        """Load what is slow to load. A server calls this before it reports itself healthy."""

    def counts(self) -> dict[str, int]:
        """Return figures for `stormplan status`, named as in "messages.accepted"."""
        return {}

    def links(self) -> dict[str, str]:
        """Return web addresses for `stormplan up` to print, such as "console"."""
        return {}

    def close(self) -> None:
        """Release what is held, after the last call has ended."""


@dataclass(frozen=True, slots=True)
class Handler:
    method: Method
    role: Role
    run: Callable[[Any, Call], Any]


Consume = Callable[[Sequence[Delivery[Any]]], Iterable[Outgoing] | None]


class Loaded:
    """A service's instance, with its marked methods checked against its proto and manifest."""

    def __init__(self, kind: type[Service], context: Context) -> None:
        self.context = context
        self.service = kind(context)
        self.handlers: dict[str, Handler] = {}
        self.consumers: dict[str, tuple[Consumption, Consume]] = {}
        self.chores: list[tuple[Chore, Callable[[], object]]] = []
        declared = {method.python_name: method for method in methods(context.name).values()}
        for name in dir(kind):
            match getattr(getattr(kind, name), "stormplan", None):
                case Rpc(role):
                    if name not in declared:
                        raise TypeError(f"{context.name}.proto has no method for {name}")
                    method = declared[name]
                    self.handlers[method.name] = Handler(method, role, getattr(self.service, name))
                case Consumption() as mark:
                    self.consumers[mark.subject] = (mark, getattr(self.service, name))
                case Chore() as chore:
                    self.chores.append((chore, getattr(self.service, name)))

    def handler(self, method: Method) -> Handler:
        if method.name not in self.handlers:
            raise StormplanError(f"the {method.service} service does not answer {method.name}")
        return self.handlers[method.name]

    def report(self) -> ServiceReport:
        return ServiceReport(SERVING, self.service.counts(), self.service.links())


def load(context: Context) -> Loaded:
    """Import and start the installed service that `context` names."""
    manifest = catalog.manifest(context.name)
    with catalog.needing(manifest.extra, f"the {context.name} service"):
        module = import_module(f"{manifest.package}.service")
        loaded = Loaded(getattr(module, f"{context.name.title()}Service"), context)
    if set(loaded.consumers) != set(manifest.consumes):
        raise TypeError(f"{context.name}: service.toml must say consumes = {[*loaded.consumers]}")
    return loaded
