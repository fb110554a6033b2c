import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import cloning_pb2 as _cloning_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Segment(_message.Message):
    __slots__ = ("text", "verb", "clause", "section", "step", "after")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VERB_FIELD_NUMBER: _ClassVar[int]
    CLAUSE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    text: str
    verb: str
    clause: str
    section: str
    step: str
    after: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, text: _Optional[str] = ..., verb: _Optional[str] = ..., clause: _Optional[str] = ..., section: _Optional[str] = ..., step: _Optional[str] = ..., after: _Optional[_Iterable[int]] = ...) -> None: ...

class Exemplar(_message.Message):
    __slots__ = ("name", "text", "segments", "kind", "agency")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    AGENCY_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    segments: _containers.RepeatedCompositeFieldContainer[Segment]
    kind: str
    agency: str
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ..., segments: _Optional[_Iterable[_Union[Segment, _Mapping]]] = ..., kind: _Optional[str] = ..., agency: _Optional[str] = ...) -> None: ...

class Retelling(_message.Message):
    __slots__ = ("name", "text", "grade")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    GRADE_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    grade: str
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ..., grade: _Optional[str] = ...) -> None: ...

class AdviseRequest(_message.Message):
    __slots__ = ("exemplar", "retellings", "lines", "assignment", "approach", "grader")
    EXEMPLAR_FIELD_NUMBER: _ClassVar[int]
    RETELLINGS_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    APPROACH_FIELD_NUMBER: _ClassVar[int]
    GRADER_FIELD_NUMBER: _ClassVar[int]
    exemplar: Exemplar
    retellings: _containers.RepeatedCompositeFieldContainer[Retelling]
    lines: bool
    assignment: str
    approach: str
    grader: bytes
    def __init__(self, exemplar: _Optional[_Union[Exemplar, _Mapping]] = ..., retellings: _Optional[_Iterable[_Union[Retelling, _Mapping]]] = ..., lines: _Optional[bool] = ..., assignment: _Optional[str] = ..., approach: _Optional[str] = ..., grader: _Optional[bytes] = ...) -> None: ...

class PlotEvent(_message.Message):
    __slots__ = ("verb", "entities", "segment", "time", "negated", "subject", "object")
    VERB_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    NEGATED_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    verb: str
    entities: _containers.RepeatedScalarFieldContainer[str]
    segment: int
    time: int
    negated: bool
    subject: str
    object: str
    def __init__(self, verb: _Optional[str] = ..., entities: _Optional[_Iterable[str]] = ..., segment: _Optional[int] = ..., time: _Optional[int] = ..., negated: _Optional[bool] = ..., subject: _Optional[str] = ..., object: _Optional[str] = ...) -> None: ...

class EventMatch(_message.Message):
    __slots__ = ("event", "match", "entities", "place")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    event: int
    match: str
    entities: _containers.RepeatedScalarFieldContainer[str]
    place: str
    def __init__(self, event: _Optional[int] = ..., match: _Optional[str] = ..., entities: _Optional[_Iterable[str]] = ..., place: _Optional[str] = ...) -> None: ...

class Finding(_message.Message):
    __slots__ = ("segment", "match", "place", "fault", "told", "doubtful", "other")
    SEGMENT_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    TOLD_FIELD_NUMBER: _ClassVar[int]
    DOUBTFUL_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    segment: int
    match: str
    place: str
    fault: str
    told: str
    doubtful: bool
    other: int
    def __init__(self, segment: _Optional[int] = ..., match: _Optional[str] = ..., place: _Optional[str] = ..., fault: _Optional[str] = ..., told: _Optional[str] = ..., doubtful: _Optional[bool] = ..., other: _Optional[int] = ...) -> None: ...

class SegmentLink(_message.Message):
    __slots__ = ("retelling", "exemplar")
    RETELLING_FIELD_NUMBER: _ClassVar[int]
    EXEMPLAR_FIELD_NUMBER: _ClassVar[int]
    retelling: int
    exemplar: int
    def __init__(self, retelling: _Optional[int] = ..., exemplar: _Optional[int] = ...) -> None: ...

class Feedback(_message.Message):
    __slots__ = ("file", "grade", "score", "present", "links", "advice", "alert", "findings", "events", "segments")
    FILE_FIELD_NUMBER: _ClassVar[int]
    GRADE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    PRESENT_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    ALERT_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    file: str
    grade: str
    score: float
    present: _containers.RepeatedScalarFieldContainer[int]
    links: _containers.RepeatedCompositeFieldContainer[SegmentLink]
    advice: _containers.RepeatedScalarFieldContainer[str]
    alert: bool
    findings: _containers.RepeatedCompositeFieldContainer[Finding]
    events: _containers.RepeatedCompositeFieldContainer[EventMatch]
    segments: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, file: _Optional[str] = ..., grade: _Optional[str] = ..., score: _Optional[float] = ..., present: _Optional[_Iterable[int]] = ..., links: _Optional[_Iterable[_Union[SegmentLink, _Mapping]]] = ..., advice: _Optional[_Iterable[str]] = ..., alert: _Optional[bool] = ..., findings: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[EventMatch, _Mapping]]] = ..., segments: _Optional[_Iterable[str]] = ...) -> None: ...

