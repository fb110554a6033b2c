import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Occurrence(_message.Message):
    __slots__ = ("number", "start", "end", "due", "latest_start")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    DUE_FIELD_NUMBER: _ClassVar[int]
    LATEST_START_FIELD_NUMBER: _ClassVar[int]
    number: int
    start: _timestamp_pb2.Timestamp
    end: _timestamp_pb2.Timestamp
    due: _timestamp_pb2.Timestamp
    latest_start: _timestamp_pb2.Timestamp
    def __init__(self, number: _Optional[int] = ..., start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., end: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., due: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., latest_start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Cause(_message.Message):
    __slots__ = ("kind", "text", "through")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    THROUGH_FIELD_NUMBER: _ClassVar[int]
    kind: str
    text: str
    through: str
    def __init__(self, kind: _Optional[str] = ..., text: _Optional[str] = ..., through: _Optional[str] = ...) -> None: ...

class ScheduledStep(_message.Message):
    __slots__ = ("id", "actor", "title", "state", "after", "occurrences", "lapsed", "causes")
    ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCES_FIELD_NUMBER: _ClassVar[int]
    LAPSED_FIELD_NUMBER: _ClassVar[int]
    CAUSES_FIELD_NUMBER: _ClassVar[int]
    id: str
    actor: str
    title: str
    state: str
    after: _containers.RepeatedScalarFieldContainer[str]
    occurrences: _containers.RepeatedCompositeFieldContainer[Occurrence]
    lapsed: int
    causes: _containers.RepeatedCompositeFieldContainer[Cause]
    def __init__(self, id: _Optional[str] = ..., actor: _Optional[str] = ..., title: _Optional[str] = ..., state: _Optional[str] = ..., after: _Optional[_Iterable[str]] = ..., occurrences: _Optional[_Iterable[_Union[Occurrence, _Mapping]]] = ..., lapsed: _Optional[int] = ..., causes: _Optional[_Iterable[_Union[Cause, _Mapping]]] = ...) -> None: ...

class Difference(_message.Message):
    __slots__ = ("kind", "step", "actor", "title", "was", "now")
    KIND_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    WAS_FIELD_NUMBER: _ClassVar[int]
    NOW_FIELD_NUMBER: _ClassVar[int]
    kind: str
    step: str
    actor: str
    title: str
    was: _timestamp_pb2.Timestamp
    now: _timestamp_pb2.Timestamp
    def __init__(self, kind: _Optional[str] = ..., step: _Optional[str] = ..., actor: _Optional[str] = ..., title: _Optional[str] = ..., was: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., now: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("start", "start_assumed", "landfall", "zone", "steps", "actions", "critical_path", "differences", "partial_problem")
    START_FIELD_NUMBER: _ClassVar[int]
    START_ASSUMED_FIELD_NUMBER: _ClassVar[int]
    LANDFALL_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    CRITICAL_PATH_FIELD_NUMBER: _ClassVar[int]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_PROBLEM_FIELD_NUMBER: _ClassVar[int]
    start: _timestamp_pb2.Timestamp
    start_assumed: bool
    landfall: _timestamp_pb2.Timestamp
    zone: str
    steps: _containers.RepeatedCompositeFieldContainer[ScheduledStep]
    actions: _containers.RepeatedScalarFieldContainer[str]
    critical_path: _containers.RepeatedScalarFieldContainer[str]
    differences: _containers.RepeatedCompositeFieldContainer[Difference]
    partial_problem: str
    def __init__(self, start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., start_assumed: _Optional[bool] = ..., landfall: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., zone: _Optional[str] = ..., steps: _Optional[_Iterable[_Union[ScheduledStep, _Mapping]]] = ..., actions: _Optional[_Iterable[str]] = ..., critical_path: _Optional[_Iterable[str]] = ..., differences: _Optional[_Iterable[_Union[Difference, _Mapping]]] = ..., partial_problem: _Optional[str] = ...) -> None: ...
