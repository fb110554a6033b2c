from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Span(_message.Message):
    __slots__ = ("role", "start", "end")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    role: str
    start: int
    end: int
    def __init__(self, role: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class Duty(_message.Message):
    __slots__ = ("id", "hazard", "level", "actor", "action", "object", "modality", "recipient", "condition", "every", "within", "quote", "section", "confidence", "phase", "levels", "exception", "timing", "actor_from", "page", "clause", "spans", "model")
    ID_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    MODALITY_FIELD_NUMBER: _ClassVar[int]
    RECIPIENT_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    EVERY_FIELD_NUMBER: _ClassVar[int]
    WITHIN_FIELD_NUMBER: _ClassVar[int]
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    EXCEPTION_FIELD_NUMBER: _ClassVar[int]
    TIMING_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FROM_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    CLAUSE_FIELD_NUMBER: _ClassVar[int]
    SPANS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    id: str
    hazard: str
    level: str
    actor: str
    action: str
    object: str
    modality: str
    recipient: str
    condition: str
    every: str
    within: str
    quote: str
    section: str
    confidence: float
    phase: str
    levels: _containers.RepeatedScalarFieldContainer[str]
    exception: str
    timing: _containers.RepeatedScalarFieldContainer[str]
    actor_from: str
    page: int
    clause: int
    spans: _containers.RepeatedCompositeFieldContainer[Span]
    model: str
    def __init__(self, id: _Optional[str] = ..., hazard: _Optional[str] = ..., level: _Optional[str] = ..., actor: _Optional[str] = ..., action: _Optional[str] = ..., object: _Optional[str] = ..., modality: _Optional[str] = ..., recipient: _Optional[str] = ..., condition: _Optional[str] = ..., every: _Optional[str] = ..., within: _Optional[str] = ..., quote: _Optional[str] = ..., section: _Optional[str] = ..., confidence: _Optional[float] = ..., phase: _Optional[str] = ..., levels: _Optional[_Iterable[str]] = ..., exception: _Optional[str] = ..., timing: _Optional[_Iterable[str]] = ..., actor_from: _Optional[str] = ..., page: _Optional[int] = ..., clause: _Optional[int] = ..., spans: _Optional[_Iterable[_Union[Span, _Mapping]]] = ..., model: _Optional[str] = ...) -> None: ...