class Marking(_message.Message):
    __slots__ = ("exemplar", "language", "assignment", "events", "important", "feedback")
    EXEMPLAR_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    IMPORTANT_FIELD_NUMBER: _ClassVar[int]
    FEEDBACK_FIELD_NUMBER: _ClassVar[int]
    exemplar: Exemplar
    language: str
    assignment: str
    events: _containers.RepeatedCompositeFieldContainer[PlotEvent]
    important: _containers.RepeatedScalarFieldContainer[int]
    feedback: _containers.RepeatedCompositeFieldContainer[Feedback]
    def __init__(self, exemplar: _Optional[_Union[Exemplar, _Mapping]] = ..., language: _Optional[str] = ..., assignment: _Optional[str] = ..., events: _Optional[_Iterable[_Union[PlotEvent, _Mapping]]] = ..., important: _Optional[_Iterable[int]] = ..., feedback: _Optional[_Iterable[_Union[Feedback, _Mapping]]] = ...) -> None: ...

class GradeCounts(_message.Message):
    __slots__ = ("counts",)
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, counts: _Optional[_Iterable[int]] = ...) -> None: ...

class Agreement(_message.Message):
    __slots__ = ("method", "exact", "within_one", "tau_b", "confusion")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    WITHIN_ONE_FIELD_NUMBER: _ClassVar[int]
    TAU_B_FIELD_NUMBER: _ClassVar[int]
    CONFUSION_FIELD_NUMBER: _ClassVar[int]
    method: str
    exact: float
    within_one: float
    tau_b: float
    confusion: _containers.RepeatedCompositeFieldContainer[GradeCounts]
    def __init__(self, method: _Optional[str] = ..., exact: _Optional[float] = ..., within_one: _Optional[float] = ..., tau_b: _Optional[float] = ..., confusion: _Optional[_Iterable[_Union[GradeCounts, _Mapping]]] = ...) -> None: ...

class TrainedGrader(_message.Message):
    __slots__ = ("model", "agreements")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    AGREEMENTS_FIELD_NUMBER: _ClassVar[int]
    model: bytes
    agreements: _containers.RepeatedCompositeFieldContainer[Agreement]
    def __init__(self, model: _Optional[bytes] = ..., agreements: _Optional[_Iterable[_Union[Agreement, _Mapping]]] = ...) -> None: ...

class AfterActionRequest(_message.Message):
    __slots__ = ("incident",)
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    incident: str
    def __init__(self, incident: _Optional[str] = ...) -> None: ...

class ReviewedDuty(_message.Message):
    __slots__ = ("step", "actor", "text", "clause", "section", "outcome", "due", "at", "by", "note", "ahead_of", "ticks", "lapsed")
    STEP_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    CLAUSE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    DUE_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    AHEAD_OF_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    LAPSED_FIELD_NUMBER: _ClassVar[int]
    step: str
    actor: str
    text: str
    clause: str
    section: str
    outcome: str
    due: _timestamp_pb2.Timestamp
    at: _timestamp_pb2.Timestamp
    by: str
    note: str
    ahead_of: _containers.RepeatedScalarFieldContainer[str]
    ticks: int
    lapsed: int
    def __init__(self, step: _Optional[str] = ..., actor: _Optional[str] = ..., text: _Optional[str] = ..., clause: _Optional[str] = ..., section: _Optional[str] = ..., outcome: _Optional[str] = ..., due: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., by: _Optional[str] = ..., note: _Optional[str] = ..., ahead_of: _Optional[_Iterable[str]] = ..., ticks: _Optional[int] = ..., lapsed: _Optional[int] = ...) -> None: ...

class AfterAction(_message.Message):
    __slots__ = ("incident", "name", "language", "zone", "drill", "closed", "duties")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    DRILL_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    incident: str
    name: str
    language: str
    zone: str
    drill: bool
    closed: _timestamp_pb2.Timestamp
    duties: _containers.RepeatedCompositeFieldContainer[ReviewedDuty]
    def __init__(self, incident: _Optional[str] = ..., name: _Optional[str] = ..., language: _Optional[str] = ..., zone: _Optional[str] = ..., drill: _Optional[bool] = ..., closed: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., duties: _Optional[_Iterable[_Union[ReviewedDuty, _Mapping]]] = ...) -> None: ...

class ReportJob(_message.Message):
    __slots__ = ("report", "request")
    REPORT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    report: str
    request: AdviseRequest
    def __init__(self, report: _Optional[str] = ..., request: _Optional[_Union[AdviseRequest, _Mapping]] = ...) -> None: ...

class Advice(_message.Message):
    __slots__ = ("report", "marking", "control")
    REPORT_FIELD_NUMBER: _ClassVar[int]
    MARKING_FIELD_NUMBER: _ClassVar[int]
    CONTROL_FIELD_NUMBER: _ClassVar[int]
    report: str
    marking: Marking
    control: _cloning_pb2.ControlAdvice
    def __init__(self, report: _Optional[str] = ..., marking: _Optional[_Union[Marking, _Mapping]] = ..., control: _Optional[_Union[_cloning_pb2.ControlAdvice, _Mapping]] = ...) -> None: ...
