import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Declaration(_message.Message):
    __slots__ = ("level", "hazard", "at", "converts", "ends")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    CONVERTS_FIELD_NUMBER: _ClassVar[int]
    ENDS_FIELD_NUMBER: _ClassVar[int]
    level: str
    hazard: str
    at: _timestamp_pb2.Timestamp
    converts: str
    ends: bool
    def __init__(self, level: _Optional[str] = ..., hazard: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., converts: _Optional[str] = ..., ends: _Optional[bool] = ...) -> None: ...

class Fact(_message.Message):
    __slots__ = ("condition", "holds", "at")
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    HOLDS_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    condition: str
    holds: bool
    at: _timestamp_pb2.Timestamp
    def __init__(self, condition: _Optional[str] = ..., holds: _Optional[bool] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Tick(_message.Message):
    __slots__ = ("step", "occurrence", "at", "by", "skipped")
    STEP_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCE_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    step: str
    occurrence: int
    at: _timestamp_pb2.Timestamp
    by: str
    skipped: bool
    def __init__(self, step: _Optional[str] = ..., occurrence: _Optional[int] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., by: _Optional[str] = ..., skipped: _Optional[bool] = ...) -> None: ...

class Capacity(_message.Message):
    __slots__ = ("name", "teams")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    name: str
    teams: int
    def __init__(self, name: _Optional[str] = ..., teams: _Optional[int] = ...) -> None: ...

class DirectiveStage(_message.Message):
    __slots__ = ("steps",)
    STEPS_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, steps: _Optional[_Iterable[str]] = ...) -> None: ...

class Directive(_message.Message):
    __slots__ = ("text", "stages", "withheld")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    STAGES_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    text: str
    stages: _containers.RepeatedCompositeFieldContainer[DirectiveStage]
    withheld: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, text: _Optional[str] = ..., stages: _Optional[_Iterable[_Union[DirectiveStage, _Mapping]]] = ..., withheld: _Optional[_Iterable[str]] = ...) -> None: ...

class Situation(_message.Message):
    __slots__ = ("declarations", "now", "landfall", "passed", "facts", "ticks", "unavailable", "capacities", "directives")
    DECLARATIONS_FIELD_NUMBER: _ClassVar[int]
    NOW_FIELD_NUMBER: _ClassVar[int]
    LANDFALL_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    UNAVAILABLE_FIELD_NUMBER: _ClassVar[int]
    CAPACITIES_FIELD_NUMBER: _ClassVar[int]
    DIRECTIVES_FIELD_NUMBER: _ClassVar[int]
    declarations: _containers.RepeatedCompositeFieldContainer[Declaration]
    now: _timestamp_pb2.Timestamp
    landfall: _timestamp_pb2.Timestamp
    passed: _timestamp_pb2.Timestamp
    facts: _containers.RepeatedCompositeFieldContainer[Fact]
    ticks: _containers.RepeatedCompositeFieldContainer[Tick]
    unavailable: _containers.RepeatedScalarFieldContainer[str]
    capacities: _containers.RepeatedCompositeFieldContainer[Capacity]
    directives: _containers.RepeatedCompositeFieldContainer[Directive]
    def __init__(self, declarations: _Optional[_Iterable[_Union[Declaration, _Mapping]]] = ..., now: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., landfall: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., passed: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., facts: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ..., ticks: _Optional[_Iterable[_Union[Tick, _Mapping]]] = ..., unavailable: _Optional[_Iterable[str]] = ..., capacities: _Optional[_Iterable[_Union[Capacity, _Mapping]]] = ..., directives: _Optional[_Iterable[_Union[Directive, _Mapping]]] = ...) -> None: ...
