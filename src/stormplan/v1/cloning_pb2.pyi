import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClonerFile(_message.Message):
    __slots__ = ("data", "name")
    DATA_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    name: str
    def __init__(self, data: _Optional[bytes] = ..., name: _Optional[str] = ...) -> None: ...

class VariableLimits(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, values: _Optional[_Iterable[float]] = ...) -> None: ...

class FixedPoint(_message.Message):
    __slots__ = ("values",)
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.ScalarMap[str, float]
    def __init__(self, values: _Optional[_Mapping[str, float]] = ...) -> None: ...

class Knowledge(_message.Message):
    __slots__ = ("limits", "fixed", "signs")
    class LimitsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: VariableLimits
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[VariableLimits, _Mapping]] = ...) -> None: ...
    class SignsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    FIXED_FIELD_NUMBER: _ClassVar[int]
    SIGNS_FIELD_NUMBER: _ClassVar[int]
    limits: _containers.MessageMap[str, VariableLimits]
    fixed: _containers.RepeatedCompositeFieldContainer[FixedPoint]
    signs: _containers.ScalarMap[str, int]
    def __init__(self, limits: _Optional[_Mapping[str, VariableLimits]] = ..., fixed: _Optional[_Iterable[_Union[FixedPoint, _Mapping]]] = ..., signs: _Optional[_Mapping[str, int]] = ...) -> None: ...

class CloneSettings(_message.Message):
    __slots__ = ("system", "form", "actions", "dependent", "drop", "knowledge", "capacity", "leaves", "horizon", "optimise")
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    DEPENDENT_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    KNOWLEDGE_FIELD_NUMBER: _ClassVar[int]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    HORIZON_FIELD_NUMBER: _ClassVar[int]
    OPTIMISE_FIELD_NUMBER: _ClassVar[int]
    system: str
    form: str
    actions: _containers.RepeatedScalarFieldContainer[str]
    dependent: _containers.RepeatedScalarFieldContainer[str]
    drop: _containers.RepeatedScalarFieldContainer[str]
    knowledge: Knowledge
    capacity: float
    leaves: int
    horizon: int
    optimise: bool
    def __init__(self, system: _Optional[str] = ..., form: _Optional[str] = ..., actions: _Optional[_Iterable[str]] = ..., dependent: _Optional[_Iterable[str]] = ..., drop: _Optional[_Iterable[str]] = ..., knowledge: _Optional[_Union[Knowledge, _Mapping]] = ..., capacity: _Optional[float] = ..., leaves: _Optional[int] = ..., horizon: _Optional[int] = ..., optimise: _Optional[bool] = ...) -> None: ...

