import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import assessment_pb2 as _assessment_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class WindRadii(_message.Message):
    __slots__ = ("wind_kt", "ne_km", "se_km", "sw_km", "nw_km")
    WIND_KT_FIELD_NUMBER: _ClassVar[int]
    NE_KM_FIELD_NUMBER: _ClassVar[int]
    SE_KM_FIELD_NUMBER: _ClassVar[int]
    SW_KM_FIELD_NUMBER: _ClassVar[int]
    NW_KM_FIELD_NUMBER: _ClassVar[int]
    wind_kt: int
    ne_km: float
    se_km: float
    sw_km: float
    nw_km: float
    def __init__(self, wind_kt: _Optional[int] = ..., ne_km: _Optional[float] = ..., se_km: _Optional[float] = ..., sw_km: _Optional[float] = ..., nw_km: _Optional[float] = ...) -> None: ...

class Fix(_message.Message):
    __slots__ = ("time", "lat", "lon", "wind_kt", "pressure_hpa", "wind", "stage", "kind", "radii")
    TIME_FIELD_NUMBER: _ClassVar[int]
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    WIND_KT_FIELD_NUMBER: _ClassVar[int]
    PRESSURE_HPA_FIELD_NUMBER: _ClassVar[int]
    WIND_FIELD_NUMBER: _ClassVar[int]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    RADII_FIELD_NUMBER: _ClassVar[int]
    time: _timestamp_pb2.Timestamp
    lat: float
    lon: float
    wind_kt: float
    pressure_hpa: float
    wind: float
    stage: str
    kind: str
    radii: _containers.RepeatedCompositeFieldContainer[WindRadii]
    def __init__(self, time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., lat: _Optional[float] = ..., lon: _Optional[float] = ..., wind_kt: _Optional[float] = ..., pressure_hpa: _Optional[float] = ..., wind: _Optional[float] = ..., stage: _Optional[str] = ..., kind: _Optional[str] = ..., radii: _Optional[_Iterable[_Union[WindRadii, _Mapping]]] = ...) -> None: ...

class Storm(_message.Message):
    __slots__ = ("id", "name", "agency", "format", "wind_unit", "wind_avg_min", "issued", "fixes", "notes")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    AGENCY_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    WIND_UNIT_FIELD_NUMBER: _ClassVar[int]
    WIND_AVG_MIN_FIELD_NUMBER: _ClassVar[int]
    ISSUED_FIELD_NUMBER: _ClassVar[int]
    FIXES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    agency: str
    format: str
    wind_unit: str
    wind_avg_min: int
    issued: _timestamp_pb2.Timestamp
    fixes: _containers.RepeatedCompositeFieldContainer[Fix]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., agency: _Optional[str] = ..., format: _Optional[str] = ..., wind_unit: _Optional[str] = ..., wind_avg_min: _Optional[int] = ..., issued: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., fixes: _Optional[_Iterable[_Union[Fix, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Site(_message.Message):
    __slots__ = ("lat", "lon", "radius_km", "areas")
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    RADIUS_KM_FIELD_NUMBER: _ClassVar[int]
    AREAS_FIELD_NUMBER: _ClassVar[int]
    lat: float
    lon: float
    radius_km: float
    areas: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, lat: _Optional[float] = ..., lon: _Optional[float] = ..., radius_km: _Optional[float] = ..., areas: _Optional[_Iterable[str]] = ...) -> None: ...

class StormPassage(_message.Message):
    __slots__ = ("time", "lat", "lon", "distance_km", "wind_kt")
    TIME_FIELD_NUMBER: _ClassVar[int]
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_KM_FIELD_NUMBER: _ClassVar[int]
    WIND_KT_FIELD_NUMBER: _ClassVar[int]
    time: _timestamp_pb2.Timestamp
    lat: float
    lon: float
    distance_km: float
    wind_kt: float
    def __init__(self, time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., lat: _Optional[float] = ..., lon: _Optional[float] = ..., distance_km: _Optional[float] = ..., wind_kt: _Optional[float] = ...) -> None: ...

class Approach(_message.Message):
    __slots__ = ("site", "at", "centre", "closest", "landfall", "landfalls", "gales_from", "gales_until", "gales_earliest", "stale", "weather", "notes", "spared")
    SITE_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    CENTRE_FIELD_NUMBER: _ClassVar[int]
    CLOSEST_FIELD_NUMBER: _ClassVar[int]
    LANDFALL_FIELD_NUMBER: _ClassVar[int]
    LANDFALLS_FIELD_NUMBER: _ClassVar[int]
    GALES_FROM_FIELD_NUMBER: _ClassVar[int]
    GALES_UNTIL_FIELD_NUMBER: _ClassVar[int]
    GALES_EARLIEST_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    WEATHER_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    SPARED_FIELD_NUMBER: _ClassVar[int]
    site: Site
    at: _timestamp_pb2.Timestamp
    centre: StormPassage
    closest: StormPassage
    landfall: StormPassage
    landfalls: _containers.RepeatedCompositeFieldContainer[StormPassage]
    gales_from: _timestamp_pb2.Timestamp
    gales_until: _timestamp_pb2.Timestamp
    gales_earliest: _timestamp_pb2.Timestamp
    stale: bool
    weather: _assessment_pb2.Weather
    notes: _containers.RepeatedScalarFieldContainer[str]
    spared: bool
    def __init__(self, site: _Optional[_Union[Site, _Mapping]] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., centre: _Optional[_Union[StormPassage, _Mapping]] = ..., closest: _Optional[_Union[StormPassage, _Mapping]] = ..., landfall: _Optional[_Union[StormPassage, _Mapping]] = ..., landfalls: _Optional[_Iterable[_Union[StormPassage, _Mapping]]] = ..., gales_from: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., gales_until: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., gales_earliest: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., stale: _Optional[bool] = ..., weather: _Optional[_Union[_assessment_pb2.Weather, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ..., spared: _Optional[bool] = ...) -> None: ...

class ReadTracksRequest(_message.Message):
    __slots__ = ("name", "data", "series", "issued")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    SERIES_FIELD_NUMBER: _ClassVar[int]
    ISSUED_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: bytes
    series: str
    issued: _timestamp_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ..., series: _Optional[str] = ..., issued: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ReadTracksResponse(_message.Message):
    __slots__ = ("storms",)
    STORMS_FIELD_NUMBER: _ClassVar[int]
    storms: _containers.RepeatedCompositeFieldContainer[Storm]
    def __init__(self, storms: _Optional[_Iterable[_Union[Storm, _Mapping]]] = ...) -> None: ...

class TrackUpdate(_message.Message):
    __slots__ = ("storm", "source", "received", "office")
    STORM_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    OFFICE_FIELD_NUMBER: _ClassVar[int]
    storm: Storm
    source: str
    received: _timestamp_pb2.Timestamp
    office: Site
    def __init__(self, storm: _Optional[_Union[Storm, _Mapping]] = ..., source: _Optional[str] = ..., received: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., office: _Optional[_Union[Site, _Mapping]] = ...) -> None: ...
