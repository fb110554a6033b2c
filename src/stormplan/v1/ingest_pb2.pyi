import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import alert_pb2 as _alert_pb2
from stormplan.v1 import backup_pb2 as _backup_pb2
from stormplan.v1 import message_pb2 as _message_pb2
from stormplan.v1 import storm_pb2 as _storm_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Post(_message.Message):
    __slots__ = ("id", "text", "time", "author", "at", "edited", "deleted")
    ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    EDITED_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    id: str
    text: str
    time: _timestamp_pb2.Timestamp
    author: str
    at: _message_pb2.LatLon
    edited: bool
    deleted: bool
    def __init__(self, id: _Optional[str] = ..., text: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., author: _Optional[str] = ..., at: _Optional[_Union[_message_pb2.LatLon, _Mapping]] = ..., edited: _Optional[bool] = ..., deleted: _Optional[bool] = ...) -> None: ...

class SubmitRequest(_message.Message):
    __slots__ = ("source", "posts", "readings", "near", "again")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    POSTS_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    NEAR_FIELD_NUMBER: _ClassVar[int]
    AGAIN_FIELD_NUMBER: _ClassVar[int]
    source: str
    posts: _containers.RepeatedCompositeFieldContainer[Post]
    readings: _containers.RepeatedCompositeFieldContainer[_message_pb2.GaugeReading]
    near: _message_pb2.LatLon
    again: bool
    def __init__(self, source: _Optional[str] = ..., posts: _Optional[_Iterable[_Union[Post, _Mapping]]] = ..., readings: _Optional[_Iterable[_Union[_message_pb2.GaugeReading, _Mapping]]] = ..., near: _Optional[_Union[_message_pb2.LatLon, _Mapping]] = ..., again: _Optional[bool] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ("accepted", "repeated", "deletions", "readings")
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    REPEATED_FIELD_NUMBER: _ClassVar[int]
    DELETIONS_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    accepted: int
    repeated: int
    deletions: int
    readings: int
    def __init__(self, accepted: _Optional[int] = ..., repeated: _Optional[int] = ..., deletions: _Optional[int] = ..., readings: _Optional[int] = ...) -> None: ...
