import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import review_pb2 as _review_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CaseEvent(_message.Message):
    __slots__ = ("case", "sequence", "activity", "model", "declared", "retracts", "incident", "actor", "time")
    CASE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    RETRACTS_FIELD_NUMBER: _ClassVar[int]
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    case: str
    sequence: int
    activity: str
    model: str
    declared: str
    retracts: int
    incident: str
    actor: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, case: _Optional[str] = ..., sequence: _Optional[int] = ..., activity: _Optional[str] = ..., model: _Optional[str] = ..., declared: _Optional[str] = ..., retracts: _Optional[int] = ..., incident: _Optional[str] = ..., actor: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ClosedCase(_message.Message):
    __slots__ = ("case", "model", "goal", "activities")
    CASE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    ACTIVITIES_FIELD_NUMBER: _ClassVar[int]
    case: str
    model: str
    goal: str
    activities: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, case: _Optional[str] = ..., model: _Optional[str] = ..., goal: _Optional[str] = ..., activities: _Optional[_Iterable[str]] = ...) -> None: ...

class ClosedLog(_message.Message):
    __slots__ = ("incident", "cases")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    CASES_FIELD_NUMBER: _ClassVar[int]
    incident: str
    cases: _containers.RepeatedCompositeFieldContainer[ClosedCase]
    def __init__(self, incident: _Optional[str] = ..., cases: _Optional[_Iterable[_Union[ClosedCase, _Mapping]]] = ...) -> None: ...

class CaseEventsRequest(_message.Message):
    __slots__ = ("cases",)
    CASES_FIELD_NUMBER: _ClassVar[int]
    cases: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, cases: _Optional[_Iterable[str]] = ...) -> None: ...

class CaseEventsResponse(_message.Message):
    __slots__ = ("events",)
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[CaseEvent]
    def __init__(self, events: _Optional[_Iterable[_Union[CaseEvent, _Mapping]]] = ...) -> None: ...

class StoredModel(_message.Message):
    __slots__ = ("name", "revision", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    revision: int
    data: bytes
    def __init__(self, name: _Optional[str] = ..., revision: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class StoredModels(_message.Message):
    __slots__ = ("models",)
    MODELS_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedCompositeFieldContainer[StoredModel]
    def __init__(self, models: _Optional[_Iterable[_Union[StoredModel, _Mapping]]] = ...) -> None: ...

class StoredModelsRequest(_message.Message):
    __slots__ = ("known",)
    class KnownEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    known: _containers.ScalarMap[str, int]
    def __init__(self, known: _Optional[_Mapping[str, int]] = ...) -> None: ...

class IncidentReviewRequest(_message.Message):
    __slots__ = ("incident",)
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    incident: str
    def __init__(self, incident: _Optional[str] = ...) -> None: ...

class IncidentReview(_message.Message):
    __slots__ = ("document", "review")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    document: str
    review: _review_pb2.Review
    def __init__(self, document: _Optional[str] = ..., review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ...) -> None: ...
