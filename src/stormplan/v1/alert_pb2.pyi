import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import message_pb2 as _message_pb2
from stormplan.v1 import storm_pb2 as _storm_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AlertCircle(_message.Message):
    __slots__ = ("lat", "lon", "radius_km")
    LAT_FIELD_NUMBER: _ClassVar[int]
    LON_FIELD_NUMBER: _ClassVar[int]
    RADIUS_KM_FIELD_NUMBER: _ClassVar[int]
    lat: float
    lon: float
    radius_km: float
    def __init__(self, lat: _Optional[float] = ..., lon: _Optional[float] = ..., radius_km: _Optional[float] = ...) -> None: ...

class AlertPolygon(_message.Message):
    __slots__ = ("points",)
    POINTS_FIELD_NUMBER: _ClassVar[int]
    points: _containers.RepeatedCompositeFieldContainer[_message_pb2.LatLon]
    def __init__(self, points: _Optional[_Iterable[_Union[_message_pb2.LatLon, _Mapping]]] = ...) -> None: ...

class AlertValue(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class AlertReference(_message.Message):
    __slots__ = ("sender", "identifier")
    SENDER_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    sender: str
    identifier: str
    def __init__(self, sender: _Optional[str] = ..., identifier: _Optional[str] = ...) -> None: ...

class AlertArea(_message.Message):
    __slots__ = ("name", "polygons", "circles", "geocodes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    POLYGONS_FIELD_NUMBER: _ClassVar[int]
    CIRCLES_FIELD_NUMBER: _ClassVar[int]
    GEOCODES_FIELD_NUMBER: _ClassVar[int]
    name: str
    polygons: _containers.RepeatedCompositeFieldContainer[AlertPolygon]
    circles: _containers.RepeatedCompositeFieldContainer[AlertCircle]
    geocodes: _containers.RepeatedCompositeFieldContainer[AlertValue]
    def __init__(self, name: _Optional[str] = ..., polygons: _Optional[_Iterable[_Union[AlertPolygon, _Mapping]]] = ..., circles: _Optional[_Iterable[_Union[AlertCircle, _Mapping]]] = ..., geocodes: _Optional[_Iterable[_Union[AlertValue, _Mapping]]] = ...) -> None: ...

class AlertInfo(_message.Message):
    __slots__ = ("language", "categories", "event", "responses", "urgency", "severity", "certainty", "effective", "onset", "expires", "sender_name", "headline", "description", "instruction", "web", "parameters", "areas")
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    RESPONSES_FIELD_NUMBER: _ClassVar[int]
    URGENCY_FIELD_NUMBER: _ClassVar[int]
    SEVERITY_FIELD_NUMBER: _ClassVar[int]
    CERTAINTY_FIELD_NUMBER: _ClassVar[int]
    EFFECTIVE_FIELD_NUMBER: _ClassVar[int]
    ONSET_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_FIELD_NUMBER: _ClassVar[int]
    SENDER_NAME_FIELD_NUMBER: _ClassVar[int]
    HEADLINE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTION_FIELD_NUMBER: _ClassVar[int]
    WEB_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    AREAS_FIELD_NUMBER: _ClassVar[int]
    language: str
    categories: _containers.RepeatedScalarFieldContainer[str]
    event: str
    responses: _containers.RepeatedScalarFieldContainer[str]
    urgency: str
    severity: str
    certainty: str
    effective: _timestamp_pb2.Timestamp
    onset: _timestamp_pb2.Timestamp
    expires: _timestamp_pb2.Timestamp
    sender_name: str
    headline: str
    description: str
    instruction: str
    web: str
    parameters: _containers.RepeatedCompositeFieldContainer[AlertValue]
    areas: _containers.RepeatedCompositeFieldContainer[AlertArea]
    def __init__(self, language: _Optional[str] = ..., categories: _Optional[_Iterable[str]] = ..., event: _Optional[str] = ..., responses: _Optional[_Iterable[str]] = ..., urgency: _Optional[str] = ..., severity: _Optional[str] = ..., certainty: _Optional[str] = ..., effective: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., onset: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., expires: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., sender_name: _Optional[str] = ..., headline: _Optional[str] = ..., description: _Optional[str] = ..., instruction: _Optional[str] = ..., web: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[AlertValue, _Mapping]]] = ..., areas: _Optional[_Iterable[_Union[AlertArea, _Mapping]]] = ...) -> None: ...

class Alert(_message.Message):
    __slots__ = ("version", "identifier", "sender", "sent", "status", "msg_type", "scope", "note", "references", "infos", "faults")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    SENT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    MSG_TYPE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    REFERENCES_FIELD_NUMBER: _ClassVar[int]
    INFOS_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    version: str
    identifier: str
    sender: str
    sent: _timestamp_pb2.Timestamp
    status: str
    msg_type: str
    scope: str
    note: str
    references: _containers.RepeatedCompositeFieldContainer[AlertReference]
    infos: _containers.RepeatedCompositeFieldContainer[AlertInfo]
    faults: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, version: _Optional[str] = ..., identifier: _Optional[str] = ..., sender: _Optional[str] = ..., sent: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., status: _Optional[str] = ..., msg_type: _Optional[str] = ..., scope: _Optional[str] = ..., note: _Optional[str] = ..., references: _Optional[_Iterable[_Union[AlertReference, _Mapping]]] = ..., infos: _Optional[_Iterable[_Union[AlertInfo, _Mapping]]] = ..., faults: _Optional[_Iterable[str]] = ...) -> None: ...

class StandingAlert(_message.Message):
    __slots__ = ("alert", "state", "real", "covers", "source")
    ALERT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    REAL_FIELD_NUMBER: _ClassVar[int]
    COVERS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    alert: Alert
    state: str
    real: bool
    covers: bool
    source: str
    def __init__(self, alert: _Optional[_Union[Alert, _Mapping]] = ..., state: _Optional[str] = ..., real: _Optional[bool] = ..., covers: _Optional[bool] = ..., source: _Optional[str] = ...) -> None: ...

class ReadAlertRequest(_message.Message):
    __slots__ = ("name", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: bytes
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class AlertUpdate(_message.Message):
    __slots__ = ("alert", "source", "received", "office")
    ALERT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    OFFICE_FIELD_NUMBER: _ClassVar[int]
    alert: Alert
    source: str
    received: _timestamp_pb2.Timestamp
    office: _storm_pb2.Site
    def __init__(self, alert: _Optional[_Union[Alert, _Mapping]] = ..., source: _Optional[str] = ..., received: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., office: _Optional[_Union[_storm_pb2.Site, _Mapping]] = ...) -> None: ...

class PostBulletinResponse(_message.Message):
    __slots__ = ("keys",)
    KEYS_FIELD_NUMBER: _ClassVar[int]
    keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, keys: _Optional[_Iterable[str]] = ...) -> None: ...
