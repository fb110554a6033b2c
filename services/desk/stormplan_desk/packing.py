"""The model's types as the record stores them: serialized protobuf, which later versions read."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar

from google.protobuf.message import Message

from stormplan.convert import from_proto, to_proto
from stormplan.model.alerts import Alert
from stormplan.model.desk.storms import Following
from stormplan.model.goals import CaseEvent
from stormplan.model.messages import FeedReport
from stormplan.model.plan import Plan
from stormplan.model.reading import Reading
from stormplan.model.review import Review
from stormplan.model.situation import Situation
from stormplan.model.storms import Fix, Site, Storm
from stormplan.model.task import Standing, Task
from stormplan.v1 import (
    alert_pb2,
    desk_storms_pb2,
    event_pb2,
    message_pb2,
    plan_pb2,
    reading_pb2,
    review_pb2,
    situation_pb2,
    storm_pb2,
    task_pb2,
)

T = TypeVar("T")

_MESSAGES: dict[type, type[Message]] = {
    Alert: alert_pb2.Alert,
    CaseEvent: event_pb2.CaseEvent,
    FeedReport: message_pb2.FeedReport,
    Fix: storm_pb2.Fix,
    Following: desk_storms_pb2.Following,
    Plan: plan_pb2.Plan,
    Reading: reading_pb2.Reading,
    Review: review_pb2.Review,
    Site: storm_pb2.Site,
    Situation: situation_pb2.Situation,
    Storm: storm_pb2.Storm,
    Task: task_pb2.Task,
}


def pack(value: object) -> bytes:
    return to_proto(_MESSAGES[type(value)], value).SerializeToString()


def unpack(kind: type[T], data: bytes) -> T:
    return from_proto(kind, _MESSAGES[kind].FromString(data))


@lru_cache(maxsize=2)
def reading(data: bytes) -> Reading:
    return unpack(Reading, data)


def pack_ladders(reading: Reading) -> bytes:
    """Return a reading that holds only what every page of its plan needs."""
    return pack(Reading(ladders=reading.ladders, scales=reading.scales, script=reading.script))


def pack_standings(standings: Iterable[Standing]) -> bytes:
    return pack(Task(domain="", problem="", standings=tuple(standings)))


def standings(data: bytes) -> tuple[Standing, ...]:
    return unpack(Task, data).standings


def pack_checklist(task: Any) -> bytes:
    """Return a task, or its message, without the bulk that a board does not show."""
    source = to_proto(task_pb2.Task, task) if isinstance(task, Task) else task
    slim = task_pb2.Task()
    slim.CopyFrom(source)
    for name in ("domain", "problem", "names", "changes", "set_aside", "merges"):
        slim.ClearField(name)
    for step in slim.steps:
        step.ClearField("needs")
        step.duty.ClearField("spans")
    return slim.SerializeToString()


def pack_log(incident: str, cases: Iterable[tuple[str, str, str, list[str]]]) -> bytes:
    """Return a `ClosedLog` of cases, each with its model, goal and activities."""
    closed = [
        event_pb2.ClosedCase(case=case, model=model, goal=goal, activities=activities)
        for case, model, goal, activities in cases
    ]
    return event_pb2.ClosedLog(incident=incident, cases=closed).SerializeToString()
