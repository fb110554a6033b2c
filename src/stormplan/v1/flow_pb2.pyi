from stormplan.v1 import reading_pb2 as _reading_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Ticket(_message.Message):
    __slots__ = ("job", "document", "incident", "revision", "hazard", "level", "drill")
    JOB_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    DRILL_FIELD_NUMBER: _ClassVar[int]
    job: str
    document: str
    incident: str
    revision: int
    hazard: str
    level: str
    drill: bool
    def __init__(self, job: _Optional[str] = ..., document: _Optional[str] = ..., incident: _Optional[str] = ..., revision: _Optional[int] = ..., hazard: _Optional[str] = ..., level: _Optional[str] = ..., drill: _Optional[bool] = ...) -> None: ...

class Ticketed(_message.Message):
    __slots__ = ("ticket",)
    TICKET_FIELD_NUMBER: _ClassVar[int]
    ticket: Ticket
    def __init__(self, ticket: _Optional[_Union[Ticket, _Mapping]] = ...) -> None: ...

class ReadJob(_message.Message):
    __slots__ = ("ticket", "name", "data")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    ticket: Ticket
    name: str
    data: bytes
    def __init__(self, ticket: _Optional[_Union[Ticket, _Mapping]] = ..., name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class ReadResult(_message.Message):
    __slots__ = ("ticket", "reading")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    READING_FIELD_NUMBER: _ClassVar[int]
    ticket: Ticket
    reading: _reading_pb2.Reading
    def __init__(self, ticket: _Optional[_Union[Ticket, _Mapping]] = ..., reading: _Optional[_Union[_reading_pb2.Reading, _Mapping]] = ...) -> None: ...
