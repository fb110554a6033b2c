import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import message_pb2 as _message_pb2
from stormplan.v1 import triage_pb2 as _triage_pb2
from stormplan.v1 import triple_pb2 as _triple_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StoredMessage(_message.Message):
    __slots__ = ("number", "cluster", "source", "author", "text", "time", "received", "stored", "completed", "at", "triage", "triples")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    STORED_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    TRIAGE_FIELD_NUMBER: _ClassVar[int]
    TRIPLES_FIELD_NUMBER: _ClassVar[int]
    number: int
    cluster: int
    source: str
    author: str
    text: str
    time: _timestamp_pb2.Timestamp
    received: _timestamp_pb2.Timestamp
    stored: _timestamp_pb2.Timestamp
    completed: _timestamp_pb2.Timestamp
    at: _message_pb2.LatLon
    triage: _triage_pb2.Triage
    triples: _containers.RepeatedCompositeFieldContainer[_triple_pb2.Triple]
    def __init__(self, number: _Optional[int] = ..., cluster: _Optional[int] = ..., source: _Optional[str] = ..., author: _Optional[str] = ..., text: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., received: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., stored: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., completed: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., at: _Optional[_Union[_message_pb2.LatLon, _Mapping]] = ..., triage: _Optional[_Union[_triage_pb2.Triage, _Mapping]] = ..., triples: _Optional[_Iterable[_Union[_triple_pb2.Triple, _Mapping]]] = ...) -> None: ...

class Cluster(_message.Message):
    __slots__ = ("number", "count", "state", "head", "first", "last", "at", "by", "proposals")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    PROPOSALS_FIELD_NUMBER: _ClassVar[int]
    number: int
    count: int
    state: str
    head: StoredMessage
    first: _timestamp_pb2.Timestamp
    last: _timestamp_pb2.Timestamp
    at: _message_pb2.LatLon
    by: str
    proposals: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, number: _Optional[int] = ..., count: _Optional[int] = ..., state: _Optional[str] = ..., head: _Optional[_Union[StoredMessage, _Mapping]] = ..., first: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., last: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., at: _Optional[_Union[_message_pb2.LatLon, _Mapping]] = ..., by: _Optional[str] = ..., proposals: _Optional[_Iterable[int]] = ...) -> None: ...

class ClusterFilter(_message.Message):
    __slots__ = ("numbers", "states", "categories", "informative", "min_urgency", "max_urgency", "source", "text", "placed", "since", "up_to")
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    INFORMATIVE_FIELD_NUMBER: _ClassVar[int]
    MIN_URGENCY_FIELD_NUMBER: _ClassVar[int]
    MAX_URGENCY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PLACED_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UP_TO_FIELD_NUMBER: _ClassVar[int]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    states: _containers.RepeatedScalarFieldContainer[str]
    categories: _containers.RepeatedScalarFieldContainer[str]
    informative: bool
    min_urgency: float
    max_urgency: float
    source: str
    text: str
    placed: bool
    since: _timestamp_pb2.Timestamp
    up_to: int
    def __init__(self, numbers: _Optional[_Iterable[int]] = ..., states: _Optional[_Iterable[str]] = ..., categories: _Optional[_Iterable[str]] = ..., informative: _Optional[bool] = ..., min_urgency: _Optional[float] = ..., max_urgency: _Optional[float] = ..., source: _Optional[str] = ..., text: _Optional[str] = ..., placed: _Optional[bool] = ..., since: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., up_to: _Optional[int] = ...) -> None: ...

class ListClustersRequest(_message.Message):
    __slots__ = ("filter", "order", "offset", "limit")
    FILTER_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    filter: ClusterFilter
    order: str
    offset: int
    limit: int
    def __init__(self, filter: _Optional[_Union[ClusterFilter, _Mapping]] = ..., order: _Optional[str] = ..., offset: _Optional[int] = ..., limit: _Optional[int] = ...) -> None: ...

