from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class NamedPlace(_message.Message):
    __slots__ = ("text", "lat", "lon")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    text: str
    lat: float
    lon: float
    def __init__(self, text: _Optional[str] = ..., lat: _Optional[float] = ..., lon: _Optional[float] = ...) -> None: ...

class Triage(_message.Message):
    __slots__ = ("informative", "category", "urgency", "places")
    INFORMATIVE_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    URGENCY_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    informative: bool
    category: str
    urgency: float
    places: _containers.RepeatedCompositeFieldContainer[NamedPlace]
    def __init__(self, informative: _Optional[bool] = ..., category: _Optional[str] = ..., urgency: _Optional[float] = ..., places: _Optional[_Iterable[_Union[NamedPlace, _Mapping]]] = ...) -> None: ...
