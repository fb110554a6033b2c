from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class Triple(_message.Message):
    __slots__ = ("line", "subject", "predicate", "object", "modifiers", "confidence", "time", "place", "negated", "start")
    LINE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PREDICATE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    MODIFIERS_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    NEGATED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    line: int
    subject: str
    predicate: str
    object: str
    modifiers: _containers.RepeatedScalarFieldContainer[str]
    confidence: float
    time: str
    place: str
    negated: bool
    start: int
    def __init__(self, line: _Optional[int] = ..., subject: _Optional[str] = ..., predicate: _Optional[str] = ..., object: _Optional[str] = ..., modifiers: _Optional[_Iterable[str]] = ..., confidence: _Optional[float] = ..., time: _Optional[str] = ..., place: _Optional[str] = ..., negated: _Optional[bool] = ..., start: _Optional[int] = ...) -> None: ...
