"""Cases that last as long as one caller's stream, with their record in memory."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import chain

from stormplan.errors import BadInput
from stormplan.model.goals import CaseEvent
from stormplan_recognizer.recognition import Recognition
from stormplan_recognizer.streaming.store import MAX_IN_MEMORY, MemoryStore
from stormplan_recognizer.streaming.tracker import Answers, Tracker

MAX_EVENTS = 1_000_000


class Session:
    def __init__(self, timeout: float) -> None:
        self.recognition: Recognition
        """May be replaced between events; each case moves over with its next."""
        self._events: dict[str, dict[int, CaseEvent]] = defaultdict(dict)
        self._highest: dict[str, int] = defaultdict(int)
        self._count, self._swept = 0, -math.inf
        self._tracker = Tracker(
            MemoryStore(),
            lambda names: dict.fromkeys(names, self.recognition),
            lambda cases: chain.from_iterable(self._events[case].values() for case in cases),
            timeout,
        )

    def take(self, event: CaseEvent, now: float) -> Answers:
        """Return the event's answer, after those of any cases whose gaps have timed out."""
        self._count += 1
        if self._count > MAX_EVENTS or len(self._events) > MAX_IN_MEMORY:
            raise BadInput(
                f"a stream takes {MAX_EVENTS:,} events of {MAX_IN_MEMORY:,} cases; open another"
            )
        if not event.sequence:
            event = replace(event, sequence=self._highest[event.case] + 1)
        self._highest[event.case] = max(self._highest[event.case], event.sequence)
        self._events[event.case].setdefault(event.sequence, event)
        flagged = self.timed_out(now) if now >= self._swept + 1 else []
        return flagged + self._tracker.take([event], now)

    def timed_out(self, now: float) -> Answers:
        names, answers = self._tracker.sweep(now, MAX_IN_MEMORY)
        self._tracker.swept(names, now)
        self._swept = now
        return [answer for answer in answers if answer.get("lost") and not answer["awaited"]]
