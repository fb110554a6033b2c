"""What an operator sees of a deployment: its state, its tokens and its failed messages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from stormplan.caller import Role

SERVING = "serving"


@dataclass(frozen=True, slots=True)
class ServiceReport:
    state: str
    """`SERVING`, or why not."""
    counts: Mapping[str, int] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Status:
    services: Mapping[str, str]
    counts: Mapping[str, int]
    links: Mapping[str, str]

    @property
    def healthy(self) -> bool:
        return all(state == SERVING for state in self.services.values())


@dataclass(frozen=True, slots=True, kw_only=True)
class Token:
    name: str
    role: Role
    actors: tuple[str, ...]
    rate: float
    """Calls a second."""
    megabytes: float
    """The largest request."""
    created: datetime
    revoked: datetime | None = None
    held: bool = False
    """It came from a backup, and is refused until it is admitted."""


@dataclass(frozen=True, slots=True)
class NewToken:
    token: Token
    secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Parcel:
    """A piece of a file that a service keeps outside the record, as a backup holds it."""

    name: str
    data: bytes = field(repr=False)
    needs_bus: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class DeadLetter:
    id: str
    subject: str
    service: str
    reason: str
    attempts: int
    time: datetime
