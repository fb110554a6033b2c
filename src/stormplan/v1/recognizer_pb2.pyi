from stormplan.v1 import event_pb2 as _event_pb2
from stormplan.v1 import review_pb2 as _review_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GoalFile(_message.Message):
    __slots__ = ("data", "name")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ...) -> None: ...

class ModelRef(_message.Message):
    __slots__ = ("data", "name")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ...) -> None: ...

class EventLog(_message.Message):
    __slots__ = ("data", "name", "case", "activity", "goal", "time")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    CASE_FIELD_NUMBER: _ClassVar[int]
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    case: str
    activity: str
    goal: str
    time: str
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ..., case: _Optional[str] = ..., activity: _Optional[str] = ..., goal: _Optional[str] = ..., time: _Optional[str] = ...) -> None: ...

class GoalSettings(_message.Message):
    __slots__ = ("method", "miner", "keep", "phi", "lam", "delta", "theta")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    MINER_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    PHI_FIELD_NUMBER: _ClassVar[int]
    LAM_FIELD_NUMBER: _ClassVar[int]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    THETA_FIELD_NUMBER: _ClassVar[int]
    method: str
    miner: str
    keep: float
    phi: float
    lam: float
    delta: float
    theta: float
    def __init__(self, method: _Optional[str] = ..., miner: _Optional[str] = ..., keep: _Optional[float] = ..., phi: _Optional[float] = ..., lam: _Optional[float] = ..., delta: _Optional[float] = ..., theta: _Optional[float] = ...) -> None: ...

class LearnRequest(_message.Message):
    __slots__ = ("log", "nets", "settings")
    class NetsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: GoalFile
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[GoalFile, _Mapping]] = ...) -> None: ...
    LOG_FIELD_NUMBER: _ClassVar[int]
    NETS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    log: EventLog
    nets: _containers.MessageMap[str, GoalFile]
    settings: GoalSettings
    def __init__(self, log: _Optional[_Union[EventLog, _Mapping]] = ..., nets: _Optional[_Mapping[str, GoalFile]] = ..., settings: _Optional[_Union[GoalSettings, _Mapping]] = ...) -> None: ...

class LearnLevelsRequest(_message.Message):
    __slots__ = ("review", "actor", "hazard")
    REVIEW_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    review: _review_pb2.Review
    actor: str
    hazard: str
    def __init__(self, review: _Optional[_Union[_review_pb2.Review, _Mapping]] = ..., actor: _Optional[str] = ..., hazard: _Optional[str] = ...) -> None: ...

class GoalNet(_message.Message):
    __slots__ = ("goal", "traces", "places", "transitions", "states")
    GOAL_FIELD_NUMBER: _ClassVar[int]
    TRACES_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    TRANSITIONS_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    goal: str
    traces: int
    places: int
    transitions: int
    states: int
    def __init__(self, goal: _Optional[str] = ..., traces: _Optional[int] = ..., places: _Optional[int] = ..., transitions: _Optional[int] = ..., states: _Optional[int] = ...) -> None: ...

