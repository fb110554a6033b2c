"""Flows between services: what a handler receives and sends, whatever carries it."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Generic, Protocol, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)


@dataclass(frozen=True, slots=True)
class Outgoing:
    subject: str
    """Without prefix or partition: "documents"."""
    message: Message | bytes
    """Bytes are a serialized message, as an outbox stores it."""
    id: str
    """The same whenever the same thing is sent again, so that repeats can be dropped."""
    key: str = ""
    """On a partitioned subject, messages of one key (a case, a gauge) keep their order."""
    trace: str = ""
    """The W3C `traceparent` to continue, if not the current one."""

    @property
    def payload(self) -> bytes:
        message = self.message
        return message if isinstance(message, bytes) else message.SerializeToString()


@dataclass(frozen=True, slots=True)
class Delivery(Generic[M]):
    """A message that arrives at least once: its effect must be idempotent by `id`."""

    message: M
    id: str
    key: str = ""
    trace: str = ""

    def derive(self, subject: str, message: Message, *, part: str = "", key: str = "") -> Outgoing:
        """Return an output whose id follows from this one's; `part` tells several apart."""
        digest = blake2b(f"{self.id}\0{subject}\0{part}".encode(), digest_size=16).hexdigest()
        return Outgoing(subject, message, digest, key or self.key, self.trace)


class Bus(Protocol):
    def publish(self, messages: Iterable[Outgoing]) -> None:
        """Return once all are stored durably; raise `Unavailable` if some may not be."""

    def unfinished(self, subject: str) -> Iterable[Outgoing]:
        """Give the messages that wait on a subject, and leave them there."""
