import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stormplan.v1 import alert_pb2 as _alert_pb2
from stormplan.v1 import assessment_pb2 as _assessment_pb2
from stormplan.v1 import storm_pb2 as _storm_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ListedStorm(_message.Message):
    __slots__ = ("key", "id", "name", "agency", "latest", "until", "source", "received")
    KEY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    AGENCY_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    key: str
    id: str
    name: str
    agency: str
    latest: _storm_pb2.Fix
    until: _timestamp_pb2.Timestamp
    source: str
    received: _timestamp_pb2.Timestamp
    def __init__(self, key: _Optional[str] = ..., id: _Optional[str] = ..., name: _Optional[str] = ..., agency: _Optional[str] = ..., latest: _Optional[_Union[_storm_pb2.Fix, _Mapping]] = ..., until: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., source: _Optional[str] = ..., received: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListStormsRequest(_message.Message):
    __slots__ = ("past",)
    PAST_FIELD_NUMBER: _ClassVar[int]
    past: bool
    def __init__(self, past: _Optional[bool] = ...) -> None: ...

class ListStormsResponse(_message.Message):
    __slots__ = ("storms",)
    STORMS_FIELD_NUMBER: _ClassVar[int]
    storms: _containers.RepeatedCompositeFieldContainer[ListedStorm]
    def __init__(self, storms: _Optional[_Iterable[_Union[ListedStorm, _Mapping]]] = ...) -> None: ...

class GetStormRequest(_message.Message):
    __slots__ = ("key",)
    KEY_FIELD_NUMBER: _ClassVar[int]
    key: str
    def __init__(self, key: _Optional[str] = ...) -> None: ...

class Following(_message.Message):
    __slots__ = ("storm", "site", "schedules")
    STORM_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    SCHEDULES_FIELD_NUMBER: _ClassVar[int]
    storm: str
    site: _storm_pb2.Site
    schedules: bool
    def __init__(self, storm: _Optional[str] = ..., site: _Optional[_Union[_storm_pb2.Site, _Mapping]] = ..., schedules: _Optional[bool] = ...) -> None: ...

class FollowStormRequest(_message.Message):
    __slots__ = ("incident", "following", "seen")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    FOLLOWING_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    incident: str
    following: Following
    seen: int
    def __init__(self, incident: _Optional[str] = ..., following: _Optional[_Union[Following, _Mapping]] = ..., seen: _Optional[int] = ...) -> None: ...

class StormWatchRequest(_message.Message):
    __slots__ = ("incident", "at")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    incident: str
    at: _timestamp_pb2.Timestamp
    def __init__(self, incident: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class StormWatch(_message.Message):
    __slots__ = ("at", "storm", "followed", "schedules", "site", "approach", "alerts", "assessment", "notes")
    AT_FIELD_NUMBER: _ClassVar[int]
    STORM_FIELD_NUMBER: _ClassVar[int]
    FOLLOWED_FIELD_NUMBER: _ClassVar[int]
    SCHEDULES_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    APPROACH_FIELD_NUMBER: _ClassVar[int]
    ALERTS_FIELD_NUMBER: _ClassVar[int]
    ASSESSMENT_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    at: _timestamp_pb2.Timestamp
    storm: _storm_pb2.Storm
    followed: bool
    schedules: bool
    site: _storm_pb2.Site
    approach: _storm_pb2.Approach
    alerts: _containers.RepeatedCompositeFieldContainer[_alert_pb2.StandingAlert]
    assessment: _assessment_pb2.Assessment
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., storm: _Optional[_Union[_storm_pb2.Storm, _Mapping]] = ..., followed: _Optional[bool] = ..., schedules: _Optional[bool] = ..., site: _Optional[_Union[_storm_pb2.Site, _Mapping]] = ..., approach: _Optional[_Union[_storm_pb2.Approach, _Mapping]] = ..., alerts: _Optional[_Iterable[_Union[_alert_pb2.StandingAlert, _Mapping]]] = ..., assessment: _Optional[_Union[_assessment_pb2.Assessment, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class ListAlertsRequest(_message.Message):
    __slots__ = ("past", "tests", "at")
    PAST_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    past: bool
    tests: bool
    at: _timestamp_pb2.Timestamp
    def __init__(self, past: _Optional[bool] = ..., tests: _Optional[bool] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListAlertsResponse(_message.Message):
    __slots__ = ("alerts",)
    ALERTS_FIELD_NUMBER: _ClassVar[int]
    alerts: _containers.RepeatedCompositeFieldContainer[_alert_pb2.StandingAlert]
    def __init__(self, alerts: _Optional[_Iterable[_Union[_alert_pb2.StandingAlert, _Mapping]]] = ...) -> None: ...

class ExportAlertRequest(_message.Message):
    __slots__ = ("incident", "sender", "area", "hazard", "public")
    INCIDENT_FIELD_NUMBER: _ClassVar[int]
    SENDER_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    HAZARD_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    incident: str
    sender: str
    area: str
    hazard: str
    public: bool
    def __init__(self, incident: _Optional[str] = ..., sender: _Optional[str] = ..., area: _Optional[str] = ..., hazard: _Optional[str] = ..., public: _Optional[bool] = ...) -> None: ...

class ExportAlertResponse(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...
