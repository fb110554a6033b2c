"""The recognizer on the bus: events, plans and closed logs in, and answers out."""

import gc
import logging
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from threading import Lock
from typing import TYPE_CHECKING
from uuid import uuid4

from stormplan.convert import to_proto
from stormplan.errors import BadInput
from stormplan.model.goals import DriftNotice
from stormplan.service import Context, Delivery, Outgoing, Service, background, consumes
from stormplan.v1 import event_pb2, planner_pb2
from stormplan.v1 import recognizer_pb2 as pb
from stormplan_recognizer.streaming.store import MemoryStore, RedisStore
from stormplan_recognizer.streaming.tracker import TIMEOUT, Answers, Tracker

if TYPE_CHECKING:
    from stormplan_recognizer.deployed import Deployed

logger = logging.getLogger(__name__)
if find_spec("numba") is None:
    # Said now, so that an install without the extra passes over plans instead of failing them.
    raise ModuleNotFoundError(name="numba")


class Flows(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._timeout = _seconds(context.setting("event_timeout"))
        self._tracking = Lock()
        self._plans: OrderedDict[int, None] = OrderedDict()

    def warm(self) -> None:
        # A batch's answers outlive the young generations, and each full collection then walks
        # all of Numba's objects: a fifth of the time for an event.
        gc.set_threshold(50_000)

    @cached_property
    def _deployed(self) -> "Deployed":
        from stormplan_recognizer.deployed import Deployed

        return Deployed(self.context.client)

    @cached_property
    def _tracker(self) -> Tracker:
        redis, client = self.context.redis, self.context.client
        return Tracker(
            RedisStore(redis) if redis else MemoryStore(),
            lambda names: self._deployed.get(names),
            lambda cases: client.desk.case_events(cases),
            self._timeout,
        )

    @consumes("events", event_pb2.CaseEvent, batch=1000)
    def on_events(self, batch: Sequence[Delivery[event_pb2.CaseEvent]]) -> list[Outgoing]:
        if not (events := [delivery.message for delivery in batch if delivery.message.model]):
            return []
        wanted = {event.model: event for event in events}
        self._deployed.provide({name: event.incident for name, event in wanted.items()})
        with self._tracking:
            return _updates(self._tracker.take(events, time.time()), batch[0].trace)

    @background(every=0.5)
    def sweep(self) -> bool:
        with self._tracking:
            names, answers = self._tracker.sweep(now := time.time())
        if names:
            self.context.bus.publish(_updates(answers))
            with self._tracking:
                self._tracker.swept(names, now)
        return bool(names)

    @consumes("plans", planner_pb2.SolvedTask)
    def on_plans(self, batch: Sequence[Delivery[planner_pb2.SolvedTask]]) -> None:
        for delivery in batch:
            incident, task = delivery.message.ticket.incident, delivery.message.task
            # Every tick brings a new plan, but only other steps can mean another review.
            key = hash((incident, frozenset(step.id for step in task.steps)))
            if incident and key not in self._plans:
                for hazard in (s.hazard or None for s in task.standings if s.level):
                    try:
                        self._deployed.make_levels(incident, hazard)
                    except BadInput as error:
                        # The plan itself is sound, and a dead letter would show its job as failed.
                        logger.warning("incident %s has no level models: %s", incident, error)
                self._plans[key] = None
                if len(self._plans) > 1000:
                    self._plans.popitem(last=False)

    @consumes("logs", event_pb2.ClosedLog)
    def on_logs(self, batch: Sequence[Delivery[event_pb2.ClosedLog]]) -> Iterator[Outgoing]:
        from stormplan_recognizer.nets.net import Example

        for delivery in batch:
            by_model: dict[str, list[Example]] = {}
            for case in delivery.message.cases:
                if case.goal and case.activities:
                    example = Example(case.goal, tuple(case.activities))
                    by_model.setdefault(case.model, []).append(example)
            self._deployed.provide(dict.fromkeys(by_model, delivery.message.incident))
            for name in self._deployed.get(by_model):
                if notices := self._deployed.feed(name, by_model[name], delivery.id)[1]:
                    yield delivery.derive("goals", drift_update(notices), part=name)


def _seconds(setting: str | None) -> float:
    if setting is not None and not setting.replace(".", "", 1).isdecimal():
        raise BadInput(f'STORMPLAN_EVENT_TIMEOUT is "{setting}"; give a number of seconds')
    return TIMEOUT if setting is None else float(setting)


def _updates(answers: Answers, trace: str = "") -> list[Outgoing]:
    """A batch may be cut differently when it is delivered again, so its answers' id is new."""
    update = pb.GoalUpdate(answers=answers)
    return [Outgoing("goals", update, uuid4().hex, trace=trace)] if answers else []


def drift_update(notices: Sequence[DriftNotice]) -> pb.GoalUpdate:
    return pb.GoalUpdate(notices=[to_proto(pb.DriftNotice, notice) for notice in notices])
