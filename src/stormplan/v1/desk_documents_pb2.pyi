import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import correction_pb2 as _correction_pb2
from stormplan.v1 import plan_pb2 as _plan_pb2
from stormplan.v1 import reading_pb2 as _reading_pb2
from stormplan.v1 import review_pb2 as _review_pb2
from stormplan.v1 import task_pb2 as _task_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Document(_message.Message):
    __slots__ = ("id", "name", "title", "language", "size", "state", "reason", "version", "approved", "duties", "unread", "ladders", "by", "at", "scales", "script")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    APPROVED_FIELD_NUMBER: _ClassVar[int]
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    UNREAD_FIELD_NUMBER: _ClassVar[int]
    LADDERS_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    SCALES_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    title: str
    language: str
    size: int
    state: str
    reason: str
    version: int
    approved: int
    duties: int
    unread: int
    ladders: _containers.RepeatedCompositeFieldContainer[_reading_pb2.Ladder]
    by: str
    at: _timestamp_pb2.Timestamp
    scales: _containers.RepeatedCompositeFieldContainer[_reading_pb2.Ladder]
    script: _reading_pb2.Script
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., title: _Optional[str] = ..., language: _Optional[str] = ..., size: _Optional[int] = ..., state: _Optional[str] = ..., reason: _Optional[str] = ..., version: _Optional[int] = ..., approved: _Optional[int] = ..., duties: _Optional[int] = ..., unread: _Optional[int] = ..., ladders: _Optional[_Iterable[_Union[_reading_pb2.Ladder, _Mapping]]] = ..., by: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., scales: _Optional[_Iterable[_Union[_reading_pb2.Ladder, _Mapping]]] = ..., script: _Optional[_Union[_reading_pb2.Script, _Mapping]] = ...) -> None: ...

class UploadRequest(_message.Message):
    __slots__ = ("name", "data", "review")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: bytes
    review: _review_pb2.Review
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ..., review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ...) -> None: ...

class DocumentRequest(_message.Message):
    __slots__ = ("document",)
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    document: str
    def __init__(self, document: _Optional[str] = ...) -> None: ...

class DocumentFile(_message.Message):
    __slots__ = ("name", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: bytes
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class ListDocumentsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListDocumentsResponse(_message.Message):
    __slots__ = ("documents",)
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    def __init__(self, documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ...) -> None: ...

class ReviewVersion(_message.Message):
    __slots__ = ("document", "version", "by", "at", "note", "review")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    document: str
    version: int
    by: str
    at: _timestamp_pb2.Timestamp
    note: str
    review: _review_pb2.Review
    def __init__(self, document: _Optional[str] = ..., version: _Optional[int] = ..., by: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., note: _Optional[str] = ..., review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ...) -> None: ...

class GetReviewRequest(_message.Message):
    __slots__ = ("document", "version")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    document: str
    version: int
    def __init__(self, document: _Optional[str] = ..., version: _Optional[int] = ...) -> None: ...

class ListReviewsResponse(_message.Message):
    __slots__ = ("versions",)
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    versions: _containers.RepeatedCompositeFieldContainer[ReviewVersion]
    def __init__(self, versions: _Optional[_Iterable[_Union[ReviewVersion, _Mapping]]] = ...) -> None: ...

class SaveReviewRequest(_message.Message):
    __slots__ = ("document", "version", "review", "corrections", "note")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    document: str
    version: int
    review: _review_pb2.Review
    corrections: _correction_pb2.Corrections
    note: str
    def __init__(self, document: _Optional[str] = ..., version: _Optional[int] = ..., review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., corrections: _Optional[_Union[_correction_pb2.Corrections, _Mapping]] = ..., note: _Optional[str] = ...) -> None: ...

class ApproveRequest(_message.Message):
    __slots__ = ("document", "version", "note")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    document: str
    version: int
    note: str
    def __init__(self, document: _Optional[str] = ..., version: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class GetPlanRequest(_message.Message):
    __slots__ = ("incident", "document", "hazard", "level")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    incident: str
    document: str
    hazard: str
    level: str
    def __init__(self, incident: _Optional[str] = ..., document: _Optional[str] = ..., hazard: _Optional[str] = ..., level: _Optional[str] = ...) -> None: ...

class StoredPlan(_message.Message):
    __slots__ = ("revision", "task", "plan")
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    revision: int
    task: _task_pb2.Task
    plan: _plan_pb2.Plan
    def __init__(self, revision: _Optional[int] = ..., task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ...) -> None: ...

class ListActorsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListActorsResponse(_message.Message):
    __slots__ = ("actors",)
    ACTORS_FIELD_NUMBER: _ClassVar[int]
    actors: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, actors: _Optional[_Iterable[str]] = ...) -> None: ...
