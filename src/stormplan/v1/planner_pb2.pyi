from stormplan.v1 import flow_pb2 as _flow_pb2
from stormplan.v1 import plan_pb2 as _plan_pb2
from stormplan.v1 import situation_pb2 as _situation_pb2
from stormplan.v1 import task_pb2 as _task_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ScheduleRequest(_message.Message):
    __slots__ = ("task", "situation", "previous", "zone")
    TASK_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    situation: _situation_pb2.Situation
    previous: _plan_pb2.Plan
    zone: str
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., situation: _Optional[_Union[_situation_pb2.Situation, _Mapping]] = ..., previous: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., zone: _Optional[str] = ...) -> None: ...

class RenderPlanRequest(_message.Message):
    __slots__ = ("task", "plan", "format", "actor")
    TASK_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    task: _task_pb2.Task
    plan: _plan_pb2.Plan
    format: str
    actor: str
    def __init__(self, task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., format: _Optional[str] = ..., actor: _Optional[str] = ...) -> None: ...

class RenderedPlan(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class PddlFile(_message.Message):
    __slots__ = ("text", "name")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    text: str
    name: str
    def __init__(self, text: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class SolveRequest(_message.Message):
    __slots__ = ("domain", "problem", "time_limit", "memory_limit", "optimal")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEMORY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    OPTIMAL_FIELD_NUMBER: _ClassVar[int]
    domain: PddlFile
    problem: PddlFile
    time_limit: float
    memory_limit: int
    optimal: bool
    def __init__(self, domain: _Optional[_Union[PddlFile, _Mapping]] = ..., problem: _Optional[_Union[PddlFile, _Mapping]] = ..., time_limit: _Optional[float] = ..., memory_limit: _Optional[int] = ..., optimal: _Optional[bool] = ...) -> None: ...

class Solution(_message.Message):
    __slots__ = ("status", "actions", "cost", "engine", "reason", "warnings")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    status: str
    actions: _containers.RepeatedScalarFieldContainer[str]
    cost: float
    engine: str
    reason: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, status: _Optional[str] = ..., actions: _Optional[_Iterable[str]] = ..., cost: _Optional[float] = ..., engine: _Optional[str] = ..., reason: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ValidatePlanRequest(_message.Message):
    __slots__ = ("domain", "problem", "plan")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    domain: PddlFile
    problem: PddlFile
    plan: PddlFile
    def __init__(self, domain: _Optional[_Union[PddlFile, _Mapping]] = ..., problem: _Optional[_Union[PddlFile, _Mapping]] = ..., plan: _Optional[_Union[PddlFile, _Mapping]] = ...) -> None: ...

class PlanVerdict(_message.Message):
    __slots__ = ("valid", "cost", "step", "reason")
    VALID_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    valid: bool
    cost: float
    step: int
    reason: str
    def __init__(self, valid: _Optional[bool] = ..., cost: _Optional[float] = ..., step: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class FollowOrdersRequest(_message.Message):
    __slots__ = ("domain", "problem", "orders", "only", "model", "time_limit")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    ORDERS_FIELD_NUMBER: _ClassVar[int]
    ONLY_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_FIELD_NUMBER: _ClassVar[int]
    domain: PddlFile
    problem: PddlFile
    orders: str
    only: bool
    model: bytes
    time_limit: float
    def __init__(self, domain: _Optional[_Union[PddlFile, _Mapping]] = ..., problem: _Optional[_Union[PddlFile, _Mapping]] = ..., orders: _Optional[str] = ..., only: _Optional[bool] = ..., model: _Optional[bytes] = ..., time_limit: _Optional[float] = ...) -> None: ...

class OrderedStep(_message.Message):
    __slots__ = ("action", "sentence", "clause", "title")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    CLAUSE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    action: str
    sentence: int
    clause: int
    title: str
    def __init__(self, action: _Optional[str] = ..., sentence: _Optional[int] = ..., clause: _Optional[int] = ..., title: _Optional[str] = ...) -> None: ...

class OrderClause(_message.Message):
    __slots__ = ("sentence", "words", "forbids", "ordered", "refused", "reason", "candidates")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    FORBIDS_FIELD_NUMBER: _ClassVar[int]
    ORDERED_FIELD_NUMBER: _ClassVar[int]
    REFUSED_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    sentence: int
    words: str
    forbids: bool
    ordered: bool
    refused: str
    reason: str
    candidates: _containers.RepeatedCompositeFieldContainer[OrderedStep]
    def __init__(self, sentence: _Optional[int] = ..., words: _Optional[str] = ..., forbids: _Optional[bool] = ..., ordered: _Optional[bool] = ..., refused: _Optional[str] = ..., reason: _Optional[str] = ..., candidates: _Optional[_Iterable[_Union[OrderedStep, _Mapping]]] = ...) -> None: ...

class FollowedOrders(_message.Message):
    __slots__ = ("steps", "clauses", "withheld", "unmet")
    STEPS_FIELD_NUMBER: _ClassVar[int]
    CLAUSES_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    UNMET_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[OrderedStep]
    clauses: _containers.RepeatedCompositeFieldContainer[OrderClause]
    withheld: _containers.RepeatedCompositeFieldContainer[OrderedStep]
    unmet: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, steps: _Optional[_Iterable[_Union[OrderedStep, _Mapping]]] = ..., clauses: _Optional[_Iterable[_Union[OrderClause, _Mapping]]] = ..., withheld: _Optional[_Iterable[_Union[OrderedStep, _Mapping]]] = ..., unmet: _Optional[_Iterable[str]] = ...) -> None: ...

class CompiledTask(_message.Message):
    __slots__ = ("ticket", "task", "situation", "previous", "zone")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    ticket: _flow_pb2.Ticket
    task: _task_pb2.Task
    situation: _situation_pb2.Situation
    previous: _plan_pb2.Plan
    zone: str
    def __init__(self, ticket: _Optional[_Union[_flow_pb2.Ticket, _Mapping]] = ..., task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., situation: _Optional[_Union[_situation_pb2.Situation, _Mapping]] = ..., previous: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., zone: _Optional[str] = ...) -> None: ...

class SolvedTask(_message.Message):
    __slots__ = ("ticket", "task", "situation", "plan")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    ticket: _flow_pb2.Ticket
    task: _task_pb2.Task
    situation: _situation_pb2.Situation
    plan: _plan_pb2.Plan
    def __init__(self, ticket: _Optional[_Union[_flow_pb2.Ticket, _Mapping]] = ..., task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., situation: _Optional[_Union[_situation_pb2.Situation, _Mapping]] = ..., plan: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ...) -> None: ...
