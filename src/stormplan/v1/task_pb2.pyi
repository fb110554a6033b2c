import datetime

from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import duty_pb2 as _duty_pb2
from stormplan.v1 import reading_pb2 as _reading_pb2
from stormplan.v1 import review_pb2 as _review_pb2
from stormplan.v1 import situation_pb2 as _situation_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Timing(_message.Message):
    __slots__ = ("duration", "assumed", "opens", "every", "clock", "within", "within_of_links", "earliest", "latest", "continuous")
    DURATION_FIELD_NUMBER: _ClassVar[int]
    ASSUMED_FIELD_NUMBER: _ClassVar[int]
    OPENS_FIELD_NUMBER: _ClassVar[int]
    EVERY_FIELD_NUMBER: _ClassVar[int]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    WITHIN_FIELD_NUMBER: _ClassVar[int]
    WITHIN_OF_LINKS_FIELD_NUMBER: _ClassVar[int]
    EARLIEST_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    CONTINUOUS_FIELD_NUMBER: _ClassVar[int]
    duration: _duration_pb2.Duration
    assumed: bool
    opens: _timestamp_pb2.Timestamp
    every: _duration_pb2.Duration
    clock: _containers.RepeatedScalarFieldContainer[str]
    within: _duration_pb2.Duration
    within_of_links: bool
    earliest: _duration_pb2.Duration
    latest: _duration_pb2.Duration
    continuous: bool
    def __init__(self, duration: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., assumed: _Optional[bool] = ..., opens: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., every: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., clock: _Optional[_Iterable[str]] = ..., within: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., within_of_links: _Optional[bool] = ..., earliest: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., latest: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., continuous: _Optional[bool] = ...) -> None: ...

