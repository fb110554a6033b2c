from stormplan.v1 import cloning_pb2 as _cloning_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class LearnCloneRequest(_message.Message):
    __slots__ = ("traces", "settings")
    TRACES_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    traces: _cloning_pb2.ClonerFile
    settings: _cloning_pb2.CloneSettings
    def __init__(self, traces: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ..., settings: _Optional[_Union[_cloning_pb2.CloneSettings, _Mapping]] = ...) -> None: ...

class ExplainRequest(_message.Message):
    __slots__ = ("files", "target", "method", "drop", "leaves", "plot")
    FILES_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    PLOT_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedCompositeFieldContainer[_cloning_pb2.ClonerFile]
    target: str
    method: str
    drop: _containers.RepeatedScalarFieldContainer[str]
    leaves: int
    plot: bool
    def __init__(self, files: _Optional[_Iterable[_Union[_cloning_pb2.ClonerFile, _Mapping]]] = ..., target: _Optional[str] = ..., method: _Optional[str] = ..., drop: _Optional[_Iterable[str]] = ..., leaves: _Optional[int] = ..., plot: _Optional[bool] = ...) -> None: ...

class RunCloneRequest(_message.Message):
    __slots__ = ("model", "inflows", "storage")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    INFLOWS_FIELD_NUMBER: _ClassVar[int]
    STORAGE_FIELD_NUMBER: _ClassVar[int]
    model: _cloning_pb2.ClonerFile
    inflows: _cloning_pb2.ClonerFile
    storage: float
    def __init__(self, model: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ..., inflows: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ..., storage: _Optional[float] = ...) -> None: ...

class ReservoirRun(_message.Message):
    __slots__ = ("days",)
    DAYS_FIELD_NUMBER: _ClassVar[int]
    days: _containers.RepeatedCompositeFieldContainer[_cloning_pb2.ReservoirDay]
    def __init__(self, days: _Optional[_Iterable[_Union[_cloning_pb2.ReservoirDay, _Mapping]]] = ...) -> None: ...

class EvaluateCloneRequest(_message.Message):
    __slots__ = ("model", "traces", "starts", "trial", "samples", "seed")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TRACES_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    TRIAL_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    model: _cloning_pb2.ClonerFile
    traces: _cloning_pb2.ClonerFile
    starts: int
    trial: str
    samples: int
    seed: int
    def __init__(self, model: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ..., traces: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ..., starts: _Optional[int] = ..., trial: _Optional[str] = ..., samples: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class AdviseControlRequest(_message.Message):
    __slots__ = ("model", "state", "date", "earlier", "forecast")
    class StateEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    MODEL_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    DATE_FIELD_NUMBER: _ClassVar[int]
    EARLIER_FIELD_NUMBER: _ClassVar[int]
    FORECAST_FIELD_NUMBER: _ClassVar[int]
    model: _cloning_pb2.ClonerFile
    state: _containers.ScalarMap[str, float]
    date: str
    earlier: _containers.RepeatedScalarFieldContainer[float]
    forecast: _cloning_pb2.ClonerFile
    def __init__(self, model: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ..., state: _Optional[_Mapping[str, float]] = ..., date: _Optional[str] = ..., earlier: _Optional[_Iterable[float]] = ..., forecast: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ...) -> None: ...

class RecordOperatorRequest(_message.Message):
    __slots__ = ("system", "episodes", "seed")
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    system: str
    episodes: int
    seed: int
    def __init__(self, system: _Optional[str] = ..., episodes: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class DeployCloneRequest(_message.Message):
    __slots__ = ("gauge", "model")
    GAUGE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    gauge: str
    model: _cloning_pb2.ClonerFile
    def __init__(self, gauge: _Optional[str] = ..., model: _Optional[_Union[_cloning_pb2.ClonerFile, _Mapping]] = ...) -> None: ...

class DeployCloneResponse(_message.Message):
    __slots__ = ("quantities",)
    QUANTITIES_FIELD_NUMBER: _ClassVar[int]
    quantities: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, quantities: _Optional[_Iterable[str]] = ...) -> None: ...
