from stormplan.v1 import duty_pb2 as _duty_pb2
from stormplan.v1 import reading_pb2 as _reading_pb2
from stormplan.v1 import review_pb2 as _review_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EditDuty(_message.Message):
    __slots__ = ("duty", "cells")
    class CellsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    DUTY_FIELD_NUMBER: _ClassVar[int]
    CELLS_FIELD_NUMBER: _ClassVar[int]
    duty: str
    cells: _containers.ScalarMap[str, str]
    def __init__(self, duty: _Optional[str] = ..., cells: _Optional[_Mapping[str, str]] = ...) -> None: ...

class AddDuty(_message.Message):
    __slots__ = ("cells", "id", "like")
    class CellsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CELLS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LIKE_FIELD_NUMBER: _ClassVar[int]
    cells: _containers.ScalarMap[str, str]
    id: str
    like: str
    def __init__(self, cells: _Optional[_Mapping[str, str]] = ..., id: _Optional[str] = ..., like: _Optional[str] = ...) -> None: ...

class DeleteDuty(_message.Message):
    __slots__ = ("duty",)
    DUTY_FIELD_NUMBER: _ClassVar[int]
    duty: str
    def __init__(self, duty: _Optional[str] = ...) -> None: ...

class RestoreDuty(_message.Message):
    __slots__ = ("duty",)
    DUTY_FIELD_NUMBER: _ClassVar[int]
    duty: str
    def __init__(self, duty: _Optional[str] = ...) -> None: ...

class DutyCells(_message.Message):
    __slots__ = ("cells",)
    class CellsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CELLS_FIELD_NUMBER: _ClassVar[int]
    cells: _containers.ScalarMap[str, str]
    def __init__(self, cells: _Optional[_Mapping[str, str]] = ...) -> None: ...

class SplitDuty(_message.Message):
    __slots__ = ("duty", "parts")
    DUTY_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    duty: str
    parts: _containers.RepeatedCompositeFieldContainer[DutyCells]
    def __init__(self, duty: _Optional[str] = ..., parts: _Optional[_Iterable[_Union[DutyCells, _Mapping]]] = ...) -> None: ...

class MergeDuties(_message.Message):
    __slots__ = ("duties",)
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    duties: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, duties: _Optional[_Iterable[str]] = ...) -> None: ...

class DismissClause(_message.Message):
    __slots__ = ("quote", "undone")
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    UNDONE_FIELD_NUMBER: _ClassVar[int]
    quote: str
    undone: bool
    def __init__(self, quote: _Optional[str] = ..., undone: _Optional[bool] = ...) -> None: ...

class Correction(_message.Message):
    __slots__ = ("edit", "add", "delete", "restore", "split", "merge_duties", "dismiss", "order", "group", "term", "merge")
    EDIT_FIELD_NUMBER: _ClassVar[int]
    ADD_FIELD_NUMBER: _ClassVar[int]
    DELETE_FIELD_NUMBER: _ClassVar[int]
    RESTORE_FIELD_NUMBER: _ClassVar[int]
    SPLIT_FIELD_NUMBER: _ClassVar[int]
    MERGE_DUTIES_FIELD_NUMBER: _ClassVar[int]
    DISMISS_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    TERM_FIELD_NUMBER: _ClassVar[int]
    MERGE_FIELD_NUMBER: _ClassVar[int]
    edit: EditDuty
    add: AddDuty
    delete: DeleteDuty
    restore: RestoreDuty
    split: SplitDuty
    merge_duties: MergeDuties
    dismiss: DismissClause
    order: _review_pb2.Order
    group: _reading_pb2.Group
    term: _review_pb2.Term
    merge: _review_pb2.Merge
    def __init__(self, edit: _Optional[_Union[EditDuty, _Mapping]] = ..., add: _Optional[_Union[AddDuty, _Mapping]] = ..., delete: _Optional[_Union[DeleteDuty, _Mapping]] = ..., restore: _Optional[_Union[RestoreDuty, _Mapping]] = ..., split: _Optional[_Union[SplitDuty, _Mapping]] = ..., merge_duties: _Optional[_Union[MergeDuties, _Mapping]] = ..., dismiss: _Optional[_Union[DismissClause, _Mapping]] = ..., order: _Optional[_Union[_review_pb2.Order, _Mapping]] = ..., group: _Optional[_Union[_reading_pb2.Group, _Mapping]] = ..., term: _Optional[_Union[_review_pb2.Term, _Mapping]] = ..., merge: _Optional[_Union[_review_pb2.Merge, _Mapping]] = ...) -> None: ...

