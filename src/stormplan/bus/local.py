"""The bus of a single process: publishing runs the consumers, there and then."""

import logging
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from stormplan import catalog
from stormplan.bus import Outgoing
from stormplan.bus.handling import DEAD, Received, handle
from stormplan.errors import MissingExtra

if TYPE_CHECKING:
    from stormplan.service import Loaded

log = logging.getLogger(__name__)


class LocalBus:
    def __init__(self, service: "Callable[[str], Loaded]") -> None:
        self._service = service

    def publish(self, messages: Iterable[Outgoing]) -> None:
        for subject, group in groupby(messages, key=lambda message: message.subject):
            received = [Received(m.payload, m.id, m.key, m.trace) for m in group]
            for name in catalog.consumers().get(subject, ()):
                self._deliver(name, subject, received)

    def unfinished(self, subject: str) -> Iterable[Outgoing]:
        return ()

    def _deliver(self, name: str, subject: str, received: list[Received]) -> None:
        try:
            consumption, consume = self._service(name).consumers[subject]
        except MissingExtra as error:
            log.warning("%s", error)
            return
        for start in range(0, len(received), consumption.batch):
            outcome = handle(consumption, consume, received[start : start + consumption.batch])
            self.publish(outcome.outputs)
            for failure in outcome.failures:
                if failure.outage:
                    raise failure.error
                if subject != DEAD:
                    self.publish([failure.letter(name, subject, attempts=1)])
