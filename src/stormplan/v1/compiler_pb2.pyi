from stormplan.v1 import assessment_pb2 as _assessment_pb2
from stormplan.v1 import correction_pb2 as _correction_pb2
from stormplan.v1 import flow_pb2 as _flow_pb2
from stormplan.v1 import plan_pb2 as _plan_pb2
from stormplan.v1 import review_pb2 as _review_pb2
from stormplan.v1 import situation_pb2 as _situation_pb2
from stormplan.v1 import task_pb2 as _task_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CompileRequest(_message.Message):
    __slots__ = ("review", "situation", "method")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    situation: _situation_pb2.Situation
    method: str
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., situation: _Optional[_Union[_situation_pb2.Situation, _Mapping]] = ..., method: _Optional[str] = ...) -> None: ...

class CompileJob(_message.Message):
    __slots__ = ("ticket", "review", "situation", "method", "previous", "zone")
    TICKET_FIELD_NUMBER: _ClassVar[int]
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    ticket: _flow_pb2.Ticket
    review: _review_pb2.Review
    situation: _situation_pb2.Situation
    method: str
    previous: _plan_pb2.Plan
    zone: str
    def __init__(self, ticket: _Optional[_Union[_flow_pb2.Ticket, _Mapping]] = ..., review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., situation: _Optional[_Union[_situation_pb2.Situation, _Mapping]] = ..., method: _Optional[str] = ..., previous: _Optional[_Union[_plan_pb2.Plan, _Mapping]] = ..., zone: _Optional[str] = ...) -> None: ...

class ListTermsRequest(_message.Message):
    __slots__ = ("review", "propose")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    PROPOSE_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    propose: bool
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., propose: _Optional[bool] = ...) -> None: ...

class CheckProblemRequest(_message.Message):
    __slots__ = ("review", "problem", "name", "method")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    problem: bytes
    name: str
    method: str
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., problem: _Optional[bytes] = ..., name: _Optional[str] = ..., method: _Optional[str] = ...) -> None: ...

class ProblemFault(_message.Message):
    __slots__ = ("file", "line", "message", "fatal")
    FILE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    FATAL_FIELD_NUMBER: _ClassVar[int]
    file: str
    line: int
    message: str
    fatal: bool
    def __init__(self, file: _Optional[str] = ..., line: _Optional[int] = ..., message: _Optional[str] = ..., fatal: _Optional[bool] = ...) -> None: ...

class CheckProblemResponse(_message.Message):
    __slots__ = ("faults",)
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    faults: _containers.RepeatedCompositeFieldContainer[ProblemFault]
    def __init__(self, faults: _Optional[_Iterable[_Union[ProblemFault, _Mapping]]] = ...) -> None: ...

class TransferRequest(_message.Message):
    __slots__ = ("review", "names", "mapping")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    MAPPING_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    names: _containers.RepeatedCompositeFieldContainer[_review_pb2.Term]
    mapping: _containers.RepeatedCompositeFieldContainer[_review_pb2.Counterpart]
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., names: _Optional[_Iterable[_Union[_review_pb2.Term, _Mapping]]] = ..., mapping: _Optional[_Iterable[_Union[_review_pb2.Counterpart, _Mapping]]] = ...) -> None: ...
