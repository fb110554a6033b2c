import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import advisor_pb2 as _advisor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FileReportRequest(_message.Message):
    __slots__ = ("incident", "actor", "text")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    incident: str
    actor: str
    text: str
    def __init__(self, incident: _Optional[str] = ..., actor: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class FiledReport(_message.Message):
    __slots__ = ("id", "incident", "actor", "by", "at", "marking", "failure", "text")
    ID_FIELD_NUMBER: _ClassVar[int]
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    MARKING_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    id: str
    incident: str
    actor: str
    by: str
    at: _timestamp_pb2.Timestamp
    marking: _advisor_pb2.Marking
    failure: str
    text: str
    def __init__(self, id: _Optional[str] = ..., incident: _Optional[str] = ..., actor: _Optional[str] = ..., by: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., marking: _Optional[_Union[_advisor_pb2.Marking, _Mapping]] = ..., failure: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class ListReportsRequest(_message.Message):
    __slots__ = ("incident", "actor")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    incident: str
    actor: str
    def __init__(self, incident: _Optional[str] = ..., actor: _Optional[str] = ...) -> None: ...

class ListReportsResponse(_message.Message):
    __slots__ = ("reports",)
    REPORTS_FIELD_NUMBER: _ClassVar[int]
    reports: _containers.RepeatedCompositeFieldContainer[FiledReport]
    def __init__(self, reports: _Optional[_Iterable[_Union[FiledReport, _Mapping]]] = ...) -> None: ...
