from stormplan.v1 import duty_pb2 as _duty_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Ladder(_message.Message):
    __slots__ = ("hazard", "levels", "inherits", "closing")
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    INHERITS_FIELD_NUMBER: _ClassVar[int]
    CLOSING_FIELD_NUMBER: _ClassVar[int]
    hazard: str
    levels: _containers.RepeatedScalarFieldContainer[str]
    inherits: str
    closing: str
    def __init__(self, hazard: _Optional[str] = ..., levels: _Optional[_Iterable[str]] = ..., inherits: _Optional[str] = ..., closing: _Optional[str] = ...) -> None: ...

class Trigger(_message.Message):
    __slots__ = ("hazard", "level", "quote", "section")
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    hazard: str
    level: str
    quote: str
    section: str
    def __init__(self, hazard: _Optional[str] = ..., level: _Optional[str] = ..., quote: _Optional[str] = ..., section: _Optional[str] = ...) -> None: ...

class Group(_message.Message):
    __slots__ = ("name", "members", "quote")
    NAME_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    name: str
    members: _containers.RepeatedScalarFieldContainer[str]
    quote: str
    def __init__(self, name: _Optional[str] = ..., members: _Optional[_Iterable[str]] = ..., quote: _Optional[str] = ...) -> None: ...

class Abbreviation(_message.Message):
    __slots__ = ("short", "full")
    SHORT_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    short: str
    full: str
    def __init__(self, short: _Optional[str] = ..., full: _Optional[str] = ...) -> None: ...

class Clause(_message.Message):
    __slots__ = ("text", "kind", "section", "item", "headings", "page", "hazard", "levels", "phase", "lead_in", "actors", "in_table", "when")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    ITEM_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    LEAD_IN_FIELD_NUMBER: _ClassVar[int]
    ACTORS_FIELD_NUMBER: _ClassVar[int]
    IN_TABLE_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    text: str
    kind: str
    section: str
    item: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    page: int
    hazard: str
    levels: _containers.RepeatedScalarFieldContainer[str]
    phase: str
    lead_in: int
    actors: _containers.RepeatedScalarFieldContainer[str]
    in_table: bool
    when: str
    def __init__(self, text: _Optional[str] = ..., kind: _Optional[str] = ..., section: _Optional[str] = ..., item: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ..., page: _Optional[int] = ..., hazard: _Optional[str] = ..., levels: _Optional[_Iterable[str]] = ..., phase: _Optional[str] = ..., lead_in: _Optional[int] = ..., actors: _Optional[_Iterable[str]] = ..., in_table: _Optional[bool] = ..., when: _Optional[str] = ...) -> None: ...

class Unread(_message.Message):
    __slots__ = ("quote", "section", "page", "hazard", "level", "clause")
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    CLAUSE_FIELD_NUMBER: _ClassVar[int]
    quote: str
    section: str
    page: int
    hazard: str
    level: str
    clause: int
    def __init__(self, quote: _Optional[str] = ..., section: _Optional[str] = ..., page: _Optional[int] = ..., hazard: _Optional[str] = ..., level: _Optional[str] = ..., clause: _Optional[int] = ...) -> None: ...

class Script(_message.Message):
    __slots__ = ("usual", "own", "exceptions")
    class ExceptionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    USUAL_FIELD_NUMBER: _ClassVar[int]
    OWN_FIELD_NUMBER: _ClassVar[int]
    EXCEPTIONS_FIELD_NUMBER: _ClassVar[int]
    usual: str
    own: str
    exceptions: _containers.ScalarMap[str, str]
    def __init__(self, usual: _Optional[str] = ..., own: _Optional[str] = ..., exceptions: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Reading(_message.Message):
    __slots__ = ("title", "language", "ladders", "duties", "unread", "triggers", "groups", "abbreviations", "clauses", "scales", "script")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    LADDERS_FIELD_NUMBER: _ClassVar[int]
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    UNREAD_FIELD_NUMBER: _ClassVar[int]
    TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    ABBREVIATIONS_FIELD_NUMBER: _ClassVar[int]
    CLAUSES_FIELD_NUMBER: _ClassVar[int]
    SCALES_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    title: str
    language: str
    ladders: _containers.RepeatedCompositeFieldContainer[Ladder]
    duties: _containers.RepeatedCompositeFieldContainer[_duty_pb2.Duty]
    unread: _containers.RepeatedCompositeFieldContainer[Unread]
    triggers: _containers.RepeatedCompositeFieldContainer[Trigger]
    groups: _containers.RepeatedCompositeFieldContainer[Group]
    abbreviations: _containers.RepeatedCompositeFieldContainer[Abbreviation]
    clauses: _containers.RepeatedCompositeFieldContainer[Clause]
    scales: _containers.RepeatedCompositeFieldContainer[Ladder]
    script: Script
    def __init__(self, title: _Optional[str] = ..., language: _Optional[str] = ..., ladders: _Optional[_Iterable[_Union[Ladder, _Mapping]]] = ..., duties: _Optional[_Iterable[_Union[_duty_pb2.Duty, _Mapping]]] = ..., unread: _Optional[_Iterable[_Union[Unread, _Mapping]]] = ..., triggers: _Optional[_Iterable[_Union[Trigger, _Mapping]]] = ..., groups: _Optional[_Iterable[_Union[Group, _Mapping]]] = ..., abbreviations: _Optional[_Iterable[_Union[Abbreviation, _Mapping]]] = ..., clauses: _Optional[_Iterable[_Union[Clause, _Mapping]]] = ..., scales: _Optional[_Iterable[_Union[Ladder, _Mapping]]] = ..., script: _Optional[_Union[Script, _Mapping]] = ...) -> None: ...
