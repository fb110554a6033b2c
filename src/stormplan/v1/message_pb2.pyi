import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import triage_pb2 as _triage_pb2
from stormplan.v1 import triple_pb2 as _triple_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class LatLon(_message.Message):
    __slots__ = ("lat", "lon")
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    lat: float
    lon: float
    def __init__(self, lat: _Optional[float] = ..., lon: _Optional[float] = ...) -> None: ...

class FeedMessage(_message.Message):
    __slots__ = ("key", "source", "author", "text", "time", "received", "at", "near")
    KEY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    NEAR_FIELD_NUMBER: _ClassVar[int]
    key: str
    source: str
    author: str
    text: str
    time: _timestamp_pb2.Timestamp
    received: _timestamp_pb2.Timestamp
    at: LatLon
    near: LatLon
    def __init__(self, key: _Optional[str] = ..., source: _Optional[str] = ..., author: _Optional[str] = ..., text: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., received: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., at: _Optional[_Union[LatLon, _Mapping]] = ..., near: _Optional[_Union[LatLon, _Mapping]] = ...) -> None: ...

class TriagedMessage(_message.Message):
    __slots__ = ("message", "triage", "triples", "complete")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TRIAGE_FIELD_NUMBER: _ClassVar[int]
    TRIPLES_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    message: FeedMessage
    triage: _triage_pb2.Triage
    triples: _containers.RepeatedCompositeFieldContainer[_triple_pb2.Triple]
    complete: bool
    def __init__(self, message: _Optional[_Union[FeedMessage, _Mapping]] = ..., triage: _Optional[_Union[_triage_pb2.Triage, _Mapping]] = ..., triples: _Optional[_Iterable[_Union[_triple_pb2.Triple, _Mapping]]] = ..., complete: _Optional[bool] = ...) -> None: ...

class TriagedMessages(_message.Message):
    __slots__ = ("messages",)
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    messages: _containers.RepeatedCompositeFieldContainer[TriagedMessage]
    def __init__(self, messages: _Optional[_Iterable[_Union[TriagedMessage, _Mapping]]] = ...) -> None: ...

class Erasure(_message.Message):
    __slots__ = ("keys", "authors", "at")
    KEYS_FIELD_NUMBER: _ClassVar[int]
    AUTHORS_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    keys: _containers.RepeatedScalarFieldContainer[str]
    authors: _containers.RepeatedScalarFieldContainer[str]
    at: _timestamp_pb2.Timestamp
    def __init__(self, keys: _Optional[_Iterable[str]] = ..., authors: _Optional[_Iterable[str]] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class GaugeReading(_message.Message):
    __slots__ = ("gauge", "time", "values", "source")
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    GAUGE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    gauge: str
    time: _timestamp_pb2.Timestamp
    values: _containers.ScalarMap[str, float]
    source: str
    def __init__(self, gauge: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., values: _Optional[_Mapping[str, float]] = ..., source: _Optional[str] = ...) -> None: ...

class Bulletin(_message.Message):
    __slots__ = ("kind", "source", "name", "data", "received")
    KIND_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    kind: str
    source: str
    name: str
    data: bytes
    received: _timestamp_pb2.Timestamp
    def __init__(self, kind: _Optional[str] = ..., source: _Optional[str] = ..., name: _Optional[str] = ..., data: _Optional[bytes] = ..., received: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class FeedHealth(_message.Message):
    __slots__ = ("name", "kind", "state", "since", "last_contact", "last_item", "error", "last_error", "gap", "seen", "accepted", "unreadable")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    LAST_CONTACT_FIELD_NUMBER: _ClassVar[int]
    LAST_ITEM_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    LAST_ERROR_FIELD_NUMBER: _ClassVar[int]
    GAP_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    UNREADABLE_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    state: str
    since: _timestamp_pb2.Timestamp
    last_contact: _timestamp_pb2.Timestamp
    last_item: _timestamp_pb2.Timestamp
    error: str
    last_error: _timestamp_pb2.Timestamp
    gap: str
    seen: int
    accepted: int
    unreadable: int
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., state: _Optional[str] = ..., since: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., last_contact: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., last_item: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., error: _Optional[str] = ..., last_error: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., gap: _Optional[str] = ..., seen: _Optional[int] = ..., accepted: _Optional[int] = ..., unreadable: _Optional[int] = ...) -> None: ...

class FeedReport(_message.Message):
    __slots__ = ("feeds", "at")
    FEEDS_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    feeds: _containers.RepeatedCompositeFieldContainer[FeedHealth]
    at: _timestamp_pb2.Timestamp
    def __init__(self, feeds: _Optional[_Iterable[_Union[FeedHealth, _Mapping]]] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...