class Bound(_message.Message):
    __slots__ = ("column", "op", "value")
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    OP_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    column: str
    op: str
    value: float
    def __init__(self, column: _Optional[str] = ..., op: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...

class StrategyLeaf(_message.Message):
    __slots__ = ("when", "signs", "sentence", "formula", "share")
    class SignsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    WHEN_FIELD_NUMBER: _ClassVar[int]
    SIGNS_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    FORMULA_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    when: _containers.RepeatedCompositeFieldContainer[Bound]
    signs: _containers.ScalarMap[str, int]
    sentence: str
    formula: str
    share: float
    def __init__(self, when: _Optional[_Iterable[_Union[Bound, _Mapping]]] = ..., signs: _Optional[_Mapping[str, int]] = ..., sentence: _Optional[str] = ..., formula: _Optional[str] = ..., share: _Optional[float] = ...) -> None: ...

class Strategy(_message.Message):
    __slots__ = ("target", "leaves", "tree", "notes")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    target: str
    leaves: _containers.RepeatedCompositeFieldContainer[StrategyLeaf]
    tree: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, target: _Optional[str] = ..., leaves: _Optional[_Iterable[_Union[StrategyLeaf, _Mapping]]] = ..., tree: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("strategies", "agreement", "differences", "plot")
    STRATEGIES_FIELD_NUMBER: _ClassVar[int]
    AGREEMENT_FIELD_NUMBER: _ClassVar[int]
    DIFFERENCES_FIELD_NUMBER: _ClassVar[int]
    PLOT_FIELD_NUMBER: _ClassVar[int]
    strategies: _containers.RepeatedCompositeFieldContainer[Strategy]
    agreement: float
    differences: _containers.RepeatedScalarFieldContainer[str]
    plot: bytes
    def __init__(self, strategies: _Optional[_Iterable[_Union[Strategy, _Mapping]]] = ..., agreement: _Optional[float] = ..., differences: _Optional[_Iterable[str]] = ..., plot: _Optional[bytes] = ...) -> None: ...

class Clone(_message.Message):
    __slots__ = ("data", "strategies", "notes")
    DATA_FIELD_NUMBER: _ClassVar[int]
    STRATEGIES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    strategies: _containers.RepeatedCompositeFieldContainer[Strategy]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, data: _Optional[bytes] = ..., strategies: _Optional[_Iterable[_Union[Strategy, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class ReservoirDay(_message.Message):
    __slots__ = ("date", "inflow", "storage", "release", "spills", "outside")
    DATE_FIELD_NUMBER: _ClassVar[int]
    INFLOW_FIELD_NUMBER: _ClassVar[int]
    STORAGE_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    SPILLS_FIELD_NUMBER: _ClassVar[int]
    OUTSIDE_FIELD_NUMBER: _ClassVar[int]
    date: str
    inflow: float
    storage: float
    release: float
    spills: bool
    outside: bool
    def __init__(self, date: _Optional[str] = ..., inflow: _Optional[float] = ..., storage: _Optional[float] = ..., release: _Optional[float] = ..., spills: _Optional[bool] = ..., outside: _Optional[bool] = ...) -> None: ...

class AdvisedSetting(_message.Message):
    __slots__ = ("action", "value", "low", "high", "rule")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    action: str
    value: float
    low: float
    high: float
    rule: str
    def __init__(self, action: _Optional[str] = ..., value: _Optional[float] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., rule: _Optional[str] = ...) -> None: ...

class ControlAdvice(_message.Message):
    __slots__ = ("settings", "state", "outside", "notes", "projection", "gauge", "time")
    class StateEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    OUTSIDE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    PROJECTION_FIELD_NUMBER: _ClassVar[int]
    GAUGE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    settings: _containers.RepeatedCompositeFieldContainer[AdvisedSetting]
    state: _containers.ScalarMap[str, float]
    outside: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    projection: _containers.RepeatedCompositeFieldContainer[ReservoirDay]
    gauge: str
    time: _timestamp_pb2.Timestamp
    def __init__(self, settings: _Optional[_Iterable[_Union[AdvisedSetting, _Mapping]]] = ..., state: _Optional[_Mapping[str, float]] = ..., outside: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., projection: _Optional[_Iterable[_Union[ReservoirDay, _Mapping]]] = ..., gauge: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class CloneScores(_message.Message):
    __slots__ = ("figures", "notes")
    class FiguresEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    FIGURES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    figures: _containers.ScalarMap[str, float]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, figures: _Optional[_Mapping[str, float]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class GaugeClone(_message.Message):
    __slots__ = ("gauge", "model", "advice", "history")
    GAUGE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    gauge: str
    model: bytes
    advice: ControlAdvice
    history: bytes
    def __init__(self, gauge: _Optional[str] = ..., model: _Optional[bytes] = ..., advice: _Optional[_Union[ControlAdvice, _Mapping]] = ..., history: _Optional[bytes] = ...) -> None: ...

class SaveGaugeHistoriesRequest(_message.Message):
    __slots__ = ("changes",)
    class Change(_message.Message):
        __slots__ = ("gauge", "was", "history")
        GAUGE_FIELD_NUMBER: _ClassVar[int]
        WAS_FIELD_NUMBER: _ClassVar[int]
        HISTORY_FIELD_NUMBER: _ClassVar[int]
        gauge: str
        was: bytes
        history: bytes
        def __init__(self, gauge: _Optional[str] = ..., was: _Optional[bytes] = ..., history: _Optional[bytes] = ...) -> None: ...
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[SaveGaugeHistoriesRequest.Change]
    def __init__(self, changes: _Optional[_Iterable[_Union[SaveGaugeHistoriesRequest.Change, _Mapping]]] = ...) -> None: ...

class SaveGaugeHistoriesResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GaugeClones(_message.Message):
    __slots__ = ("gauges",)
    GAUGES_FIELD_NUMBER: _ClassVar[int]
    gauges: _containers.RepeatedCompositeFieldContainer[GaugeClone]
    def __init__(self, gauges: _Optional[_Iterable[_Union[GaugeClone, _Mapping]]] = ...) -> None: ...

class ListGaugeClonesRequest(_message.Message):
    __slots__ = ("gauges", "models")
    GAUGES_FIELD_NUMBER: _ClassVar[int]
    MODELS_FIELD_NUMBER: _ClassVar[int]
    gauges: _containers.RepeatedScalarFieldContainer[str]
    models: bool
    def __init__(self, gauges: _Optional[_Iterable[str]] = ..., models: _Optional[bool] = ...) -> None: ...