class Corrections(_message.Message):
    __slots__ = ("corrections",)
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    corrections: _containers.RepeatedCompositeFieldContainer[Correction]
    def __init__(self, corrections: _Optional[_Iterable[_Union[Correction, _Mapping]]] = ...) -> None: ...

class CorrectReviewRequest(_message.Message):
    __slots__ = ("review", "corrections")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    corrections: Corrections
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., corrections: _Optional[_Union[Corrections, _Mapping]] = ...) -> None: ...

class OpenReviewRequest(_message.Message):
    __slots__ = ("data", "name")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ...) -> None: ...

class ExportReviewRequest(_message.Message):
    __slots__ = ("review", "format", "doubtful_first")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIRST_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    format: str
    doubtful_first: bool
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., format: _Optional[str] = ..., doubtful_first: _Optional[bool] = ...) -> None: ...

class ReviewFile(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class ReviewSource(_message.Message):
    __slots__ = ("review", "glossary")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    GLOSSARY_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    glossary: _review_pb2.Glossary
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., glossary: _Optional[_Union[_review_pb2.Glossary, _Mapping]] = ...) -> None: ...

class Flag(_message.Message):
    __slots__ = ("kind", "message", "subject", "duties")
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    kind: str
    message: str
    subject: str
    duties: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, kind: _Optional[str] = ..., message: _Optional[str] = ..., subject: _Optional[str] = ..., duties: _Optional[_Iterable[str]] = ...) -> None: ...

class Flags(_message.Message):
    __slots__ = ("flags",)
    FLAGS_FIELD_NUMBER: _ClassVar[int]
    flags: _containers.RepeatedCompositeFieldContainer[Flag]
    def __init__(self, flags: _Optional[_Iterable[_Union[Flag, _Mapping]]] = ...) -> None: ...

class Editions(_message.Message):
    __slots__ = ("old", "new")
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    old: _review_pb2.Review
    new: _review_pb2.Review
    def __init__(self, old: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., new: _Optional[_Union[_review_pb2.Review, _Mapping]] = ...) -> None: ...

class DutyChange(_message.Message):
    __slots__ = ("old", "new", "fields")
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    old: _duty_pb2.Duty
    new: _duty_pb2.Duty
    fields: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, old: _Optional[_Union[_duty_pb2.Duty, _Mapping]] = ..., new: _Optional[_Union[_duty_pb2.Duty, _Mapping]] = ..., fields: _Optional[_Iterable[str]] = ...) -> None: ...

class TextChange(_message.Message):
    __slots__ = ("kind", "where", "old", "new")
    KIND_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    OLD_FIELD_NUMBER: _ClassVar[int]
    NEW_FIELD_NUMBER: _ClassVar[int]
    kind: str
    where: str
    old: str
    new: str
    def __init__(self, kind: _Optional[str] = ..., where: _Optional[str] = ..., old: _Optional[str] = ..., new: _Optional[str] = ...) -> None: ...

class EditionDiff(_message.Message):
    __slots__ = ("duties", "texts", "unchanged")
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    duties: _containers.RepeatedCompositeFieldContainer[DutyChange]
    texts: _containers.RepeatedCompositeFieldContainer[TextChange]
    unchanged: int
    def __init__(self, duties: _Optional[_Iterable[_Union[DutyChange, _Mapping]]] = ..., texts: _Optional[_Iterable[_Union[TextChange, _Mapping]]] = ..., unchanged: _Optional[int] = ...) -> None: ...

class Carried(_message.Message):
    __slots__ = ("review", "kept", "notes")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    kept: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., kept: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...
