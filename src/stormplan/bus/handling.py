"""Running a handler on a batch, so that one bad message fails no other."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from google.protobuf.message import DecodeError

from stormplan.bus import Delivery, Outgoing
from stormplan.errors import BadInput, NoPlan, StormplanError, Unavailable, is_outage

if TYPE_CHECKING:
    from stormplan.service import Consume, Consumption

DEAD = "dead"
log = logging.getLogger(__name__)


class Received(NamedTuple):
    payload: bytes
    id: str
    key: str
    trace: str


class Failure(NamedTuple):
    received: Received
    error: Exception

    @property
    def outage(self) -> bool:
        """Whether something else is down, which is no fault of the message's."""
        return isinstance(self.error, Unavailable)

    @property
    def final(self) -> bool:
        """Whether another attempt could only fail in the same way."""
        return isinstance(self.error, BadInput | NoPlan | DecodeError)

    @property
    def reason(self) -> str:
        reason = str(self.error) if isinstance(self.error, StormplanError) else repr(self.error)
        return reason[:2000].encode(errors="replace").decode()

    def letter(self, service: str, subject: str, attempts: int) -> Outgoing:
        from stormplan.v1.bus_pb2 import DeadLetter

        payload, id, key, trace = self.received
        letter = DeadLetter(
            id=id,
            subject=subject,
            service=service,
            reason=self.reason,
            payload=payload,
            key=key,
            attempts=attempts,
        )
        letter.time.GetCurrentTime()
        return Outgoing(DEAD, letter, uuid4().hex, trace=trace)


@dataclass
class Outcome:
    outputs: list[Outgoing] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def handle(consumption: "Consumption", consume: "Consume", batch: Sequence[Received]) -> Outcome:
    """Run the handler, halving a batch that fails until the messages at fault stand alone."""
    parse = consumption.kind.FromString
    try:
        deliveries = [Delivery(parse(payload), id, key, trace) for payload, id, key, trace in batch]
        return Outcome(list(consume(deliveries) or ()))
    except Exception as error:
        if is_outage(error):
            outage = error if isinstance(error, Unavailable) else Unavailable(str(error))
            return Outcome(failures=[Failure(received, outage) for received in batch])
        if len(batch) == 1:
            failure = Failure(batch[0], error)
            if not failure.final:
                log.exception("a message on %s failed", consumption.subject)
            return Outcome(failures=[failure])
    first = handle(consumption, consume, batch[: len(batch) // 2])
    second = handle(consumption, consume, batch[len(batch) // 2 :])
    return Outcome(first.outputs + second.outputs, first.failures + second.failures)
