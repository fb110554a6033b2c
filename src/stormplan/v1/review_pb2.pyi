import datetime

from google.protobuf import duration_pb2 as _duration_pb2
from stormplan.v1 import duty_pb2 as _duty_pb2
from stormplan.v1 import reading_pb2 as _reading_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Order(_message.Message):
    __slots__ = ("before", "after", "struck")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    STRUCK_FIELD_NUMBER: _ClassVar[int]
    before: str
    after: str
    struck: bool
    def __init__(self, before: _Optional[str] = ..., after: _Optional[str] = ..., struck: _Optional[bool] = ...) -> None: ...

class Detail(_message.Message):
    __slots__ = ("duty", "preconditions", "effects", "duration", "uses")
    DUTY_FIELD_NUMBER: _ClassVar[int]
    PRECONDITIONS_FIELD_NUMBER: _ClassVar[int]
    EFFECTS_FIELD_NUMBER: _ClassVar[int]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    duty: str
    preconditions: _containers.RepeatedScalarFieldContainer[str]
    effects: _containers.RepeatedScalarFieldContainer[str]
    duration: _duration_pb2.Duration
    uses: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, duty: _Optional[str] = ..., preconditions: _Optional[_Iterable[str]] = ..., effects: _Optional[_Iterable[str]] = ..., duration: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., uses: _Optional[_Iterable[str]] = ...) -> None: ...

class Term(_message.Message):
    __slots__ = ("text", "type", "count")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    text: str
    type: str
    count: int
    def __init__(self, text: _Optional[str] = ..., type: _Optional[str] = ..., count: _Optional[int] = ...) -> None: ...

class Merge(_message.Message):
    __slots__ = ("term", "into", "why", "undone")
    TERM_FIELD_NUMBER: _ClassVar[int]
    INTO_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    UNDONE_FIELD_NUMBER: _ClassVar[int]
    term: str
    into: str
    why: str
    undone: bool
    def __init__(self, term: _Optional[str] = ..., into: _Optional[str] = ..., why: _Optional[str] = ..., undone: _Optional[bool] = ...) -> None: ...

class Glossary(_message.Message):
    __slots__ = ("terms", "merges")
    TERMS_FIELD_NUMBER: _ClassVar[int]
    MERGES_FIELD_NUMBER: _ClassVar[int]
    terms: _containers.RepeatedCompositeFieldContainer[Term]
    merges: _containers.RepeatedCompositeFieldContainer[Merge]
    def __init__(self, terms: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., merges: _Optional[_Iterable[_Union[Merge, _Mapping]]] = ...) -> None: ...

class Review(_message.Message):
    __slots__ = ("reading", "edited", "deleted", "orders", "details", "types", "merges", "groups", "dismissed")
    READING_FIELD_NUMBER: _ClassVar[int]
    EDITED_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    ORDERS_FIELD_NUMBER: _ClassVar[int]
    DETAILS_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    MERGES_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    DISMISSED_FIELD_NUMBER: _ClassVar[int]
    reading: _reading_pb2.Reading
    edited: _containers.RepeatedCompositeFieldContainer[_duty_pb2.Duty]
    deleted: _containers.RepeatedScalarFieldContainer[str]
    orders: _containers.RepeatedCompositeFieldContainer[Order]
    details: _containers.RepeatedCompositeFieldContainer[Detail]
    types: _containers.RepeatedCompositeFieldContainer[Term]
    merges: _containers.RepeatedCompositeFieldContainer[Merge]
    groups: _containers.RepeatedCompositeFieldContainer[_reading_pb2.Group]
    dismissed: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, reading: _Optional[_Union[_reading_pb2.Reading, _Mapping]] = ..., edited: _Optional[_Iterable[_Union[_duty_pb2.Duty, _Mapping]]] = ..., deleted: _Optional[_Iterable[str]] = ..., orders: _Optional[_Iterable[_Union[Order, _Mapping]]] = ..., details: _Optional[_Iterable[_Union[Detail, _Mapping]]] = ..., types: _Optional[_Iterable[_Union[Term, _Mapping]]] = ..., merges: _Optional[_Iterable[_Union[Merge, _Mapping]]] = ..., groups: _Optional[_Iterable[_Union[_reading_pb2.Group, _Mapping]]] = ..., dismissed: _Optional[_Iterable[str]] = ...) -> None: ...

class Counterpart(_message.Message):
    __slots__ = ("name", "counterpart", "type", "suggestions", "count")
    NAME_FIELD_NUMBER: _ClassVar[int]
    COUNTERPART_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    name: str
    counterpart: str
    type: str
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    count: int
    def __init__(self, name: _Optional[str] = ..., counterpart: _Optional[str] = ..., type: _Optional[str] = ..., suggestions: _Optional[_Iterable[str]] = ..., count: _Optional[int] = ...) -> None: ...

class Transferred(_message.Message):
    __slots__ = ("review", "mapping")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    MAPPING_FIELD_NUMBER: _ClassVar[int]
    review: Review
    mapping: _containers.RepeatedCompositeFieldContainer[Counterpart]
    def __init__(self, review: _Optional[_Union[Review, _Mapping]] = ..., mapping: _Optional[_Iterable[_Union[Counterpart, _Mapping]]] = ...) -> None: ...