class GoalModel(_message.Message):
    __slots__ = ("data", "version", "method", "goals", "warnings", "titles")
    class TitlesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    DATA_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    TITLES_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    version: str
    method: str
    goals: _containers.RepeatedCompositeFieldContainer[GoalNet]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    titles: _containers.ScalarMap[str, str]
    def __init__(self, data: _Optional[bytes] = ..., version: _Optional[str] = ..., method: _Optional[str] = ..., goals: _Optional[_Iterable[_Union[GoalNet, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ..., titles: _Optional[_Mapping[str, str]] = ...) -> None: ...

class InferResponse(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[GoalAnswer]
    def __init__(self, answers: _Optional[_Iterable[_Union[GoalAnswer, _Mapping]]] = ...) -> None: ...

class InferRequest(_message.Message):
    __slots__ = ("model", "log", "declared")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    model: ModelRef
    log: EventLog
    declared: str
    def __init__(self, model: _Optional[_Union[ModelRef, _Mapping]] = ..., log: _Optional[_Union[EventLog, _Mapping]] = ..., declared: _Optional[str] = ...) -> None: ...

class RecognizeRequest(_message.Message):
    __slots__ = ("model", "activities", "declared")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ACTIVITIES_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    model: ModelRef
    activities: _containers.RepeatedScalarFieldContainer[str]
    declared: str
    def __init__(self, model: _Optional[_Union[ModelRef, _Mapping]] = ..., activities: _Optional[_Iterable[str]] = ..., declared: _Optional[str] = ...) -> None: ...

class FollowCaseRequest(_message.Message):
    __slots__ = ("model", "event")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    model: ModelRef
    event: _event_pb2.CaseEvent
    def __init__(self, model: _Optional[_Union[ModelRef, _Mapping]] = ..., event: _Optional[_Union[_event_pb2.CaseEvent, _Mapping]] = ...) -> None: ...

class GoalAnswer(_message.Message):
    __slots__ = ("case", "probabilities", "goals", "fits", "matched", "skipped", "unexpected", "next", "declared", "lagging", "missing", "sequence", "events", "awaited", "lost", "version", "incident", "actor", "costs", "weights", "titles")
    class ProbabilitiesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class CostsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class WeightsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class TitlesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CASE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    FITS_FIELD_NUMBER: _ClassVar[int]
    MATCHED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    UNEXPECTED_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    LAGGING_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    AWAITED_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    COSTS_FIELD_NUMBER: _ClassVar[int]
    WEIGHTS_FIELD_NUMBER: _ClassVar[int]
    TITLES_FIELD_NUMBER: _ClassVar[int]
    case: str
    probabilities: _containers.ScalarMap[str, float]
    goals: _containers.RepeatedScalarFieldContainer[str]
    fits: bool
    matched: _containers.RepeatedScalarFieldContainer[str]
    skipped: _containers.RepeatedScalarFieldContainer[str]
    unexpected: _containers.RepeatedScalarFieldContainer[str]
    next: _containers.RepeatedScalarFieldContainer[str]
    declared: str
    lagging: bool
    missing: _containers.RepeatedScalarFieldContainer[str]
    sequence: int
    events: int
    awaited: _containers.RepeatedScalarFieldContainer[int]
    lost: _containers.RepeatedScalarFieldContainer[int]
    version: str
    incident: str
    actor: str
    costs: _containers.ScalarMap[str, int]
    weights: _containers.ScalarMap[str, int]
    titles: _containers.ScalarMap[str, str]
    def __init__(self, case: _Optional[str] = ..., probabilities: _Optional[_Mapping[str, float]] = ..., goals: _Optional[_Iterable[str]] = ..., fits: _Optional[bool] = ..., matched: _Optional[_Iterable[str]] = ..., skipped: _Optional[_Iterable[str]] = ..., unexpected: _Optional[_Iterable[str]] = ..., next: _Optional[_Iterable[str]] = ..., declared: _Optional[str] = ..., lagging: _Optional[bool] = ..., missing: _Optional[_Iterable[str]] = ..., sequence: _Optional[int] = ..., events: _Optional[int] = ..., awaited: _Optional[_Iterable[int]] = ..., lost: _Optional[_Iterable[int]] = ..., version: _Optional[str] = ..., incident: _Optional[str] = ..., actor: _Optional[str] = ..., costs: _Optional[_Mapping[str, int]] = ..., weights: _Optional[_Mapping[str, int]] = ..., titles: _Optional[_Mapping[str, str]] = ...) -> None: ...

class DriftNotice(_message.Message):
    __slots__ = ("kind", "feedback", "text", "model")
    KIND_FIELD_NUMBER: _ClassVar[int]
    FEEDBACK_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    kind: str
    feedback: int
    text: str
    model: str
    def __init__(self, kind: _Optional[str] = ..., feedback: _Optional[int] = ..., text: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class GoalUpdate(_message.Message):
    __slots__ = ("answers", "notices")
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[GoalAnswer]
    notices: _containers.RepeatedCompositeFieldContainer[DriftNotice]
    def __init__(self, answers: _Optional[_Iterable[_Union[GoalAnswer, _Mapping]]] = ..., notices: _Optional[_Iterable[_Union[DriftNotice, _Mapping]]] = ...) -> None: ...

class EvaluateGoalsRequest(_message.Message):
    __slots__ = ("model", "log", "observed", "prefix")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    OBSERVED_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    model: ModelRef
    log: EventLog
    observed: _containers.RepeatedScalarFieldContainer[int]
    prefix: bool
    def __init__(self, model: _Optional[_Union[ModelRef, _Mapping]] = ..., log: _Optional[_Union[EventLog, _Mapping]] = ..., observed: _Optional[_Iterable[int]] = ..., prefix: _Optional[bool] = ...) -> None: ...

class GoalScore(_message.Message):
    __slots__ = ("observed", "cases", "precision", "recall", "f1", "accuracy", "calibration_error")
    OBSERVED_FIELD_NUMBER: _ClassVar[int]
    CASES_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    RECALL_FIELD_NUMBER: _ClassVar[int]
    F1_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    CALIBRATION_ERROR_FIELD_NUMBER: _ClassVar[int]
    observed: int
    cases: int
    precision: float
    recall: float
    f1: float
    accuracy: float
    calibration_error: float
    def __init__(self, observed: _Optional[int] = ..., cases: _Optional[int] = ..., precision: _Optional[float] = ..., recall: _Optional[float] = ..., f1: _Optional[float] = ..., accuracy: _Optional[float] = ..., calibration_error: _Optional[float] = ...) -> None: ...

class GoalEvaluation(_message.Message):
    __slots__ = ("levels", "mean")
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    MEAN_FIELD_NUMBER: _ClassVar[int]
    levels: _containers.RepeatedCompositeFieldContainer[GoalScore]
    mean: GoalScore
    def __init__(self, levels: _Optional[_Iterable[_Union[GoalScore, _Mapping]]] = ..., mean: _Optional[_Union[GoalScore, _Mapping]] = ...) -> None: ...

class AdaptRequest(_message.Message):
    __slots__ = ("model", "log", "policy")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    model: ModelRef
    log: EventLog
    policy: str
    def __init__(self, model: _Optional[_Union[ModelRef, _Mapping]] = ..., log: _Optional[_Union[EventLog, _Mapping]] = ..., policy: _Optional[str] = ...) -> None: ...

class Adapted(_message.Message):
    __slots__ = ("model", "notices")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    model: GoalModel
    notices: _containers.RepeatedCompositeFieldContainer[DriftNotice]
    def __init__(self, model: _Optional[_Union[GoalModel, _Mapping]] = ..., notices: _Optional[_Iterable[_Union[DriftNotice, _Mapping]]] = ...) -> None: ...

class ExportNetsRequest(_message.Message):
    __slots__ = ("model", "format")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    model: ModelRef
    format: str
    def __init__(self, model: _Optional[_Union[ModelRef, _Mapping]] = ..., format: _Optional[str] = ...) -> None: ...

class ExportNetsResponse(_message.Message):
    __slots__ = ("files",)
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    files: _containers.ScalarMap[str, bytes]
    def __init__(self, files: _Optional[_Mapping[str, bytes]] = ...) -> None: ...

class DeployRequest(_message.Message):
    __slots__ = ("name", "model")
    NAME_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    name: str
    model: GoalFile
    def __init__(self, name: _Optional[str] = ..., model: _Optional[_Union[GoalFile, _Mapping]] = ...) -> None: ...
