import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import desk_documents_pb2 as _desk_documents_pb2
from stormplan.v1 import desk_record_pb2 as _desk_record_pb2
from stormplan.v1 import plan_pb2 as _plan_pb2
from stormplan.v1 import reading_pb2 as _reading_pb2
from stormplan.v1 import situation_pb2 as _situation_pb2
from stormplan.v1 import task_pb2 as _task_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Incident(_message.Message):
    __slots__ = ("id", "name", "drill", "document", "version", "zone", "revision", "standings", "situation", "by", "opened", "closed")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DRILL_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    OPENED_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    drill: bool
    document: str
    version: int
    zone: str
    revision: int
    standings: _containers.RepeatedCompositeFieldContainer[_task_pb2.Standing]
    situation: _situation_pb2.Situation
    by: str
    opened: _timestamp_pb2.Timestamp
    closed: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., drill: _Optional[bool] = ..., document: _Optional[str] = ..., version: _Optional[int] = ..., zone: _Optional[str] = ..., revision: _Optional[int] = ..., standings: _Optional[_Iterable[_Union[_task_pb2.Standing, _Mapping]]] = ..., situation: _Optional[_Union[_situation_pb2.Situation, _Mapping]] = ..., by: _Optional[str] = ..., opened: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., closed: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class OpenIncidentRequest(_message.Message):
    __slots__ = ("document", "name", "drill", "zone")
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DRILL_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    document: str
    name: str
    drill: bool
    zone: str
    def __init__(self, document: _Optional[str] = ..., name: _Optional[str] = ..., drill: _Optional[bool] = ..., zone: _Optional[str] = ...) -> None: ...

class IncidentRequest(_message.Message):
    __slots__ = ("incident",)
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    incident: str
    def __init__(self, incident: _Optional[str] = ...) -> None: ...

class CloseIncidentRequest(_message.Message):
    __slots__ = ("incident", "seen", "note")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    incident: str
    seen: int
    note: str
    def __init__(self, incident: _Optional[str] = ..., seen: _Optional[int] = ..., note: _Optional[str] = ...) -> None: ...

class ListIncidentsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListIncidentsResponse(_message.Message):
    __slots__ = ("incidents",)
    INCIDENTS_FIELD_NUMBER: _ClassVar[int]
    incidents: _containers.RepeatedCompositeFieldContainer[Incident]
    def __init__(self, incidents: _Optional[_Iterable[_Union[Incident, _Mapping]]] = ...) -> None: ...

class Amendment(_message.Message):
    __slots__ = ("declaration", "facts", "landfall", "passed", "out", "back", "capacities", "withdrawn", "directive", "lifted")
    DECLARATION_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    LANDFALL_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    OUT_FIELD_NUMBER: _ClassVar[int]
    BACK_FIELD_NUMBER: _ClassVar[int]
    CAPACITIES_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_FIELD_NUMBER: _ClassVar[int]
    DIRECTIVE_FIELD_NUMBER: _ClassVar[int]
    LIFTED_FIELD_NUMBER: _ClassVar[int]
    declaration: _situation_pb2.Declaration
    facts: _containers.RepeatedCompositeFieldContainer[_situation_pb2.Fact]
    landfall: _timestamp_pb2.Timestamp
    passed: _timestamp_pb2.Timestamp
    out: _containers.RepeatedScalarFieldContainer[str]
    back: _containers.RepeatedScalarFieldContainer[str]
    capacities: _containers.RepeatedCompositeFieldContainer[_situation_pb2.Capacity]
    withdrawn: _containers.RepeatedScalarFieldContainer[str]
    directive: _situation_pb2.Directive
    lifted: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, declaration: _Optional[_Union[_situation_pb2.Declaration, _Mapping]] = ..., facts: _Optional[_Iterable[_Union[_situation_pb2.Fact, _Mapping]]] = ..., landfall: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., passed: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., out: _Optional[_Iterable[str]] = ..., back: _Optional[_Iterable[str]] = ..., capacities: _Optional[_Iterable[_Union[_situation_pb2.Capacity, _Mapping]]] = ..., withdrawn: _Optional[_Iterable[str]] = ..., directive: _Optional[_Union[_situation_pb2.Directive, _Mapping]] = ..., lifted: _Optional[_Iterable[str]] = ...) -> None: ...

class AmendRequest(_message.Message):
    __slots__ = ("incident", "seen", "amendment", "note")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    AMENDMENT_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    incident: str
    seen: int
    amendment: Amendment
    note: str
    def __init__(self, incident: _Optional[str] = ..., seen: _Optional[int] = ..., amendment: _Optional[_Union[Amendment, _Mapping]] = ..., note: _Optional[str] = ...) -> None: ...