class Need(_message.Message):
    __slots__ = ("atom", "kind", "text")
    ATOM_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    atom: str
    kind: str
    text: str
    def __init__(self, atom: _Optional[str] = ..., kind: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("id", "duty", "actor", "group", "atom", "schema", "hazard", "level", "basis", "cited_by", "timing", "needs", "uses", "ticks", "done", "presumed")
    ID_FIELD_NUMBER: _ClassVar[int]
    DUTY_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    ATOM_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    CITED_BY_FIELD_NUMBER: _ClassVar[int]
    TIMING_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    PRESUMED_FIELD_NUMBER: _ClassVar[int]
    id: str
    duty: _duty_pb2.Duty
    actor: str
    group: str
    atom: str
    schema: str
    hazard: str
    level: str
    basis: str
    cited_by: str
    timing: Timing
    needs: _containers.RepeatedCompositeFieldContainer[Need]
    uses: _containers.RepeatedScalarFieldContainer[str]
    ticks: _containers.RepeatedCompositeFieldContainer[_situation_pb2.Tick]
    done: bool
    presumed: bool
    def __init__(self, id: _Optional[str] = ..., duty: _Optional[_Union[_duty_pb2.Duty, _Mapping]] = ..., actor: _Optional[str] = ..., group: _Optional[str] = ..., atom: _Optional[str] = ..., schema: _Optional[str] = ..., hazard: _Optional[str] = ..., level: _Optional[str] = ..., basis: _Optional[str] = ..., cited_by: _Optional[str] = ..., timing: _Optional[_Union[Timing, _Mapping]] = ..., needs: _Optional[_Iterable[_Union[Need, _Mapping]]] = ..., uses: _Optional[_Iterable[str]] = ..., ticks: _Optional[_Iterable[_Union[_situation_pb2.Tick, _Mapping]]] = ..., done: _Optional[bool] = ..., presumed: _Optional[bool] = ...) -> None: ...

class Link(_message.Message):
    __slots__ = ("before", "after", "reason", "kind", "words")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    before: str
    after: str
    reason: str
    kind: str
    words: str
    def __init__(self, before: _Optional[str] = ..., after: _Optional[str] = ..., reason: _Optional[str] = ..., kind: _Optional[str] = ..., words: _Optional[str] = ...) -> None: ...

class Waiting(_message.Message):
    __slots__ = ("step", "condition")
    STEP_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    step: Step
    condition: str
    def __init__(self, step: _Optional[_Union[Step, _Mapping]] = ..., condition: _Optional[str] = ...) -> None: ...

class Stage(_message.Message):
    __slots__ = ("condition", "section", "duties")
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    DUTIES_FIELD_NUMBER: _ClassVar[int]
    condition: str
    section: str
    duties: int
    def __init__(self, condition: _Optional[str] = ..., section: _Optional[str] = ..., duties: _Optional[int] = ...) -> None: ...

class SetAside(_message.Message):
    __slots__ = ("duty", "why", "by")
    DUTY_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    duty: _duty_pb2.Duty
    why: str
    by: str
    def __init__(self, duty: _Optional[_Union[_duty_pb2.Duty, _Mapping]] = ..., why: _Optional[str] = ..., by: _Optional[str] = ...) -> None: ...

class Change(_message.Message):
    __slots__ = ("kind", "step", "was")
    KIND_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WAS_FIELD_NUMBER: _ClassVar[int]
    kind: str
    step: Step
    was: Step
    def __init__(self, kind: _Optional[str] = ..., step: _Optional[_Union[Step, _Mapping]] = ..., was: _Optional[_Union[Step, _Mapping]] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("hazard", "level", "since", "phase")
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    hazard: str
    level: str
    since: _timestamp_pb2.Timestamp
    phase: str
    def __init__(self, hazard: _Optional[str] = ..., level: _Optional[str] = ..., since: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., phase: _Optional[str] = ...) -> None: ...

class Name(_message.Message):
    __slots__ = ("symbol", "text", "type")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    text: str
    type: str
    def __init__(self, symbol: _Optional[str] = ..., text: _Optional[str] = ..., type: _Optional[str] = ...) -> None: ...

class Task(_message.Message):
    __slots__ = ("domain", "problem", "title", "language", "method", "standings", "steps", "links", "waiting", "restrictions", "later", "set_aside", "changes", "unread", "warnings", "capacities", "merges", "names", "script")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    RESTRICTIONS_FIELD_NUMBER: _ClassVar[int]
    LATER_FIELD_NUMBER: _ClassVar[int]
    SET_ASIDE_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    UNREAD_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    CAPACITIES_FIELD_NUMBER: _ClassVar[int]
    MERGES_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    domain: str
    problem: str
    title: str
    language: str
    method: str
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    links: _containers.RepeatedCompositeFieldContainer[Link]
    waiting: _containers.RepeatedCompositeFieldContainer[Waiting]
    restrictions: _containers.RepeatedCompositeFieldContainer[Step]
    later: _containers.RepeatedCompositeFieldContainer[Stage]
    set_aside: _containers.RepeatedCompositeFieldContainer[SetAside]
    changes: _containers.RepeatedCompositeFieldContainer[Change]
    unread: _containers.RepeatedCompositeFieldContainer[_reading_pb2.Unread]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    capacities: _containers.RepeatedCompositeFieldContainer[_situation_pb2.Capacity]
    merges: _containers.RepeatedCompositeFieldContainer[_review_pb2.Merge]
    names: _containers.RepeatedCompositeFieldContainer[Name]
    script: _reading_pb2.Script
    def __init__(self, domain: _Optional[str] = ..., problem: _Optional[str] = ..., title: _Optional[str] = ..., language: _Optional[str] = ..., method: _Optional[str] = ..., standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., links: _Optional[_Iterable[_Union[Link, _Mapping]]] = ..., waiting: _Optional[_Iterable[_Union[Waiting, _Mapping]]] = ..., restrictions: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., later: _Optional[_Iterable[_Union[Stage, _Mapping]]] = ..., set_aside: _Optional[_Iterable[_Union[SetAside, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[Change, _Mapping]]] = ..., unread: _Optional[_Iterable[_Union[_reading_pb2.Unread, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ..., capacities: _Optional[_Iterable[_Union[_situation_pb2.Capacity, _Mapping]]] = ..., merges: _Optional[_Iterable[_Union[_review_pb2.Merge, _Mapping]]] = ..., names: _Optional[_Iterable[_Union[Name, _Mapping]]] = ..., script: _Optional[_Union[_reading_pb2.Script, _Mapping]] = ...) -> None: ...
