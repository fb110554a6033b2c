from stormplan.v1 import reading_pb2 as _reading_pb2
from stormplan.v1 import triage_pb2 as _triage_pb2
from stormplan.v1 import triple_pb2 as _triple_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReadRequest(_message.Message):
    __slots__ = ("data", "name", "outline_only", "as_written")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_ONLY_FIELD_NUMBER: _ClassVar[int]
    AS_WRITTEN_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    outline_only: bool
    as_written: bool
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ..., outline_only: _Optional[bool] = ..., as_written: _Optional[bool] = ...) -> None: ...

class TextRequest(_message.Message):
    __slots__ = ("data", "name")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ...) -> None: ...

class TextResponse(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class TriplesRequest(_message.Message):
    __slots__ = ("texts",)
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, texts: _Optional[_Iterable[str]] = ...) -> None: ...

class TriplesResponse(_message.Message):
    __slots__ = ("triples",)
    TRIPLES_FIELD_NUMBER: _ClassVar[int]
    triples: _containers.RepeatedCompositeFieldContainer[_triple_pb2.Triple]
    def __init__(self, triples: _Optional[_Iterable[_Union[_triple_pb2.Triple, _Mapping]]] = ...) -> None: ...

class EmbedRequest(_message.Message):
    __slots__ = ("texts",)
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, texts: _Optional[_Iterable[str]] = ...) -> None: ...

class EmbedResponse(_message.Message):
    __slots__ = ("dimensions", "vectors")
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    VECTORS_FIELD_NUMBER: _ClassVar[int]
    dimensions: int
    vectors: bytes
    def __init__(self, dimensions: _Optional[int] = ..., vectors: _Optional[bytes] = ...) -> None: ...

class TriageTextsRequest(_message.Message):
    __slots__ = ("texts", "lat", "lon")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    lat: float
    lon: float
    def __init__(self, texts: _Optional[_Iterable[str]] = ..., lat: _Optional[float] = ..., lon: _Optional[float] = ...) -> None: ...

class TriageTextsResponse(_message.Message):
    __slots__ = ("triages",)
    TRIAGES_FIELD_NUMBER: _ClassVar[int]
    triages: _containers.RepeatedCompositeFieldContainer[_triage_pb2.Triage]
    def __init__(self, triages: _Optional[_Iterable[_Union[_triage_pb2.Triage, _Mapping]]] = ...) -> None: ...
