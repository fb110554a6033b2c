from stormplan.v1 import reading_pb2 as _reading_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Weather(_message.Message):
    __slots__ = ("wind_ms", "force", "storm_class", "local_wind_ms", "gust_ms", "hours_to_landfall", "hours_to_gales", "impact", "distance_km", "closest_km", "surge_m", "tide", "warning", "rain_mm")
    WIND_MS_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    STORM_CLASS_FIELD_NUMBER: _ClassVar[int]
    LOCAL_WIND_MS_FIELD_NUMBER: _ClassVar[int]
    GUST_MS_FIELD_NUMBER: _ClassVar[int]
    HOURS_TO_LANDFALL_FIELD_NUMBER: _ClassVar[int]
    HOURS_TO_GALES_FIELD_NUMBER: _ClassVar[int]
    IMPACT_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_KM_FIELD_NUMBER: _ClassVar[int]
    CLOSEST_KM_FIELD_NUMBER: _ClassVar[int]
    SURGE_M_FIELD_NUMBER: _ClassVar[int]
    TIDE_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    RAIN_MM_FIELD_NUMBER: _ClassVar[int]
    wind_ms: float
    force: int
    storm_class: str
    local_wind_ms: float
    gust_ms: float
    hours_to_landfall: float
    hours_to_gales: float
    impact: str
    distance_km: float
    closest_km: float
    surge_m: float
    tide: str
    warning: str
    rain_mm: float
    def __init__(self, wind_ms: _Optional[float] = ..., force: _Optional[int] = ..., storm_class: _Optional[str] = ..., local_wind_ms: _Optional[float] = ..., gust_ms: _Optional[float] = ..., hours_to_landfall: _Optional[float] = ..., hours_to_gales: _Optional[float] = ..., impact: _Optional[str] = ..., distance_km: _Optional[float] = ..., closest_km: _Optional[float] = ..., surge_m: _Optional[float] = ..., tide: _Optional[str] = ..., warning: _Optional[str] = ..., rain_mm: _Optional[float] = ...) -> None: ...

class AssessRequest(_message.Message):
    __slots__ = ("reading", "situation", "weather", "hazard")
    READING_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    WEATHER_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    reading: _reading_pb2.Reading
    situation: str
    weather: Weather
    hazard: str
    def __init__(self, reading: _Optional[_Union[_reading_pb2.Reading, _Mapping]] = ..., situation: _Optional[str] = ..., weather: _Optional[_Union[Weather, _Mapping]] = ..., hazard: _Optional[str] = ...) -> None: ...

class Judgement(_message.Message):
    __slots__ = ("trigger", "verdict", "condition", "missing")
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    trigger: _reading_pb2.Trigger
    verdict: str
    condition: str
    missing: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, trigger: _Optional[_Union[_reading_pb2.Trigger, _Mapping]] = ..., verdict: _Optional[str] = ..., condition: _Optional[str] = ..., missing: _Optional[_Iterable[str]] = ...) -> None: ...

class Assessment(_message.Message):
    __slots__ = ("level", "hazard", "trigger", "section", "assumed", "signer", "signer_quote", "unjudged", "others", "understood", "judgements")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    ASSUMED_FIELD_NUMBER: _ClassVar[int]
    SIGNER_FIELD_NUMBER: _ClassVar[int]
    SIGNER_QUOTE_FIELD_NUMBER: _ClassVar[int]
    UNJUDGED_FIELD_NUMBER: _ClassVar[int]
    OTHERS_FIELD_NUMBER: _ClassVar[int]
    UNDERSTOOD_FIELD_NUMBER: _ClassVar[int]
    JUDGEMENTS_FIELD_NUMBER: _ClassVar[int]
    level: str
    hazard: str
    trigger: str
    section: str
    assumed: _containers.RepeatedScalarFieldContainer[str]
    signer: str
    signer_quote: str
    unjudged: _containers.RepeatedScalarFieldContainer[str]
    others: _containers.RepeatedCompositeFieldContainer[_reading_pb2.Trigger]
    understood: _containers.RepeatedScalarFieldContainer[str]
    judgements: _containers.RepeatedCompositeFieldContainer[Judgement]
    def __init__(self, level: _Optional[str] = ..., hazard: _Optional[str] = ..., trigger: _Optional[str] = ..., section: _Optional[str] = ..., assumed: _Optional[_Iterable[str]] = ..., signer: _Optional[str] = ..., signer_quote: _Optional[str] = ..., unjudged: _Optional[_Iterable[str]] = ..., others: _Optional[_Iterable[_Union[_reading_pb2.Trigger, _Mapping]]] = ..., understood: _Optional[_Iterable[str]] = ..., judgements: _Optional[_Iterable[_Union[Judgement, _Mapping]]] = ...) -> None: ...