class Preview(_message.Message):
    __slots__ = ("seen", "standings", "changes", "warnings")
    SEEN_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    seen: int
    standings: _containers.RepeatedCompositeFieldContainer[_task_pb2.Standing]
    changes: _containers.RepeatedCompositeFieldContainer[_task_pb2.Change]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, seen: _Optional[int] = ..., standings: _Optional[_Iterable[_Union[_task_pb2.Standing, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[_task_pb2.Change, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class BoardItem(_message.Message):
    __slots__ = ("step", "duty", "actor", "action", "object", "modality", "recipient", "condition", "every", "quote", "section", "page", "hazard", "level", "basis", "state", "occurrence", "start", "due", "lapsed", "after", "causes", "mark", "presumed_from", "timing")
    STEP_FIELD_NUMBER: _ClassVar[int]
    DUTY_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    MODALITY_FIELD_NUMBER: _ClassVar[int]
    RECIPIENT_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    EVERY_FIELD_NUMBER: _ClassVar[int]
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    DUE_FIELD_NUMBER: _ClassVar[int]
    LAPSED_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    CAUSES_FIELD_NUMBER: _ClassVar[int]
    MARK_FIELD_NUMBER: _ClassVar[int]
    PRESUMED_FROM_FIELD_NUMBER: _ClassVar[int]
    TIMING_FIELD_NUMBER: _ClassVar[int]
    step: str
    duty: str
    actor: str
    action: str
    object: str
    modality: str
    recipient: str
    condition: str
    every: str
    quote: str
    section: str
    page: int
    hazard: str
    level: str
    basis: str
    state: str
    occurrence: int
    start: _timestamp_pb2.Timestamp
    due: _timestamp_pb2.Timestamp
    lapsed: int
    after: _containers.RepeatedScalarFieldContainer[str]
    causes: _containers.RepeatedCompositeFieldContainer[_plan_pb2.Cause]
    mark: Mark
    presumed_from: str
    timing: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, step: _Optional[str] = ..., duty: _Optional[str] = ..., actor: _Optional[str] = ..., action: _Optional[str] = ..., object: _Optional[str] = ..., modality: _Optional[str] = ..., recipient: _Optional[str] = ..., condition: _Optional[str] = ..., every: _Optional[str] = ..., quote: _Optional[str] = ..., section: _Optional[str] = ..., page: _Optional[int] = ..., hazard: _Optional[str] = ..., level: _Optional[str] = ..., basis: _Optional[str] = ..., state: _Optional[str] = ..., occurrence: _Optional[int] = ..., start: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., due: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., lapsed: _Optional[int] = ..., after: _Optional[_Iterable[str]] = ..., causes: _Optional[_Iterable[_Union[_plan_pb2.Cause, _Mapping]]] = ..., mark: _Optional[_Union[Mark, _Mapping]] = ..., presumed_from: _Optional[str] = ..., timing: _Optional[_Iterable[str]] = ...) -> None: ...

class Mark(_message.Message):
    __slots__ = ("step", "occurrence", "state", "note", "by", "at", "revision")
    STEP_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    step: str
    occurrence: int
    state: str
    note: str
    by: str
    at: _timestamp_pb2.Timestamp
    revision: int
    def __init__(self, step: _Optional[str] = ..., occurrence: _Optional[int] = ..., state: _Optional[str] = ..., note: _Optional[str] = ..., by: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., revision: _Optional[int] = ...) -> None: ...

class MarkRequest(_message.Message):
    __slots__ = ("incident", "seen", "step", "state", "note", "occurrence", "at")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCE_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    incident: str
    seen: int
    step: str
    state: str
    note: str
    occurrence: int
    at: _timestamp_pb2.Timestamp
    def __init__(self, incident: _Optional[str] = ..., seen: _Optional[int] = ..., step: _Optional[str] = ..., state: _Optional[str] = ..., note: _Optional[str] = ..., occurrence: _Optional[int] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class GetBoardRequest(_message.Message):
    __slots__ = ("incident", "actors", "steps")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    ACTORS_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    incident: str
    actors: _containers.RepeatedScalarFieldContainer[str]
    steps: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, incident: _Optional[str] = ..., actors: _Optional[_Iterable[str]] = ..., steps: _Optional[_Iterable[str]] = ...) -> None: ...

class Tally(_message.Message):
    __slots__ = ("actor", "states")
    class StatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    actor: str
    states: _containers.ScalarMap[str, int]
    def __init__(self, actor: _Optional[str] = ..., states: _Optional[_Mapping[str, int]] = ...) -> None: ...

class Board(_message.Message):
    __slots__ = ("incident", "language", "items", "tallies", "later", "unread", "warnings", "stale", "job", "cursor", "at")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    TALLIES_FIELD_NUMBER: _ClassVar[int]
    LATER_FIELD_NUMBER: _ClassVar[int]
    UNREAD_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    incident: Incident
    language: str
    items: _containers.RepeatedCompositeFieldContainer[BoardItem]
    tallies: _containers.RepeatedCompositeFieldContainer[Tally]
    later: _containers.RepeatedCompositeFieldContainer[_task_pb2.Stage]
    unread: _containers.RepeatedCompositeFieldContainer[_reading_pb2.Unread]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    stale: bool
    job: _desk_record_pb2.Job
    cursor: int
    at: _timestamp_pb2.Timestamp
    def __init__(self, incident: _Optional[_Union[Incident, _Mapping]] = ..., language: _Optional[str] = ..., items: _Optional[_Iterable[_Union[BoardItem, _Mapping]]] = ..., tallies: _Optional[_Iterable[_Union[Tally, _Mapping]]] = ..., later: _Optional[_Iterable[_Union[_task_pb2.Stage, _Mapping]]] = ..., unread: _Optional[_Iterable[_Union[_reading_pb2.Unread, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ..., stale: _Optional[bool] = ..., job: _Optional[_Union[_desk_record_pb2.Job, _Mapping]] = ..., cursor: _Optional[int] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class GetHandoverRequest(_message.Message):
    __slots__ = ("incident", "since")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    incident: str
    since: _timestamp_pb2.Timestamp
    def __init__(self, incident: _Optional[str] = ..., since: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Handover(_message.Message):
    __slots__ = ("board", "document", "entries")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    board: Board
    document: _desk_documents_pb2.Document
    entries: _containers.RepeatedCompositeFieldContainer[_desk_record_pb2.AuditEntry]
    def __init__(self, board: _Optional[_Union[Board, _Mapping]] = ..., document: _Optional[_Union[_desk_documents_pb2.Document, _Mapping]] = ..., entries: _Optional[_Iterable[_Union[_desk_record_pb2.AuditEntry, _Mapping]]] = ...) -> None: ...