class ClusterQueue(_message.Message):
    __slots__ = ("clusters", "total", "categories", "newest", "cursor")
    class CategoriesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    NEWEST_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    clusters: _containers.RepeatedCompositeFieldContainer[Cluster]
    total: int
    categories: _containers.ScalarMap[str, int]
    newest: int
    cursor: int
    def __init__(self, clusters: _Optional[_Iterable[_Union[Cluster, _Mapping]]] = ..., total: _Optional[int] = ..., categories: _Optional[_Mapping[str, int]] = ..., newest: _Optional[int] = ..., cursor: _Optional[int] = ...) -> None: ...

class ListMessagesRequest(_message.Message):
    __slots__ = ("cluster", "after", "limit")
    CLUSTER_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    cluster: int
    after: int
    limit: int
    def __init__(self, cluster: _Optional[int] = ..., after: _Optional[int] = ..., limit: _Optional[int] = ...) -> None: ...

class ListMessagesResponse(_message.Message):
    __slots__ = ("messages",)
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    messages: _containers.RepeatedCompositeFieldContainer[StoredMessage]
    def __init__(self, messages: _Optional[_Iterable[_Union[StoredMessage, _Mapping]]] = ...) -> None: ...

class DecideClustersRequest(_message.Message):
    __slots__ = ("filter", "state", "note")
    FILTER_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    filter: ClusterFilter
    state: str
    note: str
    def __init__(self, filter: _Optional[_Union[ClusterFilter, _Mapping]] = ..., state: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class Decided(_message.Message):
    __slots__ = ("numbers",)
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, numbers: _Optional[_Iterable[int]] = ...) -> None: ...

class Proposal(_message.Message):
    __slots__ = ("number", "incident", "kind", "subject", "statement", "state", "by", "at", "count", "clusters", "urgency")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    STATEMENT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    URGENCY_FIELD_NUMBER: _ClassVar[int]
    number: int
    incident: str
    kind: str
    subject: str
    statement: str
    state: str
    by: str
    at: _timestamp_pb2.Timestamp
    count: int
    clusters: _containers.RepeatedScalarFieldContainer[int]
    urgency: float
    def __init__(self, number: _Optional[int] = ..., incident: _Optional[str] = ..., kind: _Optional[str] = ..., subject: _Optional[str] = ..., statement: _Optional[str] = ..., state: _Optional[str] = ..., by: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., count: _Optional[int] = ..., clusters: _Optional[_Iterable[int]] = ..., urgency: _Optional[float] = ...) -> None: ...

class ListProposalsRequest(_message.Message):
    __slots__ = ("incident", "states", "numbers")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    incident: str
    states: _containers.RepeatedScalarFieldContainer[str]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, incident: _Optional[str] = ..., states: _Optional[_Iterable[str]] = ..., numbers: _Optional[_Iterable[int]] = ...) -> None: ...

class ListProposalsResponse(_message.Message):
    __slots__ = ("proposals",)
    PROPOSALS_FIELD_NUMBER: _ClassVar[int]
    proposals: _containers.RepeatedCompositeFieldContainer[Proposal]
    def __init__(self, proposals: _Optional[_Iterable[_Union[Proposal, _Mapping]]] = ...) -> None: ...

class DecideProposalsRequest(_message.Message):
    __slots__ = ("numbers", "state", "name", "note")
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    numbers: _containers.RepeatedScalarFieldContainer[int]
    state: str
    name: str
    note: str
    def __init__(self, numbers: _Optional[_Iterable[int]] = ..., state: _Optional[str] = ..., name: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class EraseRequest(_message.Message):
    __slots__ = ("messages", "clusters", "authors")
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    AUTHORS_FIELD_NUMBER: _ClassVar[int]
    messages: _containers.RepeatedScalarFieldContainer[int]
    clusters: _containers.RepeatedScalarFieldContainer[int]
    authors: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, messages: _Optional[_Iterable[int]] = ..., clusters: _Optional[_Iterable[int]] = ..., authors: _Optional[_Iterable[str]] = ...) -> None: ...

class EraseResponse(_message.Message):
    __slots__ = ("erased",)
    ERASED_FIELD_NUMBER: _ClassVar[int]
    erased: int
    def __init__(self, erased: _Optional[int] = ...) -> None: ...

class ListFeedsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
